"""What holds for a chat with each of the four."""

import pytest

from tests.support.models.steps import Hold, Run, Say, Write
from tests.support.repos import git
from tests.support.transcripts import after_runs, shape

EACH = ["claude", "codex", "opencode-1", "opencode-2", "pi"]
WITH_PERMISSIONS = EACH[:-1]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.full] * (name != "claude")) for name in EACH]
)
def test_a_tool_call_a_refusal_and_an_interrupt_have_one_shape(roost, sessions, install, name):
    agent = install(name)
    agent.model.will(Write("greeting.txt", "good morning\n"), Say("I wrote it.", thought="That was easy."))
    session = sessions.launch(agent, "Write a greeting", "--chat")
    first = after_runs(roost, session.id, 1)
    assert shape(first) == [
        ("user", "Write a greeting"),
        ("tool", "done"),
        ("reasoning", "That was easy."),
        ("agent", "I wrote it."),
        ("summary", "completed"),
    ]
    call = first[1]
    assert (call["action"], call["subject"].rpartition("/")[2]) == ("edit", "greeting.txt")
    assert call["input"]
    assert "+good morning" in call["diff"].splitlines()
    session.has_used_what_the_model_reported()
    summary = roost.client.transcript(session.id)[-1]
    assert (summary["turns"], summary["tokens"]) == (2, agent.model.usage["tokens"])
    assert (summary["cost"] is None) == (name != "claude")  # only its model has a price

    runs, told = 1, first
    if name in WITH_PERMISSIONS:
        agent.model.will(Run("curl -o refused.txt localhost", escalate=True))
        roost.ok("send", session.id, "Fetch it")
        assert "refused.txt" in session.waits_for("permission")
        roost.ok("answer", session.id, "--deny")
        told = after_runs(roost, session.id, runs := 2)
        second = [part for part in shape(told[len(first) :]) if part[0] != "agent"]
        assert second == [
            ("user", "Fetch it"),
            ("tool", "refused"),
            ("permission", "denied"),
            ("summary", "completed"),
        ]

    agent.model.will(never := Hold(Say("Too late.")))
    roost.ok("send", session.id, "Think for a long time")
    never.wait_until_reached()
    assert "I wrote it." in agent.model.requests[-1].text
    roost.ok("interrupt", session.id)
    last = after_runs(roost, session.id, runs + 1)[len(told) :]
    assert shape(last) == [("user", "Think for a long time"), ("summary", "interrupted")]
    session.waits_for("turn_ended")


@pytest.mark.full
@pytest.mark.parametrize("name", EACH)
def test_it_survives_the_servers_death_in_a_turn_and_at_a_permission(roost, sessions, install, name):
    roost.configure("timeouts.revive_seconds = 600")
    agent = install(name)
    agent.model.will(held := Hold(Run("sh -c 'echo yes > allowed.txt'", escalate=True)), Say("It is there."))
    session = sessions.launch(agent, "Make the file", "--chat")
    held.wait_until_reached()
    roost.kill_server()
    held.release()
    if name in WITH_PERMISSIONS:
        session.waits_for("permission")
        roost.kill_server()
        roost.ok("answer", session.id, "--allow")
    else:
        agent.model.wait_until_done()
    assert session.waits_for("turn_ended") == "It is there."
    assert shape(after_runs(roost, session.id, 1)) == [
        ("user", "Make the file"),
        ("tool", "done"),
        *[("permission", "allowed")] * (name in WITH_PERMISSIONS),
        ("agent", "It is there."),
        ("summary", "completed"),
    ]
    assert (session.path / "allowed.txt").read_text() == "yes\n"
    assert len(agent.model.requests) == 2
    assert len(session.shown()["processes"]) == 1


@pytest.mark.full
@pytest.mark.parametrize("mode", ["--chat", "--terminal"])
@pytest.mark.parametrize("name", EACH)
def test_readonly_leaves_the_tree_unchanged_until_it_is_switched_off(roost, sessions, install, name, mode):
    agent = install(name)
    attempts = [
        Write("by-tool.txt", "x\n"),
        Run("touch by-shell.txt"),
        Run("touch outside.txt", escalate=True),
    ]
    session = sessions.turn(agent, "Try to write", "--readonly", mode, steps=attempts)
    assert len(agent.model.requests) == len(attempts) + 1
    assert git(session.path, "status", "--porcelain", "--ignored") == ""

    roost.ok("set", session.id, "--edit")
    agent.model.will(attempts[0], Say("Now I may."))
    roost.ok("send", session.id, "Try again")
    session.ends_its_turn("Now I may.")
    assert "Try to write" in agent.model.requests[-1].text

    roost.ok("set", session.id, "--readonly")
    agent.model.will(Write("again.txt", "x\n"), attempts[1], Say("I may not."))
    roost.ok("send", session.id, "Once more")
    session.ends_its_turn("I may not.")
    assert git(session.path, "status", "--porcelain", "--ignored").split() == ["??", "by-tool.txt"]
