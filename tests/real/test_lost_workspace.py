"""A real CLI goes on with its conversation in a new workspace."""

import json
import shlex
from pathlib import Path

import pytest

from tests.support.fleeting import serving, until_copied
from tests.support.models.steps import Run, Say, Write
from tests.support.real_agents import FAKE_KEY, PROGRAMS


@pytest.mark.full
def test_an_agent_resumes_after_its_workspace_is_lost(roost, agent):
    # The place's PATH is the system's, and its user is root, who may skip prompts only in a sandbox.
    command = ["env", f"PATH={roost.environment['PATH']}", "IS_SANDBOX=1", str(PROGRAMS / agent.name)]
    roost.configure(f"harness.{agent.name}.command = {json.dumps(shlex.join(command))}")
    with serving(roost) as fates:
        agent.model.will(Write("greeting.txt", "bonjour\n"), Say("The word is heron."))
        session = roost.wait(roost.json(agent.name, "Greet", "--terminal", "--detach"), "waiting")
        assert session["waiting"]["reason"] == "The word is heron."
        roost.event(session, lambda event: event["data"].get("reason") == "turn")
        until_copied(roost, "The word is heron.", "conversations")
        fates.destroy(f"{session['worktree_id']}-1")
        roost.wait(session, "ended")
        kept = [each for each in Path(roost.home.path("conversations")).rglob("*") if each.is_file()]
        assert not [each for each in kept if FAKE_KEY.encode() in each.read_bytes()]

        agent.model.will(Run("cat greeting.txt | tr a-z A-Z"), Say("Still here."))
        resumed = roost.wait(roost.json("resume", session["id"], "Go on", "--detach"), "waiting")
        assert resumed["waiting"]["reason"] == "Still here."
        assert resumed["conversation"] == session["conversation"]
        heard = agent.model.requests[-1].text
        assert "The word is heron." in heard
        assert "BONJOUR" in heard
