"""What can be undone lasts 30 days, by a clock that the test sets."""

import time

from roost.places.registry import PLACES
from roost.workbench.bench import Workbench
from roost.workbench.undo.expiry import expire
from tests.support.repos import git


async def test_the_trash_and_deleted_records_go_after_thirty_days(roost):
    roost.ok("run", "--name", "w", "touch", "unsaved.txt")
    roost.ok("delete", "1")
    roost.ok("worktrees", "rm", "w", "--force")

    async def left_after(days):
        roost.ok("server", "stop")
        bench = Workbench(roost.home, PLACES, clock=lambda: time.time() + days * 86_400)
        await expire(bench)
        await bench.close()
        kept = [*roost.scratch.glob("home/trash/*"), *roost.scratch.glob("home/records/*")]
        return (
            len(roost.json("undo", "--list")),
            len(kept),
            bool(git(roost.repo, "for-each-ref", "refs/roost")),
        )

    assert await left_after(29.9) == (2, 2, True)
    assert await left_after(30.1) == (0, 0, False)
