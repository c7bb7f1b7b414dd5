"""Claude Code's chats and transcripts, with the real program."""

import base64
import json
import re
import time
from pathlib import Path

import pytest

from tests.agents.claude_lines import PNG
from tests.real.parts import calls, parts, said
from tests.support.models.steps import (
    Ask,
    Call,
    Delegate,
    Fail,
    Hold,
    OverLimit,
    Overloaded,
    Run,
    Say,
    Write,
)
from tests.support.repos import write

pytestmark = pytest.mark.full


def turn(roost, session, claude, message, *steps):
    claude.model.will(*steps, Say(f"Did: {message}"))
    roost.ok("send", session.id, message)
    session.ends_its_turn(f"Did: {message}")


def test_a_chat_asks_is_answered_and_is_interrupted(roost, sessions, claude, tmp_path):
    (picture := tmp_path / "dot.png").write_bytes(base64.b64decode(PNG))
    prompt = "/cost " + "long " * 40_000 + "end"
    claude.model.will(Run("touch no"), Run("touch yes"), Run("touch yes"), Ask("Which?", ("Red", "Blue")))
    claude.model.will(Say("Blue it is.", thought="They like blue."))
    session = sessions.launch(claude, "--prompt-file=-", "--chat", "--ask", "--image", picture, stdin=prompt)
    assert session.waits_for("permission") == "Bash: touch no"
    assert "can_use_tool" in roost.ok("why", session.id).stdout
    assert prompt in map(str.strip, claude.model.requests[0].user_texts)
    assert "image/png" in claude.model.requests[0].text

    roost.ok("answer", session.id, "--deny", "Not that one")
    session.ends_its_turn("Bash: touch yes")
    roost.kill_server()
    roost.ok("answer", session.id, "--always")
    session.comes_to_wait_for("question")
    roost.ok("answer", session.id, "blue")
    session.ends_its_turn("Blue it is.")
    assert all(words in claude.model.requests[-1].text for words in ("Not that one", '"Which?"="Blue"'))

    claude.model.will(Run("git init never"))
    roost.ok("send", session.id, "More")
    session.comes_to_wait_for("permission")
    roost.ok("interrupt", session.id)
    session.comes_to_wait_for("turn_ended")
    assert calls(roost, session) == [("run", state) for state in ("refused", "done", "done", "interrupted")]
    assert said(roost, session, "reasoning", "agent") == ["They like blue.", "Blue it is."]
    assert [len(part["images"]) for part in parts(roost, session, "user")] == [1, 0]
    assert [part["outcome"] for part in parts(roost, session, "summary")] == ["completed", "interrupted"]


def test_a_chat_is_steered_works_in_the_background_and_changes_its_model(roost, sessions, claude):
    first, last, woken = Hold(Run("echo one")), Hold(Say("Nearly.")), Hold(Say("It ended."))
    waiting = Call("Bash", {"command": "mkfifo gate && cat gate", "run_in_background": True})
    claude.model.will(first, last, waiting, Say("Started."))
    session = sessions.launch(claude, "Go", "--chat", "--", "--allowedTools=Bash")
    for hold, steer in ((first, "In time"), (last, "Too late")):
        hold.wait_until_reached()
        roost.ok("send", session.id, steer, "--now")
        session.until(lambda shown: shown["messages"][-1]["state"] == "delivered")
        hold.release()
    request = claude.model.wait_until_done()
    assert (request.text.count("In time"), request.text.count("Too late")) == (1, 1)

    claude.model.will(Say("Still running."), woken)
    roost.ok("send", session.id, "And?")
    journal = Path(session.shown()["processes"][0]["record"], "journal")
    session.until(lambda _: re.search(r'"result\W+Still running', journal.read_text()))
    (session.path / "gate").write_text("open")
    woken.wait_until_reached()
    woken.release()
    session.ends_its_turn("It ended.")
    assert len(parts(roost, session, "summary")) == 1

    roost.ok("set", session.id, "--model", "claude-sonnet-5-6")
    turn(roost, session, claude, "Again")
    assert claude.model.requests[-1].model == "claude-sonnet-5-6"
    assert len(session.shown()["processes"]) == 1


def test_a_chat_goes_on_after_each_kind_of_failure(roost, sessions, claude):
    claude.subscribe()
    resets_at = int(time.time()) + 5000
    claude.model.will(OverLimit(resets_at))
    session = sessions.launch(claude, "Go", "--chat")
    session.waits_for("limit")
    assert session.shown()["waiting"]["resets_at"]
    for step, kind in ((Overloaded(), "capacity"), (Fail(500, "Broken"), "error")):
        claude.model.will(step)
        roost.ok("send", session.id, "Try again", "--now")
        session.comes_to_wait_for(kind)
    turn(roost, session, claude, "Once more")
    assert said(roost, session, "agent") == ["Did: Once more"]


def test_one_conversation_goes_through_both_modes_and_is_counted_once(roost, sessions, claude):
    claude.environment["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    steps = [Call("TaskCreate", {"subject": "Edit", "description": "It"}), Write("a.txt", "one\n")]
    session = sessions.turn(claude, "In a terminal", steps=steps)
    claude.model.will(Run("git init never"))
    roost.ok("send", session.id, "Through its inbox")
    session.comes_to_wait_for("permission")
    roost.ok("interrupt", session.id)
    session.comes_to_wait_for("turn_ended")

    roost.ok("pickup", session.id)
    finish = Call("TaskUpdate", {"taskId": "1", "status": "completed"})
    turn(
        roost,
        session,
        claude,
        "In a chat",
        finish,
        Call("Read", {"file_path": "a.txt"}),
        Write("a.txt", "two\n"),
    )
    both = [Hold(Say("Looking.")), Hold(Say("Looking."))]  # the agent and its subagent, in either order
    claude.model.will(Delegate("Look around"), *both, Say("Looked."))
    roost.ok("send", session.id, "Delegate")
    for hold in both:
        hold.wait_until_reached()
    for hold in both:
        hold.release()
    session.ends_its_turn("Looked.")

    claude.model.will(Say("Back."))
    roost.ok("resume", session.id, "In a terminal again", "--terminal", "--detach")
    session.ends_its_turn("Back.")
    session.has_used_what_the_model_reported()
    messages = ["In a terminal", "Through its inbox", "In a chat", "Delegate", "In a terminal again"]
    assert said(roost, session, "user") == messages
    assert all(message in claude.model.requests[-1].text for message in messages)
    assert [part["steps"][0]["done"] for part in parts(roost, session, "plan")] == [False, True]
    assert [action for action, _ in calls(roost, session)] == ["edit", "run", "read", "edit", "delegate"]
    *_, edit, delegation = parts(roost, session, "tool")
    assert edit["diff"].endswith("-one\n+two\n")
    assert delegation["output"] == "It works in the background."


def test_a_chats_cost_adds_up_over_a_resume(sessions, claude):
    session = sessions.turn(claude, "Hello", "--chat", "--model", "claude-opus-5-6")
    session.stop_and_resume("Again")
    assert session.shown()["usage"]["cost"] == pytest.approx(claude.dollars_at_opus_prices())


def test_a_chat_runs_no_hook_of_an_untrusted_repository(roost, sessions, claude, tmp_path):
    hook = {"type": "command", "command": f"touch {tmp_path}/ran"}
    write(roost.repo, {".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    claude.remember(projects={str(roost.repo): {"hasTrustDialogAccepted": False}})
    session = sessions.turn(claude, "Hello", "--chat")
    assert "doesn't trust this repository" in session.notices
    assert not (tmp_path / "ran").exists()
    claude.trust(roost.repo)
    session.stop_and_resume("Again")
    assert (tmp_path / "ran").exists()
