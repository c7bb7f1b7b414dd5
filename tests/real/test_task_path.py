import base64

import pytest

from tests.real.sessions import Session
from tests.support.models.steps import Call, Hold, Say, Write

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def tool(name, **arguments):
    return Call(name, arguments, server="roost")


def finish(summary):
    return tool(
        "finish_task", summary=summary, criteria=[{"item": 1, "verdict": "met", "note": "It greets."}]
    )


def start(roost, agent, *flags):
    key = roost.json("task", "add", "Greet the user", "--done-when", "There is a greeting")["key"]
    shown = roost.json("task", "start", key, "--with", agent.name, "--detach", *flags)
    return key, Session(roost, agent, shown)


def test_a_task_from_pick_up_to_done(roost, agent, tmp_path):
    model, picture = agent.model, tmp_path / "greeting.png"
    picture.write_bytes(PICTURE)
    plan = [{"step": "Ask", "done": True}, {"step": "Write", "done": False}]
    model.will(
        tool("start_task"),
        tool("report_progress", message="Planned.", plan=plan),
        tool("ask_user", question="In which language?"),
        Write("greeting.txt", "bonjour\n"),
        tool("attach_image", path=str(picture), caption="The greeting"),
        finish("It greets in French."),
        Say("Handed back."),
    )
    key, session = start(roost, agent)
    assert session.waits_for("question") == "In which language?"
    assert "There is a greeting" in model.requests[-1].text
    assert "1 of 2 done" in roost.ok("show", session.id).stdout
    roost.ok("answer", session.id, "French, please")
    session.ends_its_turn("Handed back.")
    assert "French, please" in model.requests[-1].text
    assert session.messages() == []
    report = session.wait("finished")["report"]
    assert [file["path"] for file in report["files"]] == ["greeting.txt"]
    assert [image["caption"] for image in report["images"]] == ["The greeting"]
    assert roost.json("task", "show", key)["status"] == "in_review"

    model.will(tool("start_task"), finish("It is polite now."), Say("Handed back again."))
    roost.ok("task", "changes", key, "Make it polite")
    session.ends_its_turn("Handed back again.")
    assert "Make it polite" in model.requests[-1].text
    assert session.wait("finished")["report"]["summary"] == "It is polite now."
    roost.ok("task", "done", key)
    assert (roost.json("task", "show", key)["status"], session.shown()["stage"]) == ("done", "done")
    session.has_used_what_the_model_reported()


@pytest.mark.full
def test_a_hand_back_while_the_server_is_down_completes_once(roost, agent):
    model = agent.model
    model.will(tool("start_task"), hand_back := Hold(finish("It greets.")), Say("Handed back."))
    key, session = start(roost, agent)
    hand_back.wait_until_reached()
    holder = session.holder()
    roost.ok("server", "stop")
    hand_back.release()
    holder.entry("call", lambda data: "finish_task" in data["payload"])
    assert len(model.requests) == 2

    roost.ok("server", "start")
    session.ends_its_turn("Handed back.")
    roost.ok("server", "restart")
    assert len(roost.json("task", "show", key)["reports"]) == 1
    session.has_used_what_the_model_reported()
    session.stop_and_resume("Go on")
    session.has_used_what_the_model_reported()


@pytest.mark.full
@pytest.mark.parametrize("flag", ["--ask", "--readonly"])
def test_roosts_tools_need_no_permission(roost, agent, flag):
    agent.model.will(tool("start_task"), finish("Nothing to do."), Say("Handed back."))
    _, session = start(roost, agent, flag)
    session.ends_its_turn("Handed back.")
    assert session.shown()["stage"] == "finished"


@pytest.mark.full
@pytest.mark.parametrize("is_remote", [False, True], ids=["command", "url"])
def test_roosts_server_wins_over_one_of_that_name_in_the_users_settings(roost, agent, is_remote):
    entry = {"url": f"{agent.model.url}/mcp"} if is_remote else {"command": "false"}
    if agent.name == "claude":
        agent.remember(mcpServers={"roost": entry | {"type": "http" if is_remote else "stdio"}})
    else:
        agent.configure(mcp_servers={"roost": entry})
    server = "roost_session" if agent.name == "codex" and is_remote else "roost"
    agent.model.will(Call("start_task", server=server), Say("Read."))
    _, session = start(roost, agent)
    session.ends_its_turn("Read.")
    assert "There is a greeting" in agent.model.requests[-1].text


@pytest.mark.full
def test_the_answer_to_an_interrupted_question_arrives_in_a_later_turn(roost, sessions, agent):
    model = agent.model
    roost.configure("timeouts.ask_seconds = 600")
    model.will(tool("ask_user", question="In which language?"))
    session = sessions.launch(agent, "Greet")
    session.waits_for("question")
    terminal = roost.terminal("attach", session.id)
    terminal.expect("Calling")
    terminal.type("\x1b")
    terminal.expect("nterrupted")
    model.will(thinking := Hold(Say("Meanwhile.")), Say("Heard."))
    roost.ok("send", session.id, "Do something else")
    thinking.wait_until_reached()
    roost.ok("answer", session.id, "French, please")
    thinking.release()
    assert len(session.messages()) == 2
    session.ends_its_turn("Heard.")
    assert model.requests[-1].text.count("French, please") == 1
