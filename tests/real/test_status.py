import os
import shlex

import pytest

from tests.real.sessions import choose
from tests.support.models.steps import Call, Fail, Hold, Run, Say
from tests.support.repos import make_repo

pytestmark = pytest.mark.full


def test_a_command_waits_for_permission(roost, sessions, agent):
    agent.model.will(Run("git tag allowed", escalate=True))
    session = sessions.launch(agent, "Tag it")
    session.waits_for("permission")
    with session.set_going():
        choose(roost.terminal("attach", session.id), "Yes")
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
    with session.set_going():
        yes = {"claude": "Yes, I trust", "codex": "Trust and continue"}[agent.name]
        choose(roost.terminal("attach", session.id), yes)
    [request] = agent.model.requests
    assert prompt in request.user_texts


def test_a_failed_turn_is_waiting(sessions, agent):
    status = {"claude": 500, "codex": 400}[agent.name]  # at a 400, Claude Code tries other models
    agent.model.will(Fail(status, "The script refuses"))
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


def test_an_agent_stopped_during_its_first_request_resumes_with_the_message(sessions, agent):
    agent.model.will(thinking := Hold(Say("Never said.")))
    session = sessions.launch(agent, "The first task")
    thinking.wait_until_reached()
    assert session.wait("working")["conversation"]
    assert "The first task" in session.stop_and_resume("Go on").text


def test_it_works_on_until_a_background_command_ends(roost, sessions, agent, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    command = f"cat {gate}"
    background, allow = {
        "claude": (Call("Bash", {"command": command, "run_in_background": True}), ["--allowedTools=Bash"]),
        "codex": (Call("exec_command", {"cmd": command, "yield_time_ms": 250}), []),
    }[agent.name]
    agent.model.will(background, Say("It runs in the background."))
    session = sessions.launch(agent, "Start it", "--", *allow)
    roost.terminal("attach", session.id).expect("It runs in the background.")
    assert session.shown()["activity"] == "working"
    gate.write_text("go")
    session.waits_for("turn_ended")
    assert roost.ok("events", session.id).stdout.count("turn_ended") == 1


def test_a_granted_command_reads_working_while_it_runs(roost, sessions, agent, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    agent.model.will(Run(f"git tag slow && cat {gate}", escalate=True))
    session = sessions.launch(agent, "Tag it")
    session.waits_for("permission")
    choose(roost.terminal("attach", session.id), "Yes")
    assert session.wait("working")["waiting"] is None
