"""Agents that the user starts themselves, after `roost connect`."""

import json
import subprocess

import pytest

from tests.support.models.steps import Call, Hold, Say
from tests.support.real_agents import PROGRAMS

pytestmark = pytest.mark.full

HEADLESS = {"claude": ["-p", "--allowedTools=mcp__roost", "--"], "codex": ["exec"]}
# Claude Code shows the model a skill's description, and Codex its path.
SKILL = {"claude": "Work on a roost task and hand it back with a report.", "codex": "roost/SKILL.md"}


@pytest.fixture
def config(agent):
    return {"claude": agent.home / ".claude.json", "codex": agent.settings_file}[agent.name]


@pytest.fixture
def start(roost, agent, tmp_path):
    """Without ROOST_HOME, which only the config may supply."""
    environment = {name: value for name, value in roost.environment.items() if name != "ROOST_HOME"}
    started = []

    def start(prompt):
        with (tmp_path / "agent.log").open("a") as log:
            argv = [PROGRAMS / agent.name, *HEADLESS[agent.name], prompt]
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            started.append(subprocess.Popen(argv, cwd=roost.repo, env=environment, **streams))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.wait()


def test_it_learns_the_protocol_and_hands_a_task_back(roost, agent, start):
    key = roost.json("task", "add", "Greet the user", "--done-when", "It is polite")["key"]
    roost.ok("connect", agent.name)
    report = {"summary": "Greeted.", "outcome": "done", "verify": "Read it."}
    report["criteria"] = [{"item": 1, "verdict": "met", "note": "It says please."}]
    finish = Hold(Call("finish_task", report, server="roost"))
    agent.model.will(Call("start_task", {"task": key}, server="roost"), finish, Say("Handed back."))

    process = start(f"Work on {key}")
    finish.wait_until_reached()
    first, second = agent.model.requests
    assert SKILL[agent.name] in first.text
    assert any(tool.startswith("mcp__roost") for tool in first.tools)
    [session] = roost.json("sessions")
    assert (session["outside"], session["task"]) == (True, key)
    assert "It is polite" in second.text
    assert session["id"] in second.text

    report["session"] = session["id"]
    finish.release()
    assert process.wait(60) == 0
    [session] = roost.json("sessions", "--all")
    assert (session["stage"], session["report"]["summary"]) == ("finished", "Greeted.")
    assert roost.json("task", "show", key)["status"] == "in_review"


def test_an_agent_that_roost_launches_still_reports_for_its_own_session(roost, agent):
    key = roost.json("task", "add", "Greet the user")["key"]
    roost.ok("connect", agent.name)
    finish = Call("finish_task", {"summary": "Greeted.", "outcome": "done", "verify": "Read it."}, "roost")
    agent.model.will(Call("start_task", server="roost"), finish, Say("Handed back."))
    launched = roost.json("task", "start", key, "--with", agent.name, "--detach")
    roost.wait(launched, "finished")
    [session] = roost.json("sessions", "--all")
    assert (session["id"], session["outside"]) == (launched["id"], False)


def test_undoing_leaves_no_trace(roost, agent, config, start):
    before = config.read_bytes()
    roost.ok("connect", agent.name)
    assert config.read_bytes() != before
    roost.ok("connect", agent.name, "--undo")
    assert config.read_bytes() == before

    agent.model.will(Say("Hello."))
    assert start("Say hello").wait(60) == 0
    [request] = agent.model.requests
    assert SKILL[agent.name] not in request.text
    assert "start_task" not in json.dumps(request.body)


def test_undoing_keeps_what_the_agent_wrote_since(roost, agent, config):
    def mcp(*arguments):
        argv = [PROGRAMS / agent.name, "mcp", *arguments]
        return subprocess.run(argv, cwd=roost.repo, env=roost.environment, capture_output=True, timeout=60)

    roost.ok("connect", agent.name)
    scope = {"claude": ["--scope", "user"], "codex": []}[agent.name]
    assert mcp("add", *scope, "mine", "--", "true").returncode == 0
    roost.ok("connect", agent.name, "--undo")
    assert mcp("get", "mine").returncode == 0
    assert mcp("get", "roost").returncode != 0
