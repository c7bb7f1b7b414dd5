"""Which project, worktree and branch a launch gets."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.cli import Cli
from tests.support.repos import add_origin, add_submodule, commit, empty_repo, git, make_repo, script, write


def launch(roost, *flags, **how):
    """A session whose command has ended."""
    return roost.json("run", *flags, "--", "true", **how)


def assert_nothing_was_made(roost, repo=None):
    assert roost.json("sessions", "--all") == roost.json("worktrees") == []
    assert "agent/" not in git(repo or roost.repo, "for-each-ref")
    assert len(git(repo or roost.repo, "worktree", "list").splitlines()) == 1
    assert not list(roost.scratch.glob("home/worktrees/*/*"))


def test_names_create_or_join_and_joining_keeps_the_base(roost):
    git(roost.repo, "branch", "release")
    assert roost.run("run", "--worktree", "w", "true").transcript == snapshot("""\
error: There is no worktree named w.
hint: There are none yet; a launch with --name makes one.
[exit 1]\
""")
    first = launch(roost, "--name", "w")
    assert launch(roost, "--name", "w")["path"] == launch(roost, "--worktree", "w")["path"] == first["path"]
    assert roost.run("run", "--worktree", "x", "true").transcript == snapshot("""\
error: There is no worktree named x.
hint: Choose from w.
[exit 1]\
""")
    assert roost.run("run", "--name", "w", "--base", "release", "true").transcript == snapshot("""\
error: The worktree w exists, and joining it can't change its base from main.
hint: Leave out the base (--base), or choose a new name (--name).
[exit 1]\
""")
    assert roost.run("run", "--worktree", "w", "--here", "true").transcript == snapshot("""\
error: --worktree and --here each choose the worktree.
hint: Give only one of them.
[exit 2]\
""")
    [worktree] = roost.json("worktrees")
    assert (worktree["name"], worktree["branch"], worktree["base"]) == ("w", "agent/w", "main")


@pytest.mark.full
def test_launches_that_race_get_a_worktree_each_or_share_the_named_one(roost):
    with ThreadPoolExecutor(6) as pool:
        sessions = list(pool.map(lambda flags: launch(roost, *flags), [()] * 3 + [("--name", "shared")] * 3))
    assert len({session["path"] for session in sessions}) == 4
    assert len(roost.json("projects")) == 1


def test_the_base_is_the_checkouts_branch_and_a_remote_one_is_not_tracked(roost):
    add_origin(roost.repo, roost.scratch / "origin.git")
    git(roost.repo, "switch", "-c", "feature")
    head = commit(roost.repo, {"feature.txt": "x"})
    assert git(launch(roost, "--name", "a")["path"], "rev-parse", "HEAD") == head
    from_remote = launch(roost, "--name", "b", "--base", "origin/main")
    assert git(from_remote["path"], "rev-parse", "HEAD") == git(roost.repo, "rev-parse", "main")
    assert git(from_remote["path"], "rev-parse", "--abbrev-ref", "@{upstream}", check=False) in (
        "",
        "@{upstream}",
    )
    assert {w["name"]: w["base"] for w in roost.json("worktrees")} == {"a": "feature", "b": "origin/main"}


@pytest.mark.full
def test_the_branch_pattern_is_a_setting_and_steps_aside_for_a_branch_named_agent(roost):
    git(roost.repo, "branch", "agent")
    session = launch(roost, "--name", "w")
    assert git(session["path"], "branch", "--show-current") == session["branch"] != "agent/w"
    roost.ok("config", "set", "worktrees.branch", "ada/{name}", "--project", "app")
    assert launch(roost, "--name", "x")["branch"] == "ada/x"


@pytest.mark.full
def test_any_title_or_name_gives_a_valid_distinct_branch_and_folder(roost):
    titles = ["修复登录", "修复注册", "🎉🎉", "🐛🐛", "../../x.lock", "x" * 400]
    sessions = [roost.json("agent", "scripted", title) for title in titles]
    sessions += [launch(roost, "--name", name) for name in ("登录", "注册", "🎉", "a/../b ~^")]
    assert [session["title"] for session in sessions[:5]] == titles[:5]
    assert len({session["path"] for session in sessions}) == len({s["branch"] for s in sessions}) == 10
    for session in sessions:
        assert Path(session["path"]).parent == roost.scratch / "home/worktrees/app"
        assert git(session["path"], "symbolic-ref", "HEAD") == f"refs/heads/{session['branch']}"


@pytest.mark.full
def test_an_existing_branch_or_a_worktree_of_the_users(roost):
    git(roost.repo, "branch", "old")
    git(roost.repo, "worktree", "add", "-b", "mine", roost.scratch / "mine")
    assert git(launch(roost, "--branch", "old")["path"], "branch", "--show-current") == "old"
    assert launch(roost, "--branch", "mine")["path"] == str(roost.scratch / "mine")
    assert launch(roost, "--branch", "../mine")["worktree"] == "mine"
    assert roost.run("run", "--branch", "nope", "true").transcript == snapshot("""\
error: app has no branch or worktree named nope.
hint: Check the spelling or fetch it first. For a new branch, name a new worktree (--name).
[exit 1]\
""")
    roost.ok("worktrees", "rm", "old")
    assert roost.ok("worktrees", "rm", "mine").transcript == snapshot(
        "Forgot the worktree mine. Your folder …/mine is as it was.\n"
    )
    assert git(roost.repo, "branch", "--format=%(refname:short)").split() == ["main", "mine", "old"]
    assert (roost.scratch / "mine/README.md").exists()


def test_here_works_on_the_users_own_files(roost):
    write(roost.repo, {"draft.txt": "mine\n"})
    assert roost.ok("run", "--here", "cat", "draft.txt").stdout == "mine\n"
    assert "+mine" in roost.ok("diff").stdout
    assert git(roost.repo, "status", "--porcelain") == "?? draft.txt"


@pytest.mark.full
def test_a_subfolder_a_linked_worktree_and_a_second_clone_are_the_same_project(roost):
    commit(roost.repo, {"api/a.txt": "a", "web/w.txt": "w"})
    origin = add_origin(roost.repo, roost.scratch / "origin.git")
    git(roost.repo, "worktree", "add", roost.scratch / "linked")
    git(roost.scratch, "clone", "--depth=1", f"file://{origin}", "shallow")
    git(roost.scratch / "shallow", "sparse-checkout", "set", "web")

    assert roost.ok("run", "pwd", cwd=roost.repo / "api").stdout.endswith("/worktrees/app/pwd/api\n")
    assert roost.ok("run", "ls", cwd=roost.scratch / "linked").stdout.split() == ["README.md", "api", "web"]
    assert roost.ok("run", "ls", cwd=roost.scratch / "shallow").stdout.split() == ["README.md", "web"]
    inner = launch(roost, cwd=roost.ok("path", "pwd").stdout.strip())
    assert launch(roost, "--project", "app", cwd="/")["project"] == inner["project"] == "app"
    assert [project["name"] for project in roost.json("projects")] == ["app"]


@pytest.mark.full
def test_a_bare_repository_gets_worktrees_too(roost):
    git(roost.scratch, "clone", "--bare", roost.repo, bare := roost.scratch / "bare")
    session = roost.agent("write new.txt hi", cwd=bare)
    assert "new.txt" in roost.ok("diff", session["id"], "--stat").stdout
    assert "is a bare repository" in roost.run("run", "--here", "--", "true", cwd=bare).stderr


@pytest.mark.full
def test_a_url_is_cloned_and_fetched_before_each_launch(roost):
    url = f"file://{add_origin(roost.repo, roost.scratch / 'origin.git')}"
    assert roost.json("adopt", url, "--name", "svc", cwd="/")["kind"] == "clone"
    commit(roost.repo, {"new.txt": "pushed later\n"})
    git(roost.repo, "push")
    assert roost.ok("run", "--project", "svc", "cat", "new.txt", cwd="/").stdout == "pushed later\n"
    assert launch(roost)["project"] == "svc"
    failed = roost.run("adopt", f"file://{roost.scratch}/missing.git")
    assert (failed.status, len(failed.stderr.splitlines())) == (1, 2)
    assert len(list(roost.scratch.glob("home/clones/*"))) == 1


def test_a_named_ssh_key_is_the_one_that_git_uses(roost):
    origin = add_origin(roost.repo, roost.scratch / "origin.git")
    (key := roost.user_home / ".ssh/my key").parent.mkdir()
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    used = roost.scratch / "ssh-arguments"
    script(
        roost.scratch / "bin/ssh", f'printf "%s\\n" "$@" > {used}; for last; do :; done; exec sh -c "$last"'
    )
    env = {"PATH": f"{roost.scratch}/bin:{roost.environment['PATH']}"}
    assert roost.run("adopt", f"git@example.com:{origin}", "--ssh-key", "nope").transcript == snapshot("""\
error: There is no SSH key at …/user/.ssh/nope.
hint: Name a key in ~/.ssh, or give its path.
[exit 1]\
""")
    roost.ok("adopt", f"git@example.com:{origin}", "--ssh-key", "my key", "--name", "svc", env=env)
    assert str(key) in used.read_text().splitlines()
    used.unlink()
    launch(roost, "--project", "svc", cwd="/", env=env)
    assert str(key) in used.read_text().splitlines()


def test_a_plain_folder_works_without_the_git_features(roost):
    (folder := roost.scratch / "notes").mkdir()
    assert roost.ok("run", "pwd", cwd=folder).stdout == f"{folder}\n"
    assert roost.run("diff", cwd=folder).transcript == snapshot("""\
error: …/notes is a plain folder, so it has no checkpoints.
hint: Run `git init` there and make a commit; the next launch then has them.
[exit 1]\
""")


@pytest.mark.full
def test_submodules_are_checked_out_and_the_worktree_can_go(roost):
    add_submodule(roost.repo, make_repo(roost.scratch / "lib", {"lib.txt": "library\n"}), "vendor/lib")
    assert roost.ok("run", "--name", "w", "cat", "vendor/lib/lib.txt").stdout == "library\n"
    roost.ok("worktrees", "rm", "w")
    assert roost.json("worktrees") == []


def test_untracked_set_up_files_come_along_and_stay_out_of_the_change(roost):
    write(roost.repo, {"SCRIPTED.local.md": "be brief\n", "unrelated.txt": "x"})
    session = roost.agent("say hi")
    assert sorted(os.listdir(session["path"])) == [".git", "README.md", "SCRIPTED.local.md"]
    assert roost.ok("diff", "1").stdout == ""


def test_a_refused_launch_leaves_nothing_half_made(roost):
    roost.ok("adopt")
    assert roost.run("agent", "scripted", "--base", "nope").transcript == snapshot("""\
error: app has no branch, tag or commit named nope.
hint: Check the spelling of the base (--base), or fetch it first.
[exit 1]\
""")
    assert roost.run("agent", "nobody").transcript == snapshot("""\
error: There is no harness named nobody.
hint: Choose one of claude, codex, opencode, pi, or an ACP agent such as gemini.
[exit 1]\
""")
    assert roost.run("agent", "scripted", "--place", "moon").transcript == snapshot("""\
error: There is no place named moon.
hint: Choose from host, sandbox, kubernetes.
[exit 1]\
""")
    assert roost.run("agent", "scripted", "--project", "other").transcript == snapshot("""\
error: There is no project named other.
hint: Choose from app, or run `roost adopt PATH`.
[exit 1]\
""")
    assert roost.run("agent", "scripted", "--prompt-file", "missing.md").transcript == snapshot("""\
error: Can't read missing.md: No such file or directory.
hint: Check the file's path.
[exit 1]\
""")
    for harness in ("claude", "codex"):
        assert "is not installed" in roost.run(harness, "Fix it").stderr

    commit(roost.repo, {".gitattributes": "*.bin filter=lfs\n", "big.bin": "pointer"})
    for key, value in (("smudge", "false"), ("clean", "cat"), ("required", "true")):
        git(roost.repo, "config", f"filter.lfs.{key}", value)
    failed = roost.run("agent", "scripted")
    assert failed.status == 1
    assert "lfs" in failed.stderr
    assert_nothing_was_made(roost)

    unborn = empty_repo(roost.scratch / "unborn")
    assert roost.run("agent", "scripted", cwd=unborn).transcript == snapshot("""\
error: unborn has no commit yet, so a worktree has nothing to start from.
hint: Make the first commit, or launch in your own folder (--here).
[exit 1]\
""")
    assert_nothing_was_made(roost, unborn)
    roost.ok("run", "--here", "true", cwd=unborn)


@pytest.mark.full
def test_an_interrupted_launch_says_that_it_goes_on(roost):
    commit(roost.repo, {".gitattributes": "README.md filter=slow\n"})
    os.mkfifo(gate := roost.scratch / "gate")
    git(roost.repo, "config", "filter.slow.smudge", f"cat '{gate}' -")
    launching = roost.start("agent", "scripted", "say hi")
    with gate.open("w"):  # opens once the checkout is under way
        launching.send_signal(signal.SIGINT)
        assert launching.wait() == 128 + signal.SIGINT
    assert b"the session may still start" in launching.stderr.read()
    roost.event(
        None, lambda event: event["type"] == "session.activity" and event["data"]["activity"] == "waiting"
    )


@pytest.mark.full
def test_vanished_folders_are_named(roost):
    session = launch(roost, "--name", "w")
    shutil.rmtree(session["path"])
    assert roost.run("resume", "w").transcript == snapshot("""\
error: The folder of the worktree w is gone: …/home/worktrees/app/w.
hint: `roost worktrees recover w` brings it back from its latest checkpoint. Or run `roost worktrees rm w`.
[exit 1]\
""")
    roost.ok("worktrees", "rm", "w")
    assert len(git(roost.repo, "worktree", "list").splitlines()) == 1

    (gone := roost.scratch / "gone").mkdir()
    command = ["sh", "-c", 'rmdir "$PWD" && exec "$@"', "sh", *roost.argv("run", "true")]
    deleted = subprocess.run(command, cwd=gone, env=roost.environment, capture_output=True, text=True)
    assert (deleted.returncode, deleted.stderr) == snapshot(
        (
            1,
            """\
error: The folder that you are in has been deleted.
hint: Change to one that exists.
""",
        )
    )

    roost.repo.rename(roost.scratch / "moved")
    assert roost.run("run", "--project", "app", "true", cwd="/").transcript == snapshot("""\
error: The folder of the project app is gone: …/app.
hint: If it has moved, run `roost adopt NEW_PATH --name app`. If it is gone for good, run `roost projects forget app`.
[exit 1]\
""")


@pytest.fixture
def odd_roost(tmp_path, system_path):
    cli = Cli(tmp_path / """it's "a" $HOME `x` 100%; é""" / ("long" * 30), system_path)
    yield cli
    cli.close()


@pytest.mark.full
def test_odd_and_long_paths_work_hooks_included(odd_roost):
    session = odd_roost.agent("write a.txt a\nsay done")
    assert session["waiting"] == {"kind": "turn_ended", "reason": "done"}
    assert "+a" in odd_roost.ok("diff", "1").stdout
    odd_roost.ok("stop", "1")
    odd_roost.ok("worktrees", "rm", "1", "--force")
    odd_roost.ok("undo")
    assert Path(session["path"], "a.txt").exists()
