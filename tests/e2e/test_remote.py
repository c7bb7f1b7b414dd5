"""Commands against a remote server. `tests/web/test_remote.py` has the whole flow on another network."""

import stat
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.cli import PATIENCE
from tests.support.dashboard import Dashboard
from tests.support.devices import Visitor
from tests.support.remote import begin_login, decide, log_in
from tests.support.repos import commit, git, write
from tests.support.team import add_person


def told(laptop, *arguments, **how):
    url = laptop.json("login")["url"] or "no address"
    return laptop.run(*arguments, **how).transcript.replace(url, "URL")


def test_a_launch_from_a_clone_gets_its_code_from_origin_and_none_of_its_environment(roost, laptop, git_url):
    log_in(laptop, roost)
    assert stat.S_IMODE(Path(laptop.home.login).stat().st_mode) == 0o600
    git(laptop.repo, "switch", "-c", "topic")
    commit(laptop.repo, {"api/pushed.txt": "pushed"})
    git(laptop.repo, "push", "origin", "topic")
    commit(laptop.repo, {"api/unpushed.txt": "unpushed"})
    write(laptop.repo, {"api/edited.txt": "edited"})
    git(laptop.repo, "remote", "set-url", "origin", git_url.replace("//", "//ada:secret@"))

    listing = "sh", "-c", 'ls; echo "[$OF_THE_LAPTOP]"'
    done = laptop.ok("run", "--", *listing, cwd=laptop.repo / "api", env={"OF_THE_LAPTOP": "sent"})
    assert done.transcript.replace(git_url, "ORIGIN") == snapshot("""\
pushed.txt
[]
Adopted ORIGIN as the project app.
The server gets code only from origin, so it lacks your 1 unpushed commit and uncommitted edits.
""")

    git(laptop.repo, "remote", "set-url", "origin", "git@127.0.0.1:App")
    assert laptop.json("task", "add", "By another spelling")["project"] == "app"
    assert [each["origin"] for each in roost.client.projects()] == [git_url]
    assert not laptop.has_had_a_server


@pytest.mark.full
def test_a_login_is_listed_replaced_and_given_up(roost, laptop):
    assert told(laptop, "login") == "You use this machine's own server. `roost login URL` changes that.\n"
    log_in(laptop, roost, None, "--name", "first")
    log_in(laptop, roost, None, "--name", "second")
    assert [(each["name"], each["kind"], each["current"]) for each in laptop.json("devices")] == [
        ("second", "cli", True)
    ]
    assert laptop.json("server", "status")["pid"] == roost.client.server_status()["pid"]
    assert laptop.json("--local", "server", "status")["running"] is False
    assert laptop.json("server", "status", env={"ROOST_WORKTREE": "one"})["running"] is False

    waiting, _ = begin_login(laptop, laptop.json("login")["url"])
    roost.ok("server", "stop")
    assert told(laptop, "sessions") == snapshot("""\
error: Can't reach URL: Connection refused.
hint: Check your network, and that the server runs. `roost --local COMMAND` uses this machine's own server.
[exit 1]\
""")
    [fact] = (each for each in laptop.run("doctor").stdout.splitlines() if "login" in each)
    assert fact.startswith("problem")
    roost.ok("server", "start")
    assert waiting.wait(PATIENCE) == 1
    assert "no longer works" in waiting.stderr.read()

    assert laptop.json("logout")["revoked"]
    assert roost.client.devices() == []
    assert not Path(laptop.home.login).exists()
    assert not laptop.has_had_a_server

    Path(laptop.home.login).write_text("{")
    assert "login.json is damaged" in laptop.run("sessions").stderr
    assert not laptop.json("logout")["revoked"]


@pytest.mark.full
def test_an_address_that_is_unsafe_or_not_roosts_is_refused(roost, laptop, git_url):
    port = roost.json("server", "start")["url"].rpartition(":")[2]
    other_name = f"http://127.1:{port}"  # loopback, by a name that roost doesn't know for that
    assert "add --insecure-http" in laptop.run("login", other_name).stderr
    assert laptop.run("login", other_name, "--insecure-http").stderr.startswith("Warning: without HTTPS")
    assert "No TLS connection" in laptop.run("login", f"127.0.0.1:{port}").stderr
    assert "has no certificate" in laptop.run("login", f"127.0.0.1:{port}", "--ca", "-", stdin="no").stderr
    assert "not the address of a site" in laptop.run("login", f"http://127.0.0.1:{port}/board").stderr
    assert laptop.run("login", git_url.replace("git:", "http:").removesuffix("/app.git")).status == 1
    assert not Path(laptop.home.login).exists()


@pytest.mark.full
def test_a_stranger_gets_little_and_a_device_brings_no_environment(roost):
    roost.configure("devices.waiting_logins = 2")
    with Visitor(roost.json("server", "start")["url"]) as visitor:
        assert visitor.post("/api/v1/logins", json={"name": "x" * 5000}).status_code == 400
        first, second, third = (visitor.post("/api/v1/logins", json={"name": "A test"}) for _ in range(3))
        assert [each.status_code for each in (first, second, third)] == [201, 201, 429]
        code = first.json()["code"]
        visitor.headers["Authorization"] = f"Bearer {first.json()['token']}"
        assert visitor.get("/api/v1/sessions").status_code == 401
        assert visitor.post(f"/api/v1/logins/{code}/approve").status_code == 401

        decide(roost, code, "approve")
        assert visitor.post("/api/v1/logins/verdict").json()["state"] == "approved"
        assert visitor.post(f"/api/v1/logins/{code}/approve").status_code == 404
        roost.ok("adopt")
        launch = {"project": "app", "arguments": ["env"], "environment": {"OF_THE_DEVICE": "sent"}}
        session = visitor.post("/api/v1/sessions", json=launch).json()["session"]
    roost.wait(session, "ended")
    printed = "".join(roost.client.logs(session["id"]))
    assert "ROOST_SESSION=" in printed
    assert "OF_THE_DEVICE" not in printed


@pytest.mark.full
def test_what_needs_one_machine_is_refused_with_a_remedy(roost, laptop):
    log_in(laptop, roost)
    laptop.ok("run", "--name", "login", "--", "true")
    url = laptop.json("login")["url"]
    for words in (
        "run --here -- true",
        "agent scripted --open window",
        "open login",
        "path login",
        "code login",
        "config path",
        "init",
        "connect claude",
        "mcp --http",
        "server stop",
        "server restart",
        "server install",
        "slack start",
        f"backup {laptop.scratch}/backup.tar.gz",
        "skills add .",
        "vault add .",
        "preset new mine",
        "task add Title --folder .",
        "adopt --session 123456",
        f"adopt {laptop.scratch}/app",
        f"adopt --ssh-key {laptop.scratch}/key",
    ):
        refused = laptop.run(*words.split())
        assert (refused.status, f"you are logged in to {url}.\nhint: " in refused.stderr) == (1, True), words
    assert told(laptop, "run", "--", "true", cwd=laptop.scratch / "app") == snapshot("""\
error: This folder has no origin that URL could fetch its code from.
hint: Push it somewhere and add that as `origin`, or name a project with --project.
[exit 1]\
""")
    assert "There is no session 99" in laptop.run("resume", "99").stderr
    assert laptop.ok("run", "--project", "app", "--", "true", cwd=laptop.user_home).stderr == ""
    assert not laptop.has_had_a_server


@pytest.mark.full
def test_the_dashboard_the_tools_and_trust_use_the_remote_server(roost, laptop):
    log_in(laptop, roost)
    commit(laptop.repo, {"roost.toml": '[check.tests]\nrun = "echo pushed"\n'})
    git(laptop.repo, "push")
    write(laptop.repo, {"roost.toml": '[check.tests]\nrun = "echo edited"\n'})
    assert "echo pushed" in laptop.ok("trust", "--yes").transcript
    key = laptop.task("Count the stock")
    assert "Count the stock" in str(laptop.outside_tools().call("start_task", task=key))
    started = laptop.json("agent", "scripted", "say Counted far away", "--detach")

    dashboard = Dashboard(laptop, columns=140)
    dashboard.sees("Counted far away")
    roost.ok("server", "stop")
    dashboard.sees("The server is away")
    roost.ok("rename", started["id"], "Back again")
    dashboard.sees("Back again")
    assert not laptop.has_had_a_server


@pytest.mark.full
def test_pull_moves_only_a_branch_that_has_nothing_of_the_users(roost, laptop):
    log_in(laptop, roost)
    clone, folder = laptop.repo, Path(laptop.json("run", "--name", "fix", "--", "true")["path"])
    committed = commit(folder, {"done.txt": "committed"})
    write(folder, {"draft.bin": b"\0first"})
    write(clone, {"stashed.txt": "stashed"})
    git(clone, "stash", "-u")
    write(clone, {"staged.txt": "staged"})
    git(clone, "add", ".")

    def own_state():
        return (clone / ".git/index").read_bytes(), git(clone, "stash", "list"), sorted(clone.iterdir())

    before = own_state()
    first = laptop.json("pull", "fix")
    assert (first["outcome"], first["uncommitted"]) == ("created", True)
    assert git(clone, "rev-parse", "roost/fix^") == committed
    assert laptop.json("pull", "fix")["outcome"] == "unchanged"
    write(folder, {"draft.bin": b"\0second"})
    assert laptop.json("pull", "fix")["previous"] == first["commit"]
    assert git(clone, "show", "roost/fix:draft.bin") == "\0second"
    assert own_state() == before

    git(clone, "switch", "roost/fix")
    write(folder, {"draft.bin": b"\0third"})
    assert "is checked out, and roost leaves your files alone" in laptop.run("pull", "fix").stderr
    mine = commit(clone)
    git(clone, "switch", "main")
    assert "has commits that fix lacks, so it stays as it is" in laptop.run("pull", "fix").stderr
    assert git(clone, "rev-parse", "roost/fix") == mine

    tip = commit(folder)
    other = laptop.json("pull", "fix", "--branch", "other")
    assert (other["commit"], other["uncommitted"]) == (tip, False)
    git(clone, "merge", "--ff-only", "other")
    git(clone, "switch", "--detach")
    laptop.ok("run", "--name", "unrelated", "--", "touch", "unrelated.txt")
    assert "so it stays as it is" in laptop.run("pull", "unrelated", "--branch", "main").stderr
    assert "can't be a branch's name" in laptop.run("pull", "fix", "--branch", "a..b").stderr
    git(laptop.scratch, "init", "unrelated")
    assert "is no clone of app" in laptop.run("pull", "fix", cwd=laptop.scratch / "unrelated").stderr
    git(clone, "fsck", "--strict")


@pytest.mark.full
def test_a_member_logs_in_as_whoever_approves_and_works_in_a_sandbox(roost, laptop):
    with add_person(roost, "ada") as ada:
        command, page = begin_login(laptop, ada.site)
        ada.ok("POST", f"/logins/{page.rpartition('/')[2]}/approve")
        assert command.stdout.read() == f"You are logged in to {ada.site} as ada.\n"
    assert roost.client.devices() == []
    terminal = laptop.terminal(
        "agent", "scripted", "write a.txt Hers", "--name", "hers", "--place", "sandbox"
    )
    terminal.expect("wrote a.txt")
    laptop.ok("pull", "hers")
    assert git(laptop.repo, "show", "roost/hers:a.txt") == "Hers"
    assert laptop.json("doctor")[0]["state"] == "ok"
    key = laptop.task("Count the stock")
    assert "Count the stock" in str(laptop.outside_tools().call("start_task", task=key))
