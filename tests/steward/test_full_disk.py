"""The disk is a small tmpfs that only the steward sees, so the tests reach it through `run`."""

import os
import sys

import pytest

from roost.model.checkouts import CarriedFile, CheckoutPlan
from roost.model.errors import DiskFull
from tests.steward.stewards import LIMITS, plan_for, restore, snapshot, state_of
from tests.support.repos import commit, git

FILL = "cat /dev/zero > filler 2>/dev/null || true"


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    return str(tmp_path / "disk")


@pytest.fixture
def steward(start_steward, disk):
    mount = 'mount -t tmpfs -o size=1m small "$0" && exec "$@"'
    return start_steward("unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk)


@pytest.fixture
def shell(steward, disk):
    async def run(command, *arguments):
        argv = ["sh", "-ec", command, "sh", *map(str, arguments)]
        status, output, errors = await steward.run(argv, folder=disk, environment=os.environ, timeout=30)
        assert status == 0, errors
        return output

    return run


@pytest.fixture
async def plan(shell, repo, disk):
    await shell('git clone --quiet --template= "$1" repo', repo)
    return CheckoutPlan(f"{disk}/fix", f"{disk}/repo/.git", "fix", git(repo, "rev-parse", "HEAD"), True)


async def test_a_checkout_that_does_not_fit_leaves_nothing(steward, shell, repo, disk):
    commit(repo, {"large": b"x" * 2**21})
    before = state_of(repo)
    with pytest.raises(DiskFull, match="is full"):
        await steward.create(plan_for(repo, f"{disk}/fix"), os.environ)
    assert state_of(repo) == before
    assert await shell("ls -A") == ""


async def test_creating_leaves_nothing_at_whichever_step_the_disk_fills(steward, shell, plan):
    state = "ls -A; git -C repo for-each-ref; git -C repo worktree list"
    await shell(FILL)
    before, refusals = await shell(state), 0
    while True:
        try:
            await steward.create(plan, os.environ)
            break
        except DiskFull:
            refusals += 1
        assert await shell(state) == before
        await shell("truncate -s -4096 filler")
    assert refusals > 3
    assert await shell("git -C fix status --short --branch") == "## fix\n"


async def test_every_other_effect_is_refused_and_works_once_there_is_room(steward, shell, plan, disk):
    await steward.create(plan, os.environ)
    target = await snapshot(steward, plan.path)
    await shell(f"echo work > fix/README.md; {FILL}")
    for effect in (
        snapshot(steward, plan.path),
        steward.save_for_restore(plan.path, target.commit, **LIMITS),
        steward.carry(plan.path, [CarriedFile("notes", b"text")]),
        steward.trash(plan.path, f"{disk}/trash", key="k", delete_branch="fix"),
    ):
        with pytest.raises(DiskFull, match=disk):
            await effect
    await steward.untrash(plan.path, f"{disk}/trash")
    assert await shell("rm filler; git -C fix status --short; cat fix/README.md") == " M README.md\nwork\n"
    await restore(steward, plan.path, target)
    assert await shell("cat fix/README.md") == "hello\n"


async def test_a_landing_leaves_the_users_files_alone_when_there_is_no_room_to_move_them(shell, repo, disk):
    old, new = git(repo, "rev-parse", "HEAD"), commit(repo, {"README.md": "longer\n" * 2000})
    await shell('git clone --quiet --template= "$1" repo; git -C repo reset --quiet --hard HEAD~', repo)
    await shell(f"{FILL}; truncate -s -8192 filler")
    land = "import sys; from roost.git.advancing import advance; advance(*sys.argv[1:], None)"
    said = await shell('! "$@" 2>&1', sys.executable, "-c", land, f"{disk}/repo/.git", "main", old, new)
    assert "is full" in said
    assert await shell("cat repo/README.md") == "hello\n"
