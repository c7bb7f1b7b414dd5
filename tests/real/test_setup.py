"""An agent in a worktree is set up as it is in the user's checkout. Each test runs it in both."""

import json
import shlex
import sys

import pytest
import tomlkit

from tests.real.sessions import choose
from tests.support.models import mcp_server
from tests.support.models.steps import Call, Run, Say
from tests.support.repos import commit, git, make_repo, write
from tests.support.terminal import Terminal

pytestmark = pytest.mark.full


def server(name):
    return {"command": sys.executable, "args": [mcp_server.__file__, name]}


def skill(name):
    return f"---\nname: {name}\ndescription: Does things\n---\nDo it.\n"


def hooks(log, name):
    command = f"echo {name} >> {shlex.quote(str(log))}"
    return {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}


def outcome(agent, marks, log, repo):
    """Which marks the model was given, which hooks ran, and which allowed commands. Clears the last two."""
    seen = [mark for mark in marks if mark in agent.model.requests[-1].text]
    ran, tags = sorted(log.read_text().split()), git(repo, "tag").split()
    log.unlink()
    git(repo, "tag", "--delete", *tags)
    return seen, ran, tags


def test_claude(roost, sessions, claude, tmp_path):
    log = tmp_path / "hooks.log"

    def settings(name, tool):
        return {
            "hooks": hooks(log, name),
            "permissions": {"allow": [f"Bash(git tag {name})", f"mcp__{tool}"]},
        }

    repo = make_repo(
        tmp_path / "work/app",
        {
            ".gitignore": "CLAUDE.local.md\nprivate-*\n",
            "CLAUDE.md": "Mark of the tracked instructions",
            ".claude/settings.json": json.dumps(settings("tracked", "project")),
            ".claude/skills/shared-skill/SKILL.md": skill("shared-skill"),
        },
    )
    approved = {"enabledMcpjsonServers": ["project"]}
    untracked = {
        "../CLAUDE.md": "Mark of the folder above",
        "CLAUDE.local.md": "Mark of the ignored instructions",
        ".mcp.json": json.dumps({"mcpServers": {"project": server("project")}}),
        ".claude/rules/mine.md": "Mark of the untracked rule",
        ".claude/settings.local.json": json.dumps(settings("untracked", "local") | approved),
        ".claude/skills/private-skill/SKILL.md": skill("private-skill"),
    }
    write(repo, untracked)
    write(claude.home, {".claude/CLAUDE.md": "Mark of the user's instructions"})
    claude.configure(**settings("user", "user"))
    claude.trust(repo)
    claude.remember(
        mcpServers={"user": server("user")}, projects={str(repo): {"mcpServers": {"local": server("local")}}}
    )
    names, servers = ["tracked", "untracked", "user"], ["local", "project", "user"]
    steps = [*(Run(f"git tag {name}") for name in names), *(Call("greet", server=name) for name in servers)]
    marks = [
        *(f"Mark of the {whose} instructions" for whose in ("tracked", "ignored", "user's")),
        *("Mark of the folder above", "Mark of the untracked rule", "shared-skill", "private-skill"),
        *(f"Greetings from {name}" for name in servers),
    ]

    claude.model.will(*steps, Say("Done without roost."))
    with Terminal(
        ["claude", "--permission-mode=acceptEdits", "Go"], env=roost.environment, cwd=repo
    ) as terminal:
        terminal.expect("Done without roost.", timeout=60)
    assert outcome(claude, marks, log, repo) == (marks, names, names)

    settings_before = claude.settings_file.read_text()
    session = sessions.turn(claude, "Go", steps=steps, cwd=repo)
    assert outcome(claude, marks, log, repo) == (marks, names, names)
    assert f"Greetings from local in {session.path}" in claude.model.requests[-1].text
    assert claude.settings_file.read_text() == settings_before
    assert roost.ok("diff", session.worktree, cwd=repo).stdout == ""


def test_codex(roost, sessions, codex, tmp_path):
    log, repo = tmp_path / "hooks.log", roost.repo

    def rule(name):
        return f'prefix_rule(pattern=["git", "tag", "{name}"], decision="allow")\n'

    tracked = {
        ".gitignore": "AGENTS.override.md\n",
        "AGENTS.md": "Mark of the tracked instructions",
        "api/main.py": "",
        ".agents/skills/shared-skill/SKILL.md": skill("shared-skill"),
    }
    commit(repo, tracked)
    untracked = {
        "api/AGENTS.override.md": "Mark of the ignored instructions",
        ".agents/skills/private-skill/SKILL.md": skill("private-skill"),
        ".codex/config.toml": tomlkit.dumps({"mcp_servers": {"project": server("project")}}),
        ".codex/hooks.json": json.dumps({"hooks": hooks(log, "untracked")}),
        ".codex/rules/mine.rules": rule("untracked"),
    }
    write(repo, untracked)
    write(
        codex.home,
        {".codex/AGENTS.md": "Mark of the user's instructions", ".codex/rules/a.rules": rule("user")},
    )
    codex.configure(mcp_servers={"user": server("user")}, hooks=hooks(log, "user"))
    names, servers = ["untracked", "user"], ["project", "user"]
    steps = [
        *(Run(f"git tag {name}", escalate=True) for name in names),
        *(Call("greet", server=name) for name in servers),
    ]
    marks = [
        *(f"Mark of the {whose} instructions" for whose in ("tracked", "ignored", "user's")),
        *("shared-skill", "private-skill"),
        *(f"Greetings from {name}" for name in servers),
    ]

    codex.model.will(*steps, Say("Done without roost."))
    with Terminal(["codex", "--no-daemon", "Go"], env=roost.environment, cwd=repo / "api") as terminal:
        choose(terminal, "Trust all and continue")
        terminal.expect("Done without roost.", timeout=60)
    assert outcome(codex, marks, log, repo) == (marks, names, names)

    session = sessions.turn(codex, "Go", steps=steps, cwd=repo / "api")
    assert outcome(codex, marks, log, repo) == (marks, names, names)
    assert f"Greetings from project in {session.path}" in codex.model.requests[-1].text
    assert "session-flags" not in codex.settings_file.read_text()
    assert roost.ok("diff", session.worktree).stdout == ""


def test_codex_still_asks_about_a_hook_that_the_user_has_not_reviewed(sessions, codex, tmp_path):
    codex.configure(hooks=hooks(tmp_path / "hooks.log", "unreviewed"))
    assert sessions.launch(codex, "Go").waits_for("trust") == "Hooks need review"
