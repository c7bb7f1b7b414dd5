"""The inbox, answers, messages, notifications and usage."""

import os
import re
import signal
import time
from datetime import datetime
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.cli import kill_and_wait
from tests.support.repos import script


def clearings(roost, session):
    return [
        cleared for event in roost.json("events", session["id"]) if (cleared := event["data"].get("cleared"))
    ]


def of_type(kind):
    return lambda event: event["type"] == kind


def test_the_most_urgent_comes_first_and_items_can_be_put_aside(roost):
    assert roost.ok("next").stdout == "Nobody needs you.\n"
    for prompt in ("say All done", "fail limit Out of tokens", "ask rm -r build", "fail sign_in Log in"):
        roost.agent(prompt)
    assert re.sub(r" \d+s +", " AGE  ", roost.ok("inbox").transcript) == snapshot("""\
ID        NEEDS       FOR  WHO                       WHY
ID  permission  AGE  ask rm -r build           rm -r build
ID  sign in     AGE  fail sign_in Log in       Log in
ID  limit       AGE  fail limit Out of tokens  Out of tokens
ID  turn ended  AGE  say All done              All done
First: `roost answer ID --allow`, `--always` or `--deny`
""")
    terminal = roost.terminal("next")
    terminal.expect("Allow rm -r build?")
    terminal.hang_up()

    roost.ok("inbox", "dismiss", "1")
    roost.ok("inbox", "snooze", "2", "--for", "2h")
    assert roost.ok("inbox", "--count").stdout == "2\n"
    assert len(roost.json("inbox", "--all")) == 4
    roost.client.put_aside("2", seconds=0)
    roost.ok("send", "1", "say Again")
    roost.event(None, lambda event: "Again" in str(event["data"].get("waiting")))
    assert [item["kind"] for item in roost.json("inbox")] == ["permission", "sign_in", "limit", "turn_ended"]


def test_a_permission_is_answered_without_attaching_and_the_event_says_how(roost):
    session = roost.agent("ask first\nask second\nask third\nwrite never.txt x")
    [item] = roost.json("inbox")
    assert "permission" in roost.ok("why", "1").stdout.partition("From a hook of the agent's")[2]
    assert roost.run("answer", "1", "yes").transcript == snapshot("""\
error: ID asks for permission: first.
hint: Give --allow, --always or --deny.
[exit 1]\
""")
    assert roost.ok("answer", "1", "--allow").transcript == snapshot("Allowed: first\n")
    roost.event(session, lambda event: "second" in str(event["data"].get("waiting")))
    assert roost.run("answer", item["id"], "--allow").transcript == snapshot("""\
error: That is no longer what the session waits for.
hint: See `roost inbox` again.
[exit 1]\
""")

    terminal = roost.terminal("attach", "1")
    terminal.expect("Allow second?")
    terminal.type("y\r")
    roost.event(session, lambda event: "third" in str(event["data"].get("waiting")))
    roost.ok("answer", "1", "--deny")
    roost.event(session, lambda event: "turn_ended" in str(event["data"]))
    assert not Path(session["path"], "never.txt").exists()
    assert roost.run("answer", "1", "--allow").transcript == snapshot("""\
error: The session ID has no question or permission open.
hint: For a message, use `roost send ID TEXT`.
[exit 1]\
""")
    roost.ok("stop", "1")
    assert clearings(roost, session) == snapshot(
        ["answered in roost", "answered in its terminal", "answered in roost", "its process ended"]
    )


def test_messages_wait_for_a_dialog_survive_a_restart_and_arrive_once_in_order(roost):
    session = roost.agent("ask deploy")
    assert roost.ok("send", "1", "y").transcript == snapshot(
        "Queued as message 1. ID gets it as soon as it can take a message.\n"
    )
    assert roost.json("send", "1", "--now", "say urgent")["state"] == "queued"
    roost.ok("send", "1", "-", stdin="say one\nsay two")
    roost.kill_server()
    assert roost.json("show", "1")["waiting"]["kind"] == "permission"

    roost.ok("answer", "1", "--deny")
    roost.event(session, lambda event: "two" in str(event["data"].get("waiting")))
    assert [message["state"] for message in roost.json("show", "1")["messages"]] == ["delivered"] * 3
    said = [line for line in Path(session["conversation"]).read_text().splitlines() if line.startswith(">")]
    assert said == ["> ask deploy", "> say urgent", "> y", "> say one"]
    assert roost.ok("answer", "1", "say thanks").transcript == snapshot(
        "Sent it as a message, which is delivered\n"
    )


@pytest.mark.full
def test_a_message_waits_for_the_users_draft(roost):
    session = roost.agent("say hi")
    terminal = roost.terminal("attach", "1")
    terminal.expect("● hi\n>")
    terminal.type("say my dra")
    terminal.expect("my dra")
    roost.configure("timeouts.effect_seconds = 0.3")
    assert roost.json("send", "1", "say sent")["state"] == "queued"
    terminal.type("ft\r")
    roost.event(session, of_type("message.delivered"))
    terminal.expect("● sent")
    assert "● my draft\n" in terminal.screen()


@pytest.mark.full
def test_a_message_without_a_receipt_is_unconfirmed_and_one_never_sent_failed(roost):
    roost.configure("timeouts.receipt_seconds = 0.05")
    session = roost.agent("say hi")
    pid = roost.json("show", "1")["processes"][0]["pid"]
    os.kill(pid, signal.SIGSTOP)
    assert roost.json("send", "1", "ask late")["state"] == "unconfirmed"
    assert [item["kind"] for item in roost.json("inbox")] == ["message", "turn_ended"]
    os.kill(pid, signal.SIGCONT)
    roost.event(session, lambda event: "permission" in str(event["data"]))
    roost.ok("send", "1", "say never")
    roost.ok("stop", "1")
    assert [message["state"] for message in roost.json("show", "1")["messages"]] == ["delivered", "failed"]
    assert roost.run("send", "1", "say more").transcript == snapshot("""\
error: The session ID has ended.
hint: Continue it with `roost resume ID TEXT`.
[exit 1]\
""")


def test_an_agent_that_does_not_pick_up_its_task_is_noticed(roost):
    roost.configure("timeouts.pickup_seconds = 0.05")
    session = roost.start_task(key := roost.task())

    def noticed(after=0):
        return roost.event(session, lambda event: "first_message" in str(event["data"]), after=after)

    roost.event(session, lambda event: event["type"] == "session.usage")
    roost.event(session, lambda event: event["type"] == "session.conversation")  # with which its pid is known
    noticed()
    tools = roost.tools_of(session)
    tools.call("start_task")
    tools.call("finish_task", summary="Done")
    assert "first_message" not in str(roost.json("inbox"))
    last = roost.json("events", key)[-1]["number"]
    roost.ok("task", "changes", key, "say more")
    noticed(after=last)


def test_one_notification_for_each_spell_and_hand_back(roost):
    os.mkfifo(fifo := roost.scratch / "shown")
    script(roost.scratch / "bin/notify-send", f'printf "%s|" "$@" > {fifo}')
    roost.environment["PATH"] += f":{roost.scratch}/bin"
    log = roost.scratch / "commands"
    roost.configure(f"notify.delay_seconds = 0.3\nnotify.command = 'echo $ROOST_KIND $ROOST_TASK >> {log}'")
    roost.configure('notify.muted = "limit"')
    finish = 'call finish_task {"summary": "<b>$(id)</b>", "questions": ["Ship it?"]}'
    (steps := roost.scratch / "steps").write_text(f"ask deploy\n{finish}\nsay Done")
    roost.start_task(key := roost.task(), "--", "--script", steps)
    assert fifo.read_text() == snapshot(
        "--app-name=roost|--action=default=Open|--|APP-1 needs permission|Fix it: deploy|"
    )
    roost.ok("server", "restart")
    roost.ok("answer", key, "--allow")
    assert fifo.read_text() == snapshot(
        "--app-name=roost|--action=default=Open|--|APP-1 is finished · 1 question for you|Fix it: &lt;b&gt;$(id)&lt;/b&gt;|"
    )

    muted = roost.agent("fail limit Out of tokens")
    roost.event(muted, of_type("inbox.not_notified"))
    assert log.read_text().splitlines() == ["permission APP-1", "finished APP-1"]


@pytest.mark.full
def test_a_session_that_the_user_types_in_does_not_notify(roost):
    roost.configure("notify.delay_seconds = 0.01\nnotify.typing_seconds = 600")
    session = roost.agent("say hi")
    first = roost.event(session, of_type("inbox.notified"))
    terminal = roost.terminal("attach", "1")
    terminal.expect("● hi\n>")
    terminal.type("say again\r")
    roost.event(session, lambda event: "again" in str(event["data"].get("waiting")))
    terminal.type("say a draft")
    terminal.expect("a draft")
    roost.event(roost.agent("say elsewhere"), of_type("inbox.notified"))
    roost.ok("config", "set", "notify.typing_seconds", "0.01")
    outcome = roost.event(session, lambda event: event["type"].startswith("inbox."), after=first["number"])
    assert outcome["type"] == "inbox.not_notified"


@pytest.mark.full
def test_tokens_count_once_across_restarts_and_resumes_and_add_up(roost):
    session = roost.start_task(key := roost.task())
    roost.kill_server()
    roost.ok("stop", key)
    roost.wait(roost.json("resume", key, "say again"), "waiting")
    roost.ok("server", "restart")
    roost.wait(roost.json("agent", "scripted"), "waiting")
    roost.agent("say other")

    usage = roost.json("show", session["id"])["usage"]
    assert usage["working_seconds"] > 0
    assert usage | {"working_seconds": 0} == snapshot(
        {
            "tokens": 220,
            "input": 120,
            "cached": 80,
            "output": 20,
            "cost": None,
            "working_seconds": 0,
            "models": ["script"],
        }
    )
    assert [total["tokens"] for total in roost.json("usage")] == [110, None, 220]
    assert "not reported" in roost.ok("usage").stdout
    assert "tokens not reported" in roost.ok("show", "2").stdout
    assert [(total["name"], total["tokens"]) for total in roost.json("usage", "--by", "task")] == [(key, 220)]
    assert [total["tokens"] for total in roost.json("usage", "--by", "project")] == [330]


def test_a_question_shows_in_the_terminal_and_can_be_answered_there(roost):
    session = roost.agent("say hi")
    terminal = roost.terminal("attach", "1")
    terminal.expect("● hi\n>")
    before, tools = terminal.screen(), roost.tools_of(session)
    tools.begin("ask_user", question="Which \x1b[2Jcolour?", choices=["red", "blue"])
    terminal.expect("colour? [red / blue]")
    assert terminal.screen().splitlines()[1:] == before.splitlines()[1:]
    assert "colour" not in roost.ok("screen", "1").stdout
    roost.terminal("next").expect("colour? [red / blue]")

    terminal.type("say blue\r")
    assert tools.result() == {"status": "answered", "answer": "say blue"}
    terminal.until(lambda: "colour" not in terminal.screen())
    assert clearings(roost, session) == ["answered in its terminal"]


@pytest.mark.full
def test_a_problem_or_question_outlasts_later_notes(roost):
    tools = roost.tools_of(roost.agent("run cat", until="working"))
    for kind, message in [("question", "Drop it?"), ("issue", "Red"), ("issue", "Red"), ("progress", "On")]:
        tools.call("report_progress", kind=kind, message=message)
    assert [item["reason"] for item in roost.json("inbox")] == ["Drop it?", "Red"]
    tools.call("finish_task", summary="Done")
    tools.call("start_task")
    assert roost.json("inbox") == []


def test_an_agent_without_a_task_that_exits_with_an_error_needs_the_user(roost):
    roost.agent("exit 0", until="ended")
    crashed = roost.agent("exit 3", until="ended")
    assert [(item["kind"], item["reason"]) for item in roost.json("inbox")] == [
        ("exited", "It exited with 3 before it handed anything back")
    ]
    roost.wait(roost.json("resume", crashed["id"], "say back"), "waiting")
    roost.ok("stop", crashed["id"])
    assert roost.json("inbox") == []


@pytest.mark.full
def test_the_time_after_a_power_cut_is_no_working_time(roost):
    session = roost.agent("run cat", until="working")
    began = roost.event(session, lambda event: event["data"].get("activity") == "working")["at"]
    holder = roost.json("show", "1")["processes"][0]["holder_pid"]
    roost.ok("server", "stop")
    kill_and_wait(holder)
    at_most = time.time() - datetime.fromisoformat(began).timestamp()
    assert roost.wait(roost.json("show", "1"), "ended")["usage"]["working_seconds"] <= at_most


@pytest.mark.full
def test_the_first_turn_of_a_finished_session_that_is_resumed_is_news(roost):
    roost.agent("say hi")
    roost.ok("stop", "1")
    roost.ok("finish", "1")
    roost.wait(roost.json("resume", "1", "say more"), "waiting")
    assert [item["kind"] for item in roost.json("inbox")] == ["finished", "turn_ended"]


def test_an_answer_to_one_item_settles_no_other(roost):
    tools = roost.tools_of(roost.agent("say hi"))
    tools.call("start_session", task=roost.task())
    tools.call("report_progress", kind="question", message="Drop it?")
    items = {item["kind"]: item["id"] for item in roost.json("inbox")}
    assert "no question or permission" in roost.run("answer", items["turn_ended"], "--allow").stderr
    assert "no question or permission" in roost.run("answer", items["note"], "--allow").stderr
    assert [item["id"] for item in roost.json("inbox")] == list(items.values())


@pytest.mark.full
def test_quitting_an_agent_by_hand_does_not_notify_and_a_request_goes_when_its_task_moves_on(roost):
    roost.configure("notify.delay_seconds = 0.01\nnotify.typing_seconds = 0.01")
    session, other = roost.start_task(key := roost.task()), roost.task("Other")
    roost.tools_of(session).call("start_session", task=other)
    roost.ok("task", "edit", other, "--status", "canceled")
    terminal = roost.terminal("attach", key)
    terminal.expect("I am scripted")
    terminal.type("exit 0\r")
    outcome = roost.event(session, lambda event: event["data"].get("kind") == "exited")
    assert outcome["type"] == "inbox.not_notified"
    assert [item["kind"] for item in roost.json("inbox")] == ["exited"]
