import json

import pytest

from tests.support.models.steps import Call, Run, Write
from tests.support.repos import git, make_repo, script, write

pytestmark = pytest.mark.full

LONG = "a line\twith é, $HOME and `ticks`  \n" * 6000 + "ask @ada"


@pytest.mark.parametrize(
    "prompt",
    ["--version", "/status", "!touch ran", f"/status {LONG}", f"!touch ran\n{LONG}"],
    ids=["dash", "slash", "bang", "long-slash", "long-bang"],
)
def test_a_prompt_arrives_whole_and_as_text(sessions, agent, prompt):
    session = sessions.turn(agent, "--prompt-file", "-", stdin=prompt)
    [request] = agent.model.requests
    assert request.user_texts[-1].removeprefix(" ") == prompt
    assert not (session.path / "ran").exists()


def test_a_long_prompt_reaches_a_resumed_agent(sessions, agent):
    prompt = LONG[:110_000] + "end"
    request = sessions.turn(agent, "Begin").stop_and_resume(prompt)
    assert request.user_texts[-1] == prompt


def test_with_nothing_named_the_users_model_and_effort_apply(sessions, agent):
    model = {"claude": "claude-sonnet-5-6", "codex": "gpt-6-sol"}[agent.name]
    effort = {
        "claude": {"modelSettings": {model: {"effortLevel": "xhigh"}}},
        "codex": {"model_reasoning_effort": "xhigh"},
    }
    agent.configure(model=model, **effort[agent.name])
    session = sessions.turn(agent, "Hello")
    [request] = agent.model.requests
    assert (request.model, request.effort) == (model, "xhigh")
    assert session.shown()["reported"]["model"] == model


def test_an_effort_that_the_model_lacks_becomes_its_top_one(sessions, agent):
    model = {"claude": "sonnet", "codex": "gpt-6-luna"}[agent.name]
    session = sessions.turn(agent, "Think", "--model", model, "--effort", "ultra")
    assert "has no effort ultra; using max" in session.notices
    assert agent.model.requests[0].effort == "max"


def test_fast_is_priority_processing_and_is_kept(sessions, codex):
    sessions.turn(codex, "Hurry", "--fast").stop_and_resume("Again")
    assert [request.body["service_tier"] for request in codex.model.requests] == ["priority", "priority"]


def test_ask_covers_edits_and_is_kept(roost, sessions, agent):
    session = sessions.turn(agent, "Hello", "--ask")
    roost.ok("stop", session.id)
    agent.model.will(Write("new.txt", "text\n"))
    roost.ok("resume", session.id, "Write", "--detach")
    session.waits_for("permission")
    assert not (session.path / "new.txt").exists()


def test_the_mode_that_the_user_set_stands(sessions, agent):
    asks = {"claude": {"permissions": {"defaultMode": "default"}}, "codex": {"sandbox_mode": "read-only"}}
    agent.configure(**asks[agent.name])
    agent.model.will(Write("new.txt", "text\n"))
    session = sessions.launch(agent, "Write")
    session.waits_for("permission")
    assert not (session.path / "new.txt").exists()


def test_with_no_approvals_claude_runs_commands(roost, sessions, claude):
    roost.environment["IS_SANDBOX"] = "1"  # or it refuses this mode to root, as which containers run tests
    sessions.turn(claude, "Tag", "--approvals", "none", steps=[Run("git tag unasked")])
    assert git(roost.repo, "tag") == "unasked"


def test_with_no_approvals_codex_stays_in_its_sandbox(roost, sessions, codex):
    codex.configure(sandbox_workspace_write={"exclude_slash_tmp": True, "exclude_tmpdir_env_var": True})
    steps = [Run("touch made; git tag inside"), Run("git tag outside", escalate=True)]
    session = sessions.turn(codex, "Tag", "--approvals", "none", steps=steps)
    assert (session.path / "made").exists()
    assert git(roost.repo, "tag") == ""


def test_readonly_writes_nothing_before_or_after_a_resume(roost, sessions, agent):
    steps = [Write("edited.txt", "text\n"), Run("touch ran"), Run("touch escalated", escalate=True)]
    session = sessions.turn(agent, "Look", "--readonly", steps=steps)
    session.stop_and_resume("Look again", steps)
    assert git(session.path, "status", "--porcelain") == ""


def test_the_users_arguments_are_merged_with_roosts_and_kept(sessions, agent, tmp_path):
    log = tmp_path / "prompts"
    hook = str(script(tmp_path / "hook", f"echo heard >> '{log}'"))
    if agent.name == "claude":
        settings = {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": hook}]}]}}
        model, arguments = "claude-sonnet-5-6", ["--settings", json.dumps(settings)]
    else:
        hooks = f'hooks.UserPromptSubmit=[{{hooks=[{{type="command",command="{hook}"}}]}}]'
        model, arguments = "gpt-6-sol", ["-c", hooks, "--dangerously-bypass-hook-trust"]
    session = sessions.turn(agent, "Hello", "--model", "other", "--", "--model", model, *arguments)
    assert "--model is left out" in session.notices
    assert "Hello" in session.stop_and_resume("Again").text
    assert [request.model for request in agent.model.requests] == [model, model]
    assert log.read_text() == "heard\nheard\n"


def test_a_rule_in_the_users_settings_file_means_the_same_path(sessions, claude, tmp_path):
    folder = tmp_path / "my [own] settings"
    rules = {"allow": ["Read"], "deny": ["Read(/secret)"]}
    write(
        folder,
        {"s.json": json.dumps({"permissions": rules}), "secret": "hidden words", "open": "plain words"},
    )
    steps = [Call("Read", {"file_path": str(folder / name)}) for name in ("secret", "open")]
    sessions.turn(claude, "Read", "--", "--settings", str(folder / "s.json"), steps=steps)
    assert "plain words" in claude.model.requests[-1].text
    assert "hidden words" not in claude.model.requests[-1].text


def test_hooks_work_with_odd_characters_in_every_path(roost, sessions, agent, tmp_path):
    odd = tmp_path / 'it\'s a "$HOME" `dir` é'
    roost.environment["ROOST_HOME"] = str(odd / "roost")
    agent.trust(repo := make_repo(odd / "app"))
    session = sessions.turn(agent, "Write", steps=[Write("new.txt", "text\n")], cwd=repo)
    assert session.shown()["conversation"]
    assert (session.path / "new.txt").exists()
