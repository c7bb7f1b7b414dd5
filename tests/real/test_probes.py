import pytest

from roost.agents.registry import HARNESSES
from tests.support.repos import git

pytestmark = pytest.mark.full


def assert_refused_with_nothing_made(roost, arguments, *words):
    done = roost.run(*arguments)
    assert done.status != 0
    assert all(word in done.stderr for word in words), done.transcript
    assert roost.json("sessions", "--all") == []
    assert roost.json("worktrees") == []
    assert git(roost.repo, "branch", "--list", "agent/*") == ""
    assert len(git(roost.repo, "worktree", "list").splitlines()) == 1


def test_a_signed_out_harness_is_refused(roost, agent):
    agent.sign_out()
    assert_refused_with_nothing_made(roost, [agent.name, "Hello", "--detach"], "not signed in", "login")


def test_a_missing_harness_is_refused(roost, agent):
    roost.ok("config", "set", f"harness.{agent.name}.command", "no-such-agent")
    assert_refused_with_nothing_made(roost, [agent.name, "Hello", "--detach"], "not installed", "npm install")


def test_settings_that_cannot_be_read_are_refused(roost, agent):
    bad = {"claude": ["--settings", "nonsense.json"], "codex": ["-c", "approval_policy=nonsense"]}[agent.name]
    assert_refused_with_nothing_made(roost, [agent.name, "Hello", "--detach", "--", *bad], "nonsense")


def test_models_lists_efforts_and_the_users_default(roost, claude, codex):
    claude.configure(model="sonnet")
    codex.configure(model="gpt-6-luna")
    offers = {offer["harness"]: offer for offer in roost.json("models") if offer["models"]}
    assert {name: offer["default"] for name, offer in offers.items()} == {
        "claude": "claude-sonnet-5-6",
        "codex": "gpt-6-luna",
    }
    efforts = {model["id"]: model["efforts"] for offer in offers.values() for model in offer["models"]}
    assert efforts["gpt-5.5"] == ["low", "medium", "high", "xhigh"]
    assert efforts["claude-opus-5-6"] == ["low", "medium", "high", "xhigh", "max"]
    assert claude.model.requests == codex.model.requests == []


def test_doctor_tells_version_and_sign_in(roost, agent):
    def facts():
        return {fact["name"]: fact for fact in roost.json("doctor")}

    found = facts()
    tested = HARNESSES[agent.name].facts.tested_version
    assert found[agent.name]["detail"].startswith(f"{tested} (tested with {tested}), at ")
    assert found[f"{agent.name} sign-in"]["state"] == "ok"
    agent.sign_out()
    assert "login" in facts()[f"{agent.name} sign-in"]["fix"]
