"""Opening a worktree's next workspace, when something needs its files."""

import asyncio
import time
from collections.abc import Mapping

from roost.model.errors import Guarded, Unreachable
from roost.model.incarnation_settings import LOOK, OPENING
from roost.model.records import User, Worktree
from roost.model.steps import LaunchStep
from roost.model.workspaces import Condition, Incarnation, NoWorkspace
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench
from roost.workbench.incarnations.changes import let_go, look, move, tell, worded
from roost.workbench.incarnations.filling import fill
from roost.workbench.incarnations.standing import lock_of, tenancy_of
from roost.workbench.references import still_there
from roost.workbench.repos.members import top_of, with_members
from roost.workbench.steps import report, taking_step

_LONGEST_PAUSE = 0.5  # seconds between looks at one that somebody waits for


async def require_open(
    bench: Workbench, worktree: Worktree, callers: Mapping[str, str] | None = None
) -> None:
    """Where files last, it always is. The caller may hold any other lock."""
    if not bench.incarnation_of(worktree):
        return
    top = top_of(bench.read, worktree)
    async with lock_of(bench, top.id):
        last = await _as_it_is_now(bench, top)
        if last.state == "unreachable":
            raise Unreachable(
                f"Nothing can be done in {top.name}. {last.reason}",
                hint="Wait for it to come back, or go on from its latest checkpoint "
                "with `roost resume ID --force`.",
            )
        if last.state == "due":
            await _open(bench, still_there(bench.read.worktrees.find(id=top.id)), last, callers or {})
        bench.workspaces_needed_at[top.id] = bench.now()


async def give_up_if_unreachable(
    bench: Workbench, actor: User, worktree: Worktree, *, force: bool, command: str
) -> None:
    """Only with `force`, since its agents may be at work. `command` is what the user has asked for."""
    if not bench.incarnation_of(worktree):
        return
    top = top_of(bench.read, worktree)
    async with lock_of(bench, top.id):
        if (last := await _as_it_is_now(bench, top)).state != "unreachable":
            return
        if not force:
            raise Guarded(
                f"Agents may still be at work in {top.name}. {last.reason}",
                hint=f"Wait for it to come back, or run `{command} --force`. "
                "What it has done since its latest checkpoint is then kept aside, if it ever answers.",
            )
        async with bench.store.write() as db:
            tell(bench, db, actor, "workspace.abandoned", last, last.reason)
            let_go(bench, db, last, "abandoned", f"{last.reason} {actor.name} has given up on it.")


async def _as_it_is_now(bench: Workbench, top: Worktree) -> Incarnation:
    if not (last := bench.incarnation_of(top)):
        raise NoWorkspace(f"The worktree {top.name} has just been removed.", hint="Choose another.")
    if last.state == "opening":  # whoever opened it would have the lock
        async with bench.store.write() as db:
            return let_go(bench, db, last)
    return last if last.state == "due" else await look(bench, last)


async def _open(bench: Workbench, top: Worktree, due: Incarnation, callers: Mapping[str, str]) -> None:
    """If it fails or is cut off, it stays `opening`, and is then closed: nobody has worked in it."""
    async with bench.store.write() as db:
        move(bench, db, due, "opening")
    bench.incarnations_stirred.set()
    with taking_step("Workspace", top.place) as step:
        await tenancy_of(bench, due).open()
        await _until_up(bench, top, due, step)
        step.detail = top.place
        await fill(bench, due, callers_of(bench, top.owner_id, callers))
    async with bench.store.write() as db:
        move(bench, db, due, "open")
        for each in (*with_members(db, top), *db.worktrees.members([top.id], "removed")):
            if (run := db.setups.find(worktree_id=each.id)) and run.state != "running":
                db.setups.remove(run)  # what it made is gone
        tell(bench, db, "roost", "workspace.opened", due)


async def _until_up(bench: Workbench, top: Worktree, opening: Incarnation, step: LaunchStep) -> None:
    settings, tenancy = bench.settings_in_background(top.project_id), tenancy_of(bench, opening)
    deadline = time.monotonic() + settings[OPENING]
    while (condition := await tenancy.condition()).state != "up":
        if condition.is_hopeless or condition.is_over:
            raise _no_workspace("Its workspace can't start.", condition)
        if time.monotonic() >= deadline:
            raise _no_workspace(f"Its workspace did not start within {settings[OPENING]:g} s.", condition)
        if (detail := worded("", condition) or top.place) != step.detail:
            step.detail = detail
            report(step)
        await asyncio.sleep(min(settings[LOOK], _LONGEST_PAUSE))


def _no_workspace(what: str, condition: Condition) -> NoWorkspace:
    return NoWorkspace(worded(what, condition), hint="See to that, then try again. No work is lost.")
