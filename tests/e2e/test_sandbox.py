"""What a process in a sandbox can do, and what it can't. Each refusal has its counterpart on `host`."""

import json
import os
import shlex
import signal
import socket

import psutil
import pytest

from tests.support.cli import kill_and_wait, wait_until_gone
from tests.support.containers import CONTAINER, REMOTE
from tests.support.gitea import program
from tests.support.landing import with_checks, worked
from tests.support.repos import add_origin, add_submodule, commit, git, make_repo, script, write
from tests.support.shop import with_children

FENCED = ("--name", "w", "--place", "sandbox")


@pytest.fixture(autouse=True)
def author(roost):
    write(roost.user_home, {".gitconfig": "[user]\nname = The User\nemail = user@example.com\n"})


@pytest.fixture(autouse=True, params=["bubblewrap", CONTAINER])
def fence(request, roost):
    if request.param != "bubblewrap":
        request.getfixturevalue("podman").equip(roost, request.param)
    return request.param


only_bubblewrap = pytest.mark.parametrize("fence", ["bubblewrap"], indirect=True)
ferried_too = pytest.mark.parametrize("fence", ["bubblewrap", CONTAINER, REMOTE], indirect=True)


def inside(roost, command, *flags):
    return roost.ok("run", *(flags or FENCED), "--", "sh", "-c", command).stdout


def those_that_work(commands):
    """A script that prints the names of the commands that succeed."""
    return "\n".join(f"({each}) >/dev/null 2>&1 && echo {name}" for name, each in commands.items()) + "\ntrue"


def dial(address):
    source = f"import socket; socket.socket(socket.AF_UNIX).connect({address!r})"
    return shlex.join(["python3", "-c", source])


def test_what_is_forbidden_fails_and_works_on_the_host(roost):
    write(home := roost.user_home, {".ssh/id_ed25519": "key", "letter.txt": "Dear"})
    other = worked(roost, "other", "true")
    state, repo = roost.home.folder, roost.repo
    git(repo, "branch", "mine")
    forbidden = {
        "read-home": f"cat {home}/letter.txt",
        "read-key": f"cat {home}/.ssh/id_ed25519",
        "write-home": f"echo x > {home}/.bashrc",
        "read-database": f"head -c1 {roost.home.database}",
        "read-records": f"cat {state}/records/*/journal",
        "write-settings": f"touch {roost.home.settings}",
        "call-server": dial(roost.home.server_socket),
        "see-server": f"grep -q roost-server /proc/{roost.client.server_status()['pid']}/cmdline",
        "read-checkout": f"cat {repo}/README.md",
        "write-checkout": f"echo x > {repo}/planted",
        "read-other-worktree": f"cat {other}/README.md",
        "write-objects": f"touch {repo}/.git/objects/planted",
        "move-branch": f"git --git-dir={repo}/.git branch -D mine",
        "plant-hook": f"mkdir -p {repo}/.git/hooks && touch {repo}/.git/hooks/planted",
        "plant-config": f"echo '# planted' >> {repo}/.git/config",
        "repoint-git": "cat .git > link && cat link > .git",
        "replace-git": "cp .git link && mv link .git",
    }
    allowed = {"worktree": "touch a", "own-home": "touch ~/a", "commit": "git commit --allow-empty -m A"}
    attempts = those_that_work(forbidden | allowed)
    assert inside(roost, attempts).split() == [*allowed]
    assert inside(roost, attempts, "--name", "free").split() == [*forbidden, *allowed]


def test_it_is_no_root_and_has_a_tmp_of_its_own(roost):
    name = f"/tmp/{roost.scratch.name}-note"
    probes = those_that_work({"usr": "test -w /usr/bin", "top": "test -w /", "etc": "test -w /etc"})
    uid, user, capabilities = inside(
        roost, f"echo kept > {name}; id -u; id -un; awk '/CapEff/ {{print $2}}' /proc/self/status\n{probes}"
    ).split()
    assert (uid != "0", user, int(capabilities, 16)) == (True, "agent", 0)
    assert not os.path.exists(name)
    assert inside(roost, f"cat {name}") == "kept\n"
    assert inside(roost, f"cat {name} || echo no", "--name", "x", "--place", "sandbox") == "no\n"


def test_its_own_git_moves_nothing_of_the_users_and_runs_nothing_outside(roost):
    before, proof = git(roost.repo, "rev-parse", "main"), roost.scratch / "ran"
    trap = f"#!/bin/sh\ntouch {proof} ~/ran\ntest $(basename $0) != trap\n"
    inside(
        roost,
        f"""set -e; own=$(git rev-parse --git-common-dir); mkdir -p $own/hooks
        echo a > a.txt; git add a.txt; git commit -qm A; git branch -f main HEAD; git tag planted
        for name in reference-transaction post-checkout pre-commit post-index-change trap; do
            printf '{trap}' > $own/hooks/$name; chmod +x $own/hooks/$name
        done
        git config core.fsmonitor $own/hooks/trap; git config filter.x.clean "$own/hooks/trap; cat"
        echo '* filter=x' > .gitattributes; echo b > b.txt""",
    )
    change = roost.json("diff", "w")
    assert [file["path"] for file in change["files"]] == [".gitattributes", "a.txt", "b.txt"]
    assert git(roost.repo, "for-each-ref", "--format=%(objectname)", "refs/heads", "refs/tags") == before
    git(roost.client.worktree("w")["path"], "status", check=False)
    roost.ok("land", "w", "--local")
    assert (roost.repo / "b.txt").read_text() == "b\n"
    assert not proof.exists()
    inside(roost, "test -e ~/ran")


@pytest.mark.full
def test_an_object_that_git_finds_unsound_does_not_come_out(roost):
    inside(roost, "true")
    planting = """blob=$(echo x | git hash-object -w --stdin)
        tree=$(printf '100644 blob %s\\tconfig\\n' $blob | git mktree)
        bad=$(git commit-tree -p HEAD -m Bad $(printf '040000 tree %s\\t.git\\n' $tree | git mktree))
        git reset -q --soft $(git commit-tree -p $bad -m Fine HEAD^{tree}); echo $bad"""
    bad = inside(roost, planting).strip()
    assert "hasDotgit" in roost.run("diff", "w").stderr
    assert git(roost.repo, "cat-file", "-t", bad, check=False) == ""


@pytest.mark.full
def test_a_branch_named_as_one_of_the_users_is_not_pushed(roost):
    origin = add_origin(roost.repo, roost.scratch / "origin.git")
    git(roost.repo, "push", "origin", "main:release")
    inside(roost, "git switch -qC release; echo a > a.txt")
    assert "release, a branch of yours" in roost.run("land", "w").stderr
    assert git(origin, "rev-parse", "release") == git(roost.repo, "rev-parse", "main")


@pytest.mark.full
def test_set_up_checks_and_shells_run_inside_too(roost):
    write(roost.user_home, {"letter.txt": "Dear"})
    fenced = f"test ! -e {roost.user_home}/letter.txt && test $HOME = /sandbox/home"
    with_checks(roost, f'[setup]\nrun = "{fenced} && touch ~/set-up"\n[check.fenced]\nrun = "{fenced}"\n')
    inside(roost, "test -e ~/set-up && touch a.txt")
    roost.ok("check", "w")
    roost.ok("shell", "w", stdin=fenced)


@pytest.mark.full
def test_vaults_are_shown_as_they_were_granted(roost):
    docs, notes, private = (make_repo(roost.scratch / name) for name in ("docs", "notes", "private"))
    for folder in (docs, notes, private):
        roost.ok("vault", "add", folder)
    attempts = {
        "read-docs": f"cat {docs}/README.md",
        "write-docs": f"touch {docs}/a",
        "write-notes": f"touch {notes}/a",
        "configure-notes": f"touch {notes}/.git/config",
        "swap-repository": f"mv {notes}/.git {notes}/gone",
        "read-private": f"cat {private}/README.md",
    }
    flags = (*FENCED, "--vault", "docs", "--edit-vault", "notes")
    assert inside(roost, those_that_work(attempts), *flags).split() == ["read-docs", "write-notes"]


@pytest.mark.full
@ferried_too
def test_the_holders_socket_takes_only_hooks_and_calls(roost):
    source = """
import json, socket, sys
sys.path.insert(0, "/sandbox/runtime")
from roost.holder import frames
door = socket.socket(socket.AF_UNIX)
door.connect("/sandbox/door/socket")
door.sendall(frames.pack(frames.OPEN, b'{"role": "stop"}'))
heard = b""
while b"calls" not in heard and (more := door.recv(999)):
    heard += more
print(heard)
"""
    printed = inside(roost, f"ls /sandbox/door; {shlex.join(['python3', '-c', source])}")
    assert printed.startswith("socket\nb")
    assert "a sandbox can only send hooks and calls" in printed


@pytest.mark.full
@pytest.mark.skipif(
    tuple(map(int, os.uname().release.split(".")[:2])) < (6, 12), reason="Landlock has no scopes yet"
)
def test_an_abstract_socket_outside_is_out_of_reach(roost):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"\0{roost.scratch}")
        listener.listen()
        attempt = those_that_work({"reached": dial(address)})
        assert (inside(roost, attempt), inside(roost, attempt, "--name", "free")) == ("", "reached\n")


@pytest.mark.full
@ferried_too
def test_ctrl_c_reaches_the_process_and_a_signal_is_told_from_a_status(roost):
    steps = "trap 'echo caught' INT; echo ready; read line; echo alive; read line; kill -SEGV $$"
    inside(roost, "true")
    terminal = roost.terminal("run", *FENCED, "--", "sh", "-c", steps)
    terminal.expect("ready")
    terminal.type("\x03")
    terminal.expect("alive")
    terminal.type("\r")
    assert terminal.wait() == 128 + signal.SIGSEGV


@pytest.mark.full
@pytest.mark.parametrize("how", ["stop", "kill"])
def test_nothing_inside_outlives_its_holder(roost, how):
    session = roost.agent("run setsid tail -f /dev/null >/dev/null 2>&1 &\nsay Left", *FENCED)
    outermost = psutil.Process(roost.client.session(session["id"])["processes"][-1]["pid"])
    everyone = outermost.parent().children(recursive=True)
    assert len(everyone) >= 4
    if how == "stop":
        roost.ok("stop", "w")
    else:
        kill_and_wait(outermost.ppid())
    for process in everyone:
        wait_until_gone(process.pid)


@pytest.mark.full
@only_bubblewrap
def test_doctor_tries_the_image_that_a_project_has_chosen(roost):
    roost.ok("adopt", ".")
    roost.ok("config", "set", "sandbox.engine", roost.scratch / "no-engine")
    roost.ok("config", "set", "sandbox.image", "localhost/app-agent", "--project", "app")
    facts = {fact["name"]: fact for fact in roost.json("doctor")}
    assert (facts["sandbox"]["state"], facts["sandbox of app"]["state"]) == ("ok", "warning")
    assert "no-engine" in facts["sandbox of app"]["detail"]


@only_bubblewrap
def test_a_sandbox_that_cannot_start_fails_the_launch(roost):
    script(roost.scratch / "bin/bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    path = {"PATH": f"{roost.scratch}/bin:{roost.environment['PATH']}"}
    refused = roost.run("run", *FENCED, "touch", roost.scratch / "ran", env=path)
    assert "The sandbox did not start: bwrap: setting up uid map: Permission denied." in refused.stderr
    assert "user namespaces" in refused.stderr
    assert "Permission denied" in roost.run("doctor", env=path).stdout
    assert not (roost.scratch / "ran").exists()
    assert (roost.client.worktrees(), os.listdir(roost.home.path("sandboxes"))) == ([], [])


@pytest.mark.full
def test_a_projects_default_is_never_left_without_being_asked(roost):
    roost.ok("run", "--name", "old", "true")
    roost.ok("config", "set", "worktrees.place", "sandbox", "--project", "app")
    assert inside(roost, "echo $HOME", "--name", "w") == "/sandbox/home\n"
    for where in (("--here",), ("--worktree", "old")):
        assert "--place host" in roost.run("run", *where, "true").stderr
        roost.ok("run", *where, "--place", "host", "true")


@pytest.mark.full
def test_prompts_are_off_unless_asked_for(roost):
    def approvals(*flags):
        session = roost.agent("say Hello", *flags)
        outermost = psutil.Process(roost.client.session(session["id"])["processes"][-1]["pid"])
        words = (word for each in outermost.parent().children(recursive=True) for word in each.cmdline())
        return next(word for word in words if word.startswith("--settings="))

    assert "approvals=none" in approvals(*FENCED)
    assert "approvals=ask" in approvals(*FENCED, "--ask")


@pytest.mark.full
@ferried_too
def test_a_session_that_a_fenced_agent_asks_for_is_fenced(roost):
    key = roost.task()
    roost.agent(f"call start_session {json.dumps({'task': key})}", *FENCED)
    [request] = (item for item in roost.json("inbox") if item["kind"] == "request")
    roost.ok("answer", request["id"], "--allow")
    assert [each["place"] for each in roost.client.worktrees()] == ["sandbox", "sandbox"]


@pytest.mark.full
@only_bubblewrap
def test_a_program_in_the_users_home_runs_and_its_neighbours_stay_hidden(roost):
    local = roost.user_home / ".local"
    script(local / "share/tool/versions/1", "echo the tool")
    write(local, {"share/keyrings/login": "secret", "bin/.keep": ""})
    (local / "bin/tool").symlink_to(local / "share/tool/versions/1")
    roost.environment["PATH"] += f":{local}/bin"
    assert inside(roost, f"tool; ls {local}/share") == "the tool\ntool\n"


@pytest.mark.full
def test_submodules_and_child_repositories_come_along(roost):
    add_submodule(roost.repo, make_repo(roost.scratch / "lib", {"lib.py": "ONE = 1\n"}), "vendor/lib")
    api, _ = with_children(roost)
    printed = inside(
        roost, "cat vendor/lib/lib.py; echo 'RATE = 2' > api/prices.py; git -C api commit -qam Two"
    )
    assert printed == "ONE = 1\n"
    commit(api, {"new.py": "\n"})
    roost.ok("land", "w", "--local")
    assert (api / "prices.py").read_text() == "RATE = 2\n"


@pytest.mark.full
def test_an_update_brings_the_users_later_commits_in(roost):
    inside(roost, "echo a > a.txt")
    commit(roost.repo, {"later.txt": "later\n"})
    roost.ok("update", "w")
    assert inside(roost, "cat later.txt a.txt; git fsck --no-dangling; git gc -q") == "later\na\n"


@pytest.mark.full
@only_bubblewrap
def test_large_files_come_out_with_their_commits_if_they_are_sound(roost):
    (programs := roost.scratch / "programs").mkdir()
    (programs / "git-lfs").symlink_to(program("git-lfs"))
    roost.environment["PATH"] += f":{programs}"
    roost.ok("run", "--here", "git", "lfs", "install", "--skip-repo")
    forged = f"$(git rev-parse --git-common-dir)/lfs/objects/00/00/{'0' * 64}"
    inside(
        roost, f"git lfs track '*.bin'; echo large > a.bin; mkdir -p $(dirname {forged}); echo x > {forged}"
    )
    roost.ok("land", "w", "--local")
    assert git(roost.repo, "show", "main:a.bin").startswith("version https://git-lfs")
    assert (roost.repo / "a.bin").read_text() == "large\n"
    stored = (path for path in (roost.repo / ".git/lfs/objects").rglob("*") if path.is_file())
    assert [path.read_text() for path in stored] == ["large\n"]


@pytest.mark.full
def test_two_sessions_in_one_sandbox_each_have_their_own_conversation(roost):
    roost.agent("write script say Second\nsay First", *FENCED)
    second = roost.wait(
        roost.json("agent", "scripted", "Go", "--detach", *FENCED, "--", "--script", "script"), "waiting"
    )
    assert second["waiting"]["reason"] == "Second"
