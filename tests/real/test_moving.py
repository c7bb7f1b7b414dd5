"""A conversation goes from any of the four to any other, and between a terminal and a chat."""

import itertools
import shutil

import pytest

from tests.real.sessions import DETACH
from tests.support.models.steps import Run, Say, Write
from tests.support.transcripts import after_runs, shape, transcript_once

FOUR = ["claude", "codex", "opencode-2", "pi"]
PAIRS = [*itertools.permutations(FOUR, 2), ("claude", "opencode-1"), ("opencode-1", "codex")]


@pytest.mark.full
@pytest.mark.parametrize(
    ("source", "target", "mode"),
    [(*pair, mode) for pair, mode in zip(PAIRS, itertools.cycle(["--chat", "--terminal"]))],
)
def test_the_next_agents_first_request_has_the_history(roost, sessions, install, source, target, mode):
    first, second = install(source), install(target)
    first.model.will(Write("nest.txt", "eggs: five\n"), Say("The wren nests in the ivy."))
    session = sessions.launch(first, "Remember the word marmalade", mode)
    transcript_once(roost, session.id, lambda parts: ("agent", "The wren nests in the ivy.") in shape(parts))
    session.waits_for("turn_ended")

    second.model.will(Say("I remember."))
    done = roost.ok("resume", session.id, "What do you know?", "--with", second.name, "--detach")
    assert "with the whole history" in done.stderr
    session.ends_its_turn("I remember.")
    request = second.model.requests[0]
    assert all(fact in request.text for fact in ("marmalade", "eggs: five", "nests in the ivy"))
    assert [
        text for text in request.user_texts if "nests in the ivy" in text
    ] == []  # it is the agent's own turn

    shown = session.shown()
    assert (shown["harness"], shown["path"]) == (second.name, str(session.path))
    parts = transcript_once(roost, session.id, lambda parts: ("agent", "I remember.") in shape(parts))
    assert [(part["harness"], part["text"]) for part in parts if part["kind"] in ("user", "agent")] == [
        (first.name, "Remember the word marmalade"),
        (first.name, "The wren nests in the ivy."),
        (second.name, "What do you know?"),
        (second.name, "I remember."),
    ]


@pytest.mark.full
def test_a_long_history_becomes_a_brief_and_the_approval_mode_lasts(roost, sessions, install):
    roost.configure("handoff.characters = 20")
    claude, pi, codex = map(install, ("claude", "pi", "codex"))
    session = sessions.turn(claude, "Remember the word marmalade", "--chat", "--ask", "--model", "opus")

    pi.model.will(Say("Briefed."))
    notices = roost.ok("resume", session.id, "--with", "pi", "--detach").stderr
    assert "pi gets a brief, and not the whole history. The history is longer than" in notices
    session.ends_its_turn("Briefed.")
    assert "## The goal\nRemember the word marmalade" in pi.model.requests[0].text

    codex.model.will(Write("asked.txt", "x\n"))
    roost.ok("resume", session.id, "Write it", "--with", "codex", "--detach")
    assert "asked.txt" in session.waits_for("permission")
    assert session.shown()["model"] is None


@pytest.mark.full
def test_an_agent_that_rejects_the_history_gets_a_brief(roost, sessions, install):
    claude = install("claude")
    picky = roost.scratch / "picky"
    picky.write_text(
        '#!/bin/sh\ncase "$*" in *--resume*) echo Unknown format >&2; exit 1;; esac\nexec claude "$@"\n'
    )
    picky.chmod(0o755)
    roost.ok("config", "set", "harness.claude.command", picky)
    session = roost.agent("say Marmalade", "--chat")
    claude.model.will(Say("Briefed."))
    roost.ok("resume", "1", "Go on", "--with", "claude", "--detach")
    parts = transcript_once(roost, session["id"], lambda parts: ("agent", "Briefed.") in shape(parts))
    assert "It failed to start with that history." in [p for p in parts if p["kind"] == "notice"][-1]["text"]
    assert all(text in claude.model.requests[0].text for text in ("Agent: Marmalade", "## Now\nGo on"))


@pytest.mark.full
@pytest.mark.parametrize("name", ["opencode-1", *FOUR])
def test_it_is_one_conversation_from_the_terminal_to_a_chat_and_back(roost, sessions, install, name):
    agent = install(name)
    session = sessions.turn(agent, "At the desk", "--ask")
    conversation = session.shown()["conversation"]

    agent.model.will(*[Run("sh -c 'touch asked.txt'", escalate=True)] * (name != "pi"), Say("On the phone."))
    roost.ok("pickup", session.id, "On the way")
    if name != "pi":
        session.waits_for("permission")
        roost.ok("answer", session.id, "--allow")
    session.ends_its_turn("On the phone.")

    terminal = roost.terminal("attach", session.id)
    terminal.expect("On the phone.", timeout=60)
    agent.model.will(Say("Back again."))
    roost.ok("send", session.id, "At the desk again")
    terminal.expect("Back again.", timeout=60)
    terminal.type(DETACH)
    assert terminal.wait() == 0
    said = ["At the desk", "Done.", "On the way", "On the phone.", "At the desk again", "Back again."]
    assert all(text in agent.model.requests[-1].text for text in said[:-1])
    after_runs(roost, session.id, 3)
    parts = transcript_once(roost, session.id, lambda parts: ("agent", "Back again.") in shape(parts))
    assert [part["text"] for part in parts if part["kind"] in ("user", "agent")] == said
    assert session.shown()["conversation"] == conversation


@pytest.mark.full
def test_the_history_follows_a_session_to_another_account_and_back(roost, sessions, install):
    codex, other = install("codex"), roost.scratch / "other-account"
    shutil.copytree(codex.settings_file.parent, other)
    roost.ok("agents", "add", "spare", "--harness", "codex", "--env", f"CODEX_HOME={other}")
    session = sessions.turn(codex, "Remember the word marmalade", "--chat")

    for agent, folder in (("spare", other), ("codex", codex.settings_file.parent)):
        codex.model.will(Say(f"Here is {agent}."))
        done = roost.ok("resume", session.id, "Go on", "--with", agent, "--detach")
        assert "with the whole history" in done.stderr
        session.ends_its_turn(f"Here is {agent}.")
        assert "marmalade" in codex.model.requests[-1].text
        assert list(folder.rglob(f"*{session.shown()['conversation']}.jsonl"))
    conversation = session.shown()["conversation"]
    roost.ok("set", session.id, "--readonly")
    assert session.shown()["conversation"] == conversation
