"""Drafting a project's roost.toml, approving it, and giving Done-when items a command."""

from pathlib import Path

import pytest
from inline_snapshot import snapshot

from roost.client import Refusal
from tests.support.repos import add_origin, commit, git, write

TESTS = '[check.tests]\nrun = "make test"\n'


def in_force(roost, project="app"):
    found = roost.client.show_trust(project=project)["in_force"]
    return {check["name"]: check["run"] for check in found["checks"]} or found["reason"]


def questions(roost):
    return [item["reason"] for item in roost.client.inbox() if item["kind"] == "project_file"]


def test_only_the_approved_copy_is_in_force(roost):
    commit(roost.repo, {"Makefile": "test:\n\ttrue\n", ".gitignore": ".env\n", ".env": "KEY=1\n"})
    assert roost.json("init")["checks"] == ["tests"]
    assert in_force(roost) == "roost.toml is not trusted. Run `roost trust` to read and approve it."
    assert questions(roost) == []
    session = roost.agent("write roost.toml [check.tests]\\nrun = 'true'")
    assert questions(roost) == ["roost.toml is not trusted yet, so none of it runs"]
    assert roost.run("trust").transcript == snapshot("""\
…/app/roost.toml is not trusted.

Set-up
  copies .env from your checkout

Check tests
  $ make test

Trusting it lets roost run these commands by itself, as you, with your files and your network.
They run code that an agent wrote, such as its tests and build scripts.
error: Nothing was approved, since there is no terminal to ask on.
hint: Add --yes to approve it.
[exit 1]\
""")
    roost.ok("trust", "--yes", cwd=session["path"])
    assert (in_force(roost), questions(roost)) == ({"tests": "make test"}, [])

    write(roost.repo, {"roost.toml": TESTS.replace("make", "just") + "[service.web]\nrun = 'serve'\n"})
    assert questions(roost) == ["roost.toml has changed; the trusted copy stays in force"]
    assert "Run `roost trust" in roost.run("answer", roost.client.inbox()[-1]["id"], "--allow").stderr
    by_the_agent = roost.run("trust", "--yes", env={"ROOST_SESSION": session["id"]})
    assert "Only the user decides" in by_the_agent.stderr
    asking = roost.terminal("trust", rows=50)
    asking.expect("Trust it?")
    for line in ('-run = "make test"', "$ just test", 'run = "serve"'):
        assert line in asking.contents()
    write(roost.repo, {"roost.toml": TESTS.replace("make test", "true")})
    asking.type("y\r")
    asking.expect("has changed since it was shown")
    assert (asking.wait(), in_force(roost)) == (1, {"tests": "make test"})

    roost.ok("trust", "--revoke")
    assert ("not trusted" in in_force(roost), questions(roost)) == (True, [])


def test_the_private_file_wins_and_its_mistakes_are_not_passed_over(roost):
    write(
        roost.repo, {"roost.toml": f"[setup]\ncopy = ['.env']\nrun = 'a'\n{TESTS}[check.slow]\nrun = 'b'\n"}
    )
    roost.ok("trust", "--yes")
    with pytest.raises(Refusal, match="exists already"):
        roost.client.init(project="app")
    write(roost.repo, {"go.mod": "module app\n"})
    private = Path(roost.client.init(project="app", private=True)["path"])
    assert in_force(roost) == {"tests": "make test", "slow": "b"}
    assert roost.json("config", "path", "--private") == {"path": str(private)}

    private.write_text("[setup]\nrun = 'mine'\n[check.tests]\nrun = 'c'\n[check.slow]\nenabled = false\n")
    assert roost.ok("trust", "--show").transcript == snapshot("""\
file          …/app/roost.toml is trusted
private file  …/home/projects/app.toml

Set-up
  copies .env from your checkout
  $ mine

Check tests
  $ c
""")
    private.write_text("[check.api]\nrun = 'c'\ndir = 'Api'\npaths = ['*.md', 'scr/**']\n")
    assert roost.client.show_trust(project="app")["notices"] == [
        "The check api runs in Api, and the project has no such folder.",
        "In the check api, scr/** matches no file. Paths start at the project's top.",
    ]
    private.write_text("[check.tests]\nrnu = 'c'\n")
    found = roost.client.show_trust(project="app")["in_force"]
    assert found["checks"] == []
    assert found["problem"]["message"] == f"In {private}, line 2: [check.tests] has no key named rnu."


def test_only_the_user_gives_an_item_a_command_or_takes_it_away(roost):
    key = roost.task(
        "Speed up", "--done-when", "Is tidy", "--done-when", "Is fast", "--check", "2=N=1 ./bench"
    )
    tools = roost.outside_tools()
    assert tools.call("get_task", task=key)["done_when"] == [
        {"item": 1, "text": "Is tidy"},
        {"item": 2, "text": "Is fast", "roost_checks_it_with": "N=1 ./bench"},
    ]
    for attempt in ({"done_when": ["Is tidy"]}, {"done_when_checks": [{"item": 2, "run": "true"}]}):
        tools.request("tools/call", name="update_task", arguments={"task": key, **attempt})
    tools.call("update_task", task=key, add_subtasks=["Measure"])
    assert "2. Is fast\n     $ N=1 ./bench\n" in roost.ok("task", "show", key).stdout

    def edit(**changes):
        return roost.client.edit_task(key, **changes)["done_when_checks"]

    assert edit(done_when=["Is fast", "Is small"]) == [{"item": 1, "run": "N=1 ./bench"}]
    assert edit(done_when_checks=[{"item": 1, "run": ""}, {"item": 2, "run": "du"}]) == [
        {"item": 2, "run": "du"}
    ]
    with pytest.raises(Refusal, match="no Done-when item 3"):
        edit(done_when_checks=[{"item": 3, "run": "true"}])
    assert roost.ok("task", "edit", key, "--done-when", "Is fast").transcript == snapshot("""\
Changed APP-1: Speed up
`du` went with the item "Is small". `--check N=COMMAND` gives it to another.
""")
    assert edit(done_when=["Is small"]) == []


@pytest.mark.full
def test_an_agent_in_the_users_checkout_is_suspected_of_what_was_saved_meanwhile(roost):
    session = roost.agent("write roost.toml [check.tests]\\nrun = 'true'", "--here")
    roost.ok("stop", session["id"])
    assert roost.run("trust", "--yes").transcript == snapshot("""\
…/app/roost.toml is not trusted.

Check tests
  $ true

Trusting it lets roost run these commands by itself, as you, with your files and your network.
They run code that an agent wrote, such as its tests and build scripts.
The agent of the session ID was in your checkout, and may have written it.
error: The agent of the session ID may have written …/app/roost.toml.
hint: Read it with `roost trust` in a terminal, or add --force.
[exit 1]\
""")
    roost.ok("trust", "--yes", "--force")
    write(roost.repo, {"roost.toml": TESTS})
    roost.ok("trust", "--yes")
    assert in_force(roost) == {"tests": "make test"}

    elsewhere = Path(roost.agent("write roost.toml [check.tests]\\nrun = 'true'")["path"], "roost.toml")
    write(roost.repo, {"roost.toml": None})
    (roost.repo / "roost.toml").symlink_to(elsewhere)
    assert "where agents work" in roost.run("trust", "--yes", "--force").stderr


@pytest.mark.full
def test_a_clone_of_roosts_own_is_trusted_from_origins_branch(roost):
    roost.configure("timeouts.trust_seconds = 0.1")
    commit(roost.repo, {"Cargo.toml": ""})
    origin = add_origin(roost.repo, roost.scratch / "lib.git")
    away = {"cwd": roost.user_home}
    roost.ok("adopt", f"file://{origin}", **away)
    assert "no checkout of yours" in roost.run("init", "--project", "lib", **away).stderr
    private = roost.client.init(project="lib", private=True)
    assert in_force(roost, "lib") == {"tests": "cargo test"}
    Path(private["path"]).unlink()

    commit(roost.repo, {"roost.toml": TESTS})
    git(roost.repo, "push", "--quiet")
    worktree = roost.agent("say hello", "--project", "lib", **away)["path"]
    roost.event(None, lambda event: event["type"] == "trust.file_changed")
    assert len(questions(roost)) == 1
    git(worktree, "update-ref", "refs/remotes/origin/main", commit(worktree, {"roost.toml": ""}))
    roost.ok("trust", "--yes", cwd=worktree)
    assert (in_force(roost, "lib"), questions(roost)) == ({"tests": "make test"}, [])
