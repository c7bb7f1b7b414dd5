"""Where two people's work meets in a shared project."""

from pathlib import Path

import pytest

from tests.support.own_work import at_rest, launch, refusal, until
from tests.support.repos import add_origin, commit, git, make_repo, script, write
from tests.support.skills import write_skill
from tests.support.team import add_person

pytestmark = pytest.mark.full

APP = {"project": "app"}


def adopt_by_url(roost):
    """As the project app."""
    url = f"file://{add_origin(roost.repo, roost.scratch / 'app.git')}"
    git(roost.repo, "remote", "set-url", "origin", url)
    roost.ok("adopt", url)


def started(person, key):
    return at_rest(person, person.ok("POST", f"/tasks/{key}/sessions", {"harness": "scripted"})["session"])


def test_a_worktrees_repositories_are_all_shared_or_all_private(roost):
    api = f"file://{make_repo(roost.scratch / 'api')}"
    commit(roost.repo, {"roost.toml": f'[repo.api]\npath = "api"\nurl = "{api}"\n'})
    adopt_by_url(roost)
    roost.ok("adopt", api)
    with add_person(roost, "ada") as ada:
        roost.ok("share", "--project", "app")
        mine = roost.ok("run", "--name", "mine", "--", "true").stderr
        assert "app is shared, so work starts from origin" in mine
        assert "The repository api is left out. app is shared and api is private" in mine
        assert "can't have both" in roost.run("repo", "add", "api", "mine").stderr
        named = APP | {"arguments": ["true"], "scope": {"repos": ["api"]}}
        assert "no shared project has" in refusal(ada, "POST", "/sessions", named)
        assert [each["name"] for each in ada.ok("GET", "/worktrees")] == ["mine"]

        roost.ok("share", "--project", "api")
        hers = at_rest(ada, launch(ada, arguments=["true"], name="hers"))
        assert hers["members"] == ["hers/api"]
        ada.ok("DELETE", f"/worktrees/{hers['worktree_id']}")
        roost.ok("repo", "add", "api", "mine")
        assert "must be shared alike" in roost.run("share", "--project", "api", "--stop").stderr


def test_a_task_passes_to_a_colleague_whose_commands_stay_out_of_the_first_worktree(roost):
    adopt_by_url(roost)
    with add_person(roost, "ada") as ada, add_person(roost, "bob") as bob:
        roost.ok("share", "--project", "app")
        key = ada.ok("POST", "/tasks", APP | {"title": "Ours", "done_when": ["It works"]})["key"]
        first, task = started(ada, key), f"/tasks/{key}"
        ada.ok("POST", f"/sessions/{first['id']}/close")

        bob.ok("POST", "/agents/owl", {"harness": "scripted"})
        bob.ok("PATCH", task, {"assignee": "owl", "done_when_checks": [{"item": 1, "run": "true"}]})
        second = started(bob, key)
        assert (first["worktree"], second["worktree"]) == ("app-1", "app-1-bob")
        for person, session, verdict in ((ada, first, "none"), (bob, second, "passed")):
            number = person.ok("POST", f"/worktrees/{session['worktree_id']}/checks", {})["number"]
            run = until(person, f"/checks/{number}", lambda now: now["verdict"] != "running")
            assert run["verdict"] == verdict

        bob.ok("POST", f"/sessions/{second['id']}/finish")
        bob.ok("POST", f"{task}/done")
        assert "belongs to bob" in refusal(ada, "PATCH", task, {"title": "Hers again"})

        path = f"/sessions/{first['id']}"
        ada.ok("PUT", f"{path}/control/bob")
        bob.ok("POST", f"{path}/stop")
        assert "no harness named owl" in refusal(bob, "POST", f"{path}/resume", {"harness": "owl"})
        bob.ok("DELETE", path)
        ada.ok("POST", "/undo", {})
        returns = (each for each in ada.ok("GET", "/events") if each["type"] == "session.returned")
        assert [each["actor_name"] for each in returns] == ["ada"]


def test_one_persons_usage_limit_holds_up_only_their_own_tasks(roost):
    adopt_by_url(roost)
    with add_person(roost, "ada") as ada, add_person(roost, "bob") as bob:
        roost.ok("share", "--project", "app")
        at_rest(ada, launch(ada, harness="scripted", prompt="limit 3600", chat=True))
        until(ada, "/usage/quotas", bool)
        marked = APP | {"title": "Job", "assignee": "scripted", "autopilot": True}
        hers, his = (person.ok("POST", "/tasks", marked)["key"] for person in (ada, bob))
        roost.ok("autopilot", "on", "--project", "app")
        task = until(bob, f"/tasks/{his}", lambda now: now["sessions"])
        assert task["sessions"][0]["owner"]["name"] == "bob"
        reasons = {each["key"]: each["reason"] for each in roost.client.autopilot("app")["tasks"]}
        assert "at a usage limit" in reasons[hers]


def test_a_shared_project_gets_nothing_of_the_servers_own_user(roost):
    adopt_by_url(roost)
    earlier = roost.json("run", "--name", "earlier", "--", "true")
    write_skill(Path(roost.home.path("skills")), "diary")
    commit(roost.repo, {"unpushed.txt": "Mine\n"})
    write(roost.repo, {".env": "KEY=mine\n"})
    # In a sandbox it can't write there.
    script(program := roost.scratch / "bin/claude", f"echo ran > {roost.scratch}/ran")
    roost.configure(f'harness.claude.command = "{program}"')
    with add_person(roost, "ada") as ada:
        roost.ok("share", "--project", "app")
        assert roost.ok("run", "--", "ls", "-A").stdout.split() == [".git", "README.md"]
        assert [each["name"] for each in ada.ok("GET", "/skills")] == []

        for command in (("claude", "Hi", "--worktree", "earlier", "--detach"), ("resume", earlier["id"])):
            assert "Nothing runs on host" in roost.run(*command).stderr
        roost.run("compare", "Hi", "--with", "claude", "--with", "claude")
    assert not (roost.scratch / "ran").exists()
