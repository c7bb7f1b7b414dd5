"""What can be undone lasts 30 days, by a clock that the test sets."""

import time

import pytest

from roost.places.registry import PLACES
from roost.workbench.bench import Workbench
from roost.workbench.undo.expiry import expire
from tests.support.proposals import at_rest, move, proposed, with_planner, with_spec
from tests.support.repos import git
from tests.support.shop import with_children


async def expire_after(roost, days):
    roost.ok("server", "stop")
    bench = Workbench(roost.home, PLACES, clock=lambda: time.time() + days * 86_400)
    await expire(bench)
    await bench.close()


async def test_the_trash_and_deleted_records_go_after_thirty_days(roost):
    roost.ok("run", "--name", "w", "touch", "unsaved.txt")
    roost.ok("delete", "1")
    roost.ok("worktrees", "rm", "w", "--force")

    async def left_after(days):
        await expire_after(roost, days)
        kept = [*roost.scratch.glob("home/trash/*"), *roost.scratch.glob("home/records/*")]
        return (
            len(roost.json("undo", "--list")),
            len(kept),
            bool(git(roost.repo, "for-each-ref", "refs/roost")),
        )

    assert await left_after(29.9) == (2, 2, True)
    assert await left_after(30.1) == (0, 0, False)


@pytest.mark.full
async def test_what_has_begun_to_go_cannot_be_undone_and_goes_in_the_end(roost):
    roost.ok("run", "--name", "w", "touch", "unsaved.txt")
    roost.ok("worktrees", "rm", "w", "--force")
    refs = git(roost.repo, "for-each-ref", "--format=%(refname)", "refs/roost/checkpoints").split()
    (lock := roost.repo / f".git/{refs[0]}.lock").touch()
    await expire_after(roost, 30.1)
    assert (roost.json("undo", "--list"), bool(git(roost.repo, "for-each-ref", "refs/roost"))) == ([], True)
    lock.unlink()
    await expire_after(roost, 0)
    assert not git(roost.repo, "for-each-ref", "refs/roost")


@pytest.mark.full
async def test_an_archived_proposal_stays_and_the_members_of_a_removed_worktree_go(roost):
    api, _ = with_children(roost)
    move(roost, proposed(roost, "execution_complete"), "archive")
    roost.ok("worktrees", "rm", "dark-mode", "--force")
    assert git(api, "for-each-ref", "refs/roost")
    await expire_after(roost, 30.1)
    assert (roost.json("undo", "--list"), list(roost.scratch.glob("home/trash/*"))) == ([], [])
    assert not git(api, "for-each-ref", "refs/roost")
    git(roost.repo, "gc", "--prune=now")
    assert "[Archived]" in roost.ok("proposal", "show", 1).stdout
    assert "Carry out the plan" in roost.ok("transcript", 1).stdout


@pytest.mark.full
async def test_a_proposal_is_archived_in_a_sandbox_of_which_nothing_stays(roost):
    roost.configure(f'sandbox.read = "{roost.scratch}/planner.txt"')
    with_spec(roost)
    with_planner(roost)
    roost.ok("idea", "Too bright", "--name", "Dark mode", "--place", "sandbox", "--detach")
    proposal = at_rest(roost, roost.json("show", 1))
    for name in ("plan", "execute", "archive"):
        proposal = move(roost, proposal, name)
    assert (proposal["stage"], roost.client.worktree("dark-mode")["place"]) == ("archived", "sandbox")
    roost.ok("worktrees", "rm", "dark-mode", "--force")
    await expire_after(roost, 30.1)
    assert "[Archived]" in roost.ok("proposal", "show", 1).stdout
    assert (list(roost.scratch.glob("home/sandboxes/*")), git(roost.repo, "for-each-ref", "refs/roost")) == (
        [],
        "",
    )
