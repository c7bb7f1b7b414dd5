import shlex

import pytest

from tests.support.models.steps import Call, Fail, Run, Say
from tests.support.repos import make_repo

pytestmark = pytest.mark.full

QUESTION = {"claude": "Do you want to", "codex": "Would you like to"}


def test_a_command_waits_for_permission(roost, sessions, agent):
    agent.model.will(Run("git tag allowed", escalate=True))
    session = sessions.launch(agent, "Tag it")
    session.waits_for("permission")
    terminal = roost.terminal("attach", session.id)
    terminal.expect(QUESTION[agent.name])
    session.type_and_finish(terminal, "\r")
    assert "Bash: git tag allowed" in roost.ok("events", session.id).stdout
    assert (roost.repo / ".git/refs/tags/allowed").exists()


def test_without_a_prompt_it_is_ready_and_resumes_afresh(roost, sessions, agent):
    session = sessions.launch(agent)
    session.waits_for("input")
    assert session.shown()["conversation"] is None
    assert "Begin" in session.stop_and_resume("Begin").user_texts


def test_a_first_message_waits_behind_the_question_of_trust(roost, sessions, agent, tmp_path):
    prompt = "word " * 30_000 + "end"
    session = sessions.launch(agent, "--prompt-file", "-", stdin=prompt, cwd=make_repo(tmp_path / "unknown"))
    session.waits_for("trust")
    assert agent.model.requests == []
    terminal = roost.terminal("attach", session.id)
    terminal.expect("Trust this")
    if agent.name == "claude":
        terminal.type("\x1b[B")
        terminal.expect("\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT} Yes")
    session.type_and_finish(terminal, "\r")
    [request] = agent.model.requests
    assert prompt in request.user_texts


def test_a_failed_turn_is_waiting(sessions, agent):
    agent.model.will(Fail(403, "The script refuses"))
    assert "The script refuses" in sessions.launch(agent, "Try").waits_for("error")


def test_an_agent_in_the_agents_shell_changes_nothing(roost, sessions, agent):
    inner = {"claude": "claude -p 'Inner task'", "codex": "codex exec 'Inner task'"}[agent.name]
    allow = {"claude": ["--allowedTools", "Bash"], "codex": ["--sandbox", "danger-full-access"]}[agent.name]
    # Codex's login shell would lose the PATH that has the CLI.
    command = f"PATH={shlex.quote(roost.environment['PATH'])} {inner} </dev/null"
    steps = [
        Call("exec_command", {"cmd": command, "yield_time_ms": 30_000})
        if agent.name == "codex"
        else Run(command)
    ]
    session = sessions.turn(agent, "Outer task", "--", *allow, steps=[*steps, Say("Inner answer")])

    assert "Inner task" in agent.model.requests[1].user_texts
    events = roost.ok("events", session.id).stdout
    assert "Inner answer" not in events
    assert events.count("session.conversation") == 1
    assert "Outer task" in session.stop_and_resume("Go on").text
