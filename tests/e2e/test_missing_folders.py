"""A project that was moved, and a worktree that was deleted by hand."""

import shutil
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.landing import with_checks
from tests.support.repos import add_origin, commit, files_on_disk, git, write
from tests.support.shop import with_children

pytestmark = pytest.mark.full


def worktree(roost, name, *flags, run="echo edited > new.txt"):
    path = roost.json("run", "--name", name, *flags, "--", "sh", "-c", run)["path"]
    roost.client.take_checkpoint(name)
    return Path(path)


def move(roost):
    roost.repo = roost.repo.rename(roost.scratch / "moved")


def test_every_command_names_the_way_back_from_a_move_and_all_is_reconnected(roost):
    path = worktree(roost, "w")
    worktree(roost, "trashed")
    worktree(roost, "mine", "--here", run="true")
    roost.ok("worktrees", "rm", "trashed", "--force")
    git(roost.repo, "worktree", "add", "--quiet", own := roost.scratch / "own")
    [before], patch = roost.json("projects"), roost.ok("diff", "w").stdout
    move(roost)

    assert roost.run("diff", "w").transcript == snapshot("""\
error: The folder of the project app is gone: …/app.
hint: If it has moved, run `roost adopt NEW_PATH --name app`. If it is gone for good, run `roost projects forget app`.
[exit 1]\
""")
    assert roost.run("run", "true").transcript == snapshot("""\
error: The project app has moved from …/app to …/moved.
hint: Run `roost adopt …/moved` to reconnect it and its worktrees.
[exit 1]\
""")
    for command in (
        "projects",
        "worktrees",
        "doctor",
        "resume w",
        "shell w",
        "land w",
        "check w",
        "diff mine",
    ):
        assert "`roost adopt NEW_PATH --name app`" in roost.run(*command.split()).transcript, command

    assert roost.ok("adopt").transcript == snapshot("Reconnected the project app, which was at …/app.\n")
    assert roost.json("projects") == [before | {"path": str(roost.repo)}]
    assert not any(each["absence"] for each in roost.json("worktrees"))
    assert roost.ok("diff", "w").stdout == patch
    assert roost.ok("path", "mine").stdout == f"{roost.repo}\n"
    roost.ok("undo")
    for folder in (path, path.with_name("trashed"), own):
        assert git(folder, "rev-parse", "--git-common-dir") == f"{roost.repo}/.git"
    roost.ok("resume", "w")
    roost.ok("restore", "w", "c1")
    assert files_on_disk(path) == {"README.md": b"hello\n"}
    assert roost.json("run", "--", "true")["project"] == "app"


def test_a_sandbox_and_the_repositories_inside_follow_a_move(roost):
    with_children(roost)
    worktree(roost, "w", "--place", "sandbox", run="echo edited > api/new.txt")
    roost.ok("run", "--name", "w", "--detach", "--", "sleep", "600")
    move(roost)
    assert "Something runs in w" in roost.run("adopt").stderr
    roost.ok("stop", "2")
    roost.ok("adopt", roost.repo, "--name", "app")
    assert {each["path"] for each in roost.json("projects")} == {
        str(roost.repo / folder) for folder in ("", "api", "apps/web")
    }
    logs = roost.ok("run", "--name", "w", "--", "sh", "-c", "git log --format=%s; git -C api log --format=%s")
    assert logs.stdout == "Change files\nStart\nStart\n"
    assert "api/new.txt" in roost.ok("diff", "w", "--stat").stdout


def test_a_copy_is_not_a_move_and_only_a_clone_can_stand_in(roost):
    origin = add_origin(roost.repo, roost.scratch / "origin.git")
    path = worktree(roost, "w")
    shutil.copytree(roost.repo, copy := roost.scratch / "copy")
    assert roost.json("adopt", copy)["moved_from"] is None
    assert git(path, "rev-parse", "--git-common-dir") == f"{roost.repo}/.git"

    git(roost.scratch, "clone", "--quiet", origin, clone := roost.scratch / "clone")
    shutil.rmtree(roost.repo)
    roost.repo = clone
    assert "nor a clone of its origin" in roost.run("adopt", roost.user_home, "--name", "app").stderr
    assert roost.json("adopt", "--name", "app")["path"] == str(clone)
    assert "The repository of the worktree w is gone" in roost.run("diff", "w").stderr
    roost.ok("run", "--project", "app", "true", cwd="/")

    roost.ok("adopt", copy)  # it has the checkpoints
    assert "new.txt" in roost.ok("diff", "w").stdout
    assert roost.json("projects")[0]["path"] == str(clone)


def test_a_plain_folder_is_reconnected_by_its_name(roost):
    (plain := roost.scratch / "notes").mkdir()
    roost.ok("run", "pwd", cwd=plain)
    plain = plain.rename(roost.scratch / "elsewhere")
    assert "`roost adopt NEW_PATH --name notes`" in roost.run("resume", "1").stderr
    roost.ok("adopt", plain, "--name", "notes")
    assert roost.json("show", "1")["path"] == str(plain)


@pytest.mark.parametrize("how", ["host", "pruned", "sandbox"])
def test_every_command_names_the_way_back_for_a_deleted_worktree(roost, how):
    commit(roost.repo, {".gitignore": "installed\n"})
    with_checks(roost, '[setup]\nrun = "echo packages > installed"\n')
    commits = "git -c user.name=A -c user.email=a@example.com commit -qm Mine --allow-empty"
    flags = ("--place", "sandbox") if how == "sandbox" else ()
    path = worktree(roost, "w", *flags, run=f"{commits}; echo edited > new.txt")
    files = files_on_disk(path)
    assert "The folder of w is there" in roost.run("worktrees", "recover", "w").stderr
    shutil.rmtree(path)
    if how == "pruned":
        git(roost.repo, "worktree", "prune")
    for command in ("worktrees", "doctor", "resume w", "diff w", "shell w"):
        assert "`roost worktrees recover w`" in roost.run(*command.split()).transcript, command
    assert "+edited" in roost.ok("diff", "w").stdout

    assert "w is back from its checkpoint" in roost.ok("worktrees", "recover", "w").stdout
    assert files_on_disk(path) == files
    state = roost.ok("run", "--name", "w", "--", "sh", "-c", "git status -sb; git log -1 --format=%s")
    assert state.stdout == "## agent/w\n?? new.txt\nMine\n"


def test_what_was_staged_after_the_last_checkpoint_is_named_and_kept(roost):
    path = worktree(roost, "w")
    roost.client.stop_server()
    write(path, {"later.txt": "staged"})
    git(path, "add", "later.txt")
    shutil.rmtree(path)
    assert "What was staged of later.txt differs" in roost.ok("worktrees", "recover", "w").transcript
    git(path, "restore", "later.txt")
    assert (path / "later.txt").read_text() == "staged"


def test_a_worktree_that_was_removed_after_a_move_comes_back_to_its_repository(roost):
    path = worktree(roost, "w")
    move(roost)
    roost.ok("worktrees", "rm", "w", "--force")
    roost.ok("adopt")
    roost.ok("undo")
    assert git(path, "status", "--short", "--branch") == "## agent/w\n?? new.txt"


def test_members_come_back_with_their_parent_or_alone(roost):
    with_children(roost)
    path = worktree(roost, "w")
    write(path, {"api/new.py": "1"})
    patch, files = roost.ok("diff", "w").stdout, files_on_disk(path)
    for folder, name in ((path, "w"), (path / "api", "w/api")):
        shutil.rmtree(folder)
        roost.ok("worktrees", "recover", name)
        assert (roost.ok("diff", "w").stdout, files_on_disk(path)) == (patch, files)


def test_a_forgotten_project_is_in_no_list_until_it_is_adopted_again(roost):
    worktree(roost, "w")
    roost.task()
    assert roost.run("projects", "forget", "app").transcript == snapshot("""\
error: app still has worktrees: w.
hint: Remove each with `roost worktrees rm WT`.
[exit 1]\
""")
    roost.ok("worktrees", "rm", "w", "--force")

    def counts():
        lists = ("projects", "sessions --all", "task list --project app", "undo --list")
        return [len(roost.run(*each.split(), "--json").stdout) > 3 for each in lists]

    assert roost.ok("projects", "forget", "app").transcript == snapshot(
        "Forgot the project app. Adopting …/app brings it back.\n"
    )
    assert counts() == [False] * 4
    roost.ok("adopt")
    assert counts() == [True] * 4
    roost.ok("undo")
    assert "new.txt" in roost.ok("diff", "w").stdout
