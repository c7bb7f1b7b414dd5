"""Each kind of waiting, and how it ends. Trust and a permission in the terminal are in test_status."""

import time
from datetime import datetime

import pytest

from tests.real.sessions import choose
from tests.support.models.steps import Ask, Call, Fail, OverLimit, Overloaded, Run, Say, Write
from tests.support.repos import git, script, write

pytestmark = pytest.mark.full

TAG = Run("git tag asked", escalate=True)
NO_HOOKS = ("--", "--disable", "hooks")


def reset_of(session):
    """It is read from the transcript, a moment after the limit is known."""
    waiting = session.until(lambda shown: (shown["waiting"] or {}).get("resets_at"))["waiting"]
    assert waiting["kind"] == "limit"
    return datetime.fromisoformat(waiting["resets_at"]).timestamp()


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (Overloaded(), "capacity"),
        (Fail(401, "invalid x-api-key", "authentication_error"), "sign_in"),
        (Fail(429, "Too many requests", "rate_limit_error"), "limit"),
        (Fail(500, "Out of order"), "error"),
    ],
    ids=["capacity", "sign_in", "limit", "error"],
)
def test_a_failure_has_its_kind_until_the_next_message(roost, sessions, agent, step, kind):
    agent.model.will(step)
    session = sessions.launch(agent, "Try")
    assert session.waits_for(kind)
    with session.set_going():
        roost.ok("send", session.id, "Try again")


def test_a_usage_limit_has_the_time_of_its_reset(roost, sessions, agent):
    if agent.name == "claude":
        agent.subscribe()
    agent.model.will(OverLimit(resets_at := int(time.time()) + 3600))
    session = sessions.launch(agent, "Try")
    assert "limit" in session.waits_for("limit")
    assert reset_of(session) == resets_at
    with session.set_going():
        roost.ok("send", session.id, "Try again")


def test_an_agent_with_no_prompt_waits_for_input(roost, sessions, agent):
    session = sessions.launch(agent)
    assert session.waits_for("input")
    with session.set_going():
        roost.ok("send", session.id, "Begin")


def test_a_dialog_at_the_start_holds_a_message_back(roost, sessions, agent):
    if agent.name == "claude":
        write(roost.repo, {".mcp.json": '{"mcpServers": {"docs": {"command": "false"}}}'})
        flags, choice = [], "Continue without"
    else:
        flags, choice = ["--model", "gpt-5.5"], "Use existing model"
    session = sessions.launch(agent, *flags)
    session.waits_for("startup")
    roost.ok("send", session.id, "Begin", "--now")
    assert session.messages() == [("Begin", "queued")]
    with session.set_going():
        choose(roost.terminal("attach", session.id), choice)


@pytest.mark.parametrize("step", [TAG, Write("asked", "text\n")], ids=["command", "edit"])
def test_allow_is_for_once_and_always_is_for_good(roost, sessions, agent, step):
    # Codex's "always" is for the same file, and Claude Code won't overwrite one that it hasn't read.
    varies = agent.name == "claude" and step != TAG
    agent.model.will(step, *(Write(name, "text\n") if varies else step for name in "ab"), Say("Done."))
    session = sessions.launch(agent, "Go", "--ask")
    session.waits_for("permission")
    assert "PermissionRequest" in roost.ok("why", session.id).stdout
    roost.ok("answer", session.id, "--allow")
    session.waits_for("permission")
    assert git(roost.repo, "tag") == "asked" or (session.path / "asked").exists()
    roost.ok("answer", session.id, "--always")
    session.ends_its_turn("Done.")
    assert "answered in roost" in roost.ok("events", session.id).stdout


def test_a_denial_runs_nothing_and_its_text_reaches_the_model(roost, sessions, agent):
    agent.model.will(TAG, Say("I won't."))
    session = sessions.launch(agent, "Tag it")
    session.waits_for("permission")
    roost.ok("answer", session.id, "--deny", "Use a branch instead")
    session.ends_its_turn("I won't.")
    assert "Use a branch instead" in agent.model.requests[-1].text
    assert git(roost.repo, "tag") == ""


def test_claudes_hook_ends_when_the_terminal_has_answered(roost, sessions, claude):
    claude.model.will(TAG)
    session = sessions.launch(claude, "Tag it")
    session.waits_for("permission")
    choose(roost.terminal("attach", session.id), "Yes")
    assert session.holder().entry("answered")
    assert "answered in its terminal" in roost.ok("events", session.id).stdout


@pytest.mark.parametrize("text", ["Blue", "Neither, take green"])
def test_a_question_has_its_choices_and_takes_any_text(roost, sessions, agent, text):
    agent.model.will(Ask("Which colour?", ("Red", "Blue")))
    session = sessions.launch(agent, "Paint it")
    assert session.waits_for("question") == "Which colour?"
    assert session.shown()["waiting"]["choices"] == ["Red", "Blue"]
    with session.set_going():
        roost.ok("answer", session.id, text)
    before, after = (request.text.count(text) for request in agent.model.requests)
    assert after - before == (3 if text == "Blue" else 1)  # the model's own call has a choice twice


def test_a_question_that_codex_left_open_waits_after_its_turn(roost, sessions, codex):
    codex.model.will(Call("request_user_input_async", {"questions": [{"title": "Which?"}]}), Say("I asked."))
    session = sessions.launch(codex, "Paint it")
    assert session.waits_for("question") == "Which?"
    with session.set_going():
        roost.ok("answer", session.id, "The left one")
    assert codex.model.requests[-1].user_texts[-1] == "The left one"


def test_codex_is_heard_without_hooks(roost, sessions, codex, tmp_path):
    log = tmp_path / "notified"
    codex.configure(notify=[str(script(tmp_path / "notify", f"echo \"$1\" >> '{log}'"))])
    codex.model.will(OverLimit(resets_at := int(time.time()) + 3600), TAG, Say("Tagged."))
    session = sessions.launch(codex, "Tag it", *NO_HOOKS)
    assert reset_of(session) == resets_at
    conversation = session.shown()["conversation"]

    roost.ok("send", session.id, "Try again")
    session.comes_to_wait_for("permission")
    assert session.messages() == [("Try again", "delivered")]
    roost.ok("answer", session.id, "--allow")
    session.ends_its_turn("Tagged.")
    assert git(roost.repo, "tag") == "asked"

    assert "Tag it" in session.stop_and_resume("Go on").user_texts
    assert session.shown()["conversation"] == conversation
    assert "Tagged." in log.read_text()
    session.has_used_what_the_model_reported()
