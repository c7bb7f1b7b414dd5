"""Codex's chats and transcripts, with the real program."""

import sys
import time

import pytest

from tests.real.parts import calls, parts, said
from tests.support.models import mcp_server
from tests.support.models.steps import Ask, Call, Delegate, Fail, Hold, OverLimit, Overloaded, Run, Say, Write
from tests.support.pictures import PNG

pytestmark = pytest.mark.full


def outcomes(roost, session):
    return [part["outcome"] for part in parts(roost, session, "summary")]


def turn(roost, session, codex, message, *steps):
    codex.model.will(*steps, Say(f"Did: {message}"))
    roost.ok("send", session.id, message)
    session.ends_its_turn(f"Did: {message}")


def add_a_server_that_needs_approval(codex):
    server = {"command": sys.executable, "args": [mcp_server.__file__, "docs"], "required": True}
    codex.configure(mcp_servers={"docs": server | {"default_tools_approval_mode": "prompt"}})


def test_a_chat_asks_and_is_answered(roost, sessions, codex, tmp_path):
    add_a_server_that_needs_approval(codex)
    (picture := tmp_path / "dot.png").write_bytes(PNG)
    prompt = "!touch " + "long " * 40_000 + "end"
    codex.model.will(Write("no", "x"), *[Run("touch yes", escalate=True)] * 2, Call("greet", server="docs"))
    codex.model.will(Ask("Which?", ("Red", "Blue")), Say("Blue it is.", thought="They like blue."))
    session = sessions.launch(codex, "--prompt-file=-", "--chat", "--ask", "--image", picture, stdin=prompt)
    assert session.waits_for("permission") == f"apply_patch: {session.path}/no"
    assert prompt in codex.model.requests[0].user_texts
    assert "data:image/png" in codex.model.requests[0].text

    roost.ok("answer", session.id, "--deny", "Not that one")
    session.ends_its_turn("Bash: touch yes")
    assert codex.model.requests[1].user_texts[-1] == "Not that one"
    roost.kill_server()
    roost.ok("answer", session.id, "--always")
    session.ends_its_turn("mcp__docs__greet")
    roost.ok("answer", session.id, "--allow")
    session.comes_to_wait_for("question")
    roost.ok("answer", session.id, "blue")
    session.ends_its_turn("Blue it is.")
    assert '["Blue"]' in codex.model.requests[-1].text
    assert calls(roost, session) == [("edit", "refused"), ("run", "done"), ("run", "done"), ("other", "done")]
    assert said(roost, session, "reasoning", "agent") == ["They like blue.", "Blue it is."]
    assert [len(part["images"]) for part in parts(roost, session, "user")] == [1, 0]
    session.has_used_what_the_model_reported()


def test_a_chat_is_steered_interrupted_and_goes_on_after_failures(roost, sessions, codex):
    codex.model.will(Run("touch kept", escalate=True))
    session = sessions.launch(codex, "Go", "--chat")
    session.waits_for("permission")
    roost.ok("interrupt", session.id)
    session.comes_to_wait_for("turn_ended")

    codex.model.will(hold := Hold(Say("Never said.")), Say("Steered."))
    roost.ok("send", session.id, "Again")
    hold.wait_until_reached()
    roost.ok("send", session.id, "But differently", "--now")
    session.until(lambda shown: shown["messages"][-1]["state"] == "delivered")
    roost.ok("interrupt", session.id)
    session.ends_its_turn("Steered.")
    assert codex.model.requests[-1].user_texts.count("But differently") == 1
    assert said(roost, session, "user") == ["Go", "Again", "But differently"]
    assert calls(roost, session) == [("run", "interrupted")]
    assert outcomes(roost, session) == ["interrupted", "interrupted", "completed"]

    resets_at = int(time.time()) + 5000
    failures = {"limit": OverLimit(resets_at), "capacity": Overloaded(), "sign_in": Fail(401, "Bad key")}
    for kind, step in failures.items():
        codex.model.will(step)
        roost.ok("send", session.id, "Try again", "--now")
        session.comes_to_wait_for(kind)
        assert ("resets_at" in session.shown()["waiting"]) == (kind == "limit")
    roost.ok("set", session.id, "--model", "gpt-6.2-sol")
    turn(roost, session, codex, "Once more")
    assert (codex.model.requests[-1].model, len(session.shown()["processes"])) == ("gpt-6.2-sol", 1)


def test_a_chat_works_until_its_subagent_and_its_command_have_ended(roost, sessions, codex):
    waiting = Call("exec_command", {"cmd": "mkfifo gate && cat gate", "yield_time_ms": 250})
    codex.model.will(waiting, Delegate("Look around"), Say("Started."), Say("Started."))
    session = sessions.launch(codex, "Go", "--chat")
    session.until(lambda shown: shown["usage"]["tokens"] and len(codex.model.reported) >= 4)
    session.has_used_what_the_model_reported()
    assert calls(roost, session) == [("run", "running"), ("delegate", "done")]
    assert session.shown()["activity"] == "working"
    (session.path / "gate").write_text("open")
    session.waits_for("turn_ended")
    assert parts(roost, session, "tool")[0]["output"] == "open"


def test_one_conversation_goes_through_both_modes_and_in_and_out_of_readonly(roost, sessions, codex):
    def tries_to_write(name):
        turn(roost, session, codex, name, Write(f"{name}.patched", "x"), Run(f"touch {name}.touched"))
        return len(list(session.path.glob(f"{name}.*")))

    codex.configure(tools={"update_plan": {"enabled": True}})
    plan = Call("update_plan", {"plan": [{"step": "Write", "status": "pending"}]})
    session = sessions.turn(codex, "Plan", "--readonly", steps=[plan])
    assert tries_to_write("a") == 0
    roost.ok("pickup", session.id)
    assert tries_to_write("b") == 0
    roost.ok("set", session.id, "--edit", "--effort", "high")
    assert (tries_to_write("c"), codex.model.requests[-1].effort) == (2, "high")
    roost.ok("set", session.id, "--readonly")
    assert tries_to_write("d") == 0
    roost.ok("resume", session.id, "--terminal", "--detach")
    session.comes_to_wait_for("input")
    roost.ok("set", session.id, "--edit")
    assert tries_to_write("e") == 2

    asked = ["Plan", *"abcde"]
    assert [text for text in codex.model.requests[-1].user_texts if text in asked] == asked
    session.has_used_what_the_model_reported()
    assert said(roost, session, "user") == asked
    stopped, written = [("edit", "refused"), ("run", "failed")], [("edit", "done"), ("run", "done")]
    assert calls(roost, session) == [*stopped, *stopped, *written, *stopped, *written]
    assert [len(part["steps"]) for part in parts(roost, session, "plan")] == [1]


def test_a_terminal_is_interrupted_at_work_and_in_its_dialogs(roost, sessions, codex):
    add_a_server_that_needs_approval(codex)
    session = sessions.turn(codex, "Hello")
    for step in (Run("touch no", escalate=True), Hold(Say("Never said.")), Call("greet", server="docs")):
        codex.model.will(step)
        if isinstance(step, Call):  # its first Escape lets the turn go on
            codex.model.will(Hold(Say("Never said.")))
        roost.ok("send", session.id, "Go")
        if isinstance(step, Hold):
            step.wait_until_reached()
        else:
            session.comes_to_wait_for("permission")
        roost.ok("interrupt", session.id)
        session.comes_to_wait_for("turn_ended")
    assert outcomes(roost, session) == ["completed", *["interrupted"] * 3]
    assert not (session.path / "no").exists()


@pytest.mark.parametrize("mode", ["--chat", "--terminal"])
def test_it_takes_over_a_history_with_an_agents_instructions(roost, codex, mode):
    codex.configure(developer_instructions="The user's own.")
    roost.ok("agents", "add", "critic", "--harness", "codex", "--instructions", "Find fault.")
    source = roost.agent("say the password is swordfish")
    codex.model.will(Say("Taken over."))
    done = roost.ok("resume", source["id"], "Go on", "--with", "critic", mode, "--detach")
    assert "with the whole history" in done.transcript
    request = codex.model.wait_until_done()
    assert request.user_texts[-1] == "Go on"
    assert any(text.startswith("say the password is swordfish") for text in request.user_texts)
    assert "You are Codex" in request.text
    assert "The user's own.\n\nFind fault." in request.text
