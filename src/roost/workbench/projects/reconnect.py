"""Following a project to its new place, with the projects and worktrees that moved inside it.

What is on disk is mended first, and the rows change last. Until they do, the project still reads as moved,
and adopting it again repeats every step.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from roost.git import relocating
from roost.model.errors import Refusal
from roost.model.records import Checkout, Project, User, Worktree
from roost.model.remotes import is_url, without_credentials
from roost.store.queries import Queries
from roost.workbench.access import authorize, owns_the_machine, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch, watch_again
from roost.workbench.events import announce
from roost.workbench.projects.adopt import look_at
from roost.workbench.projects.moves import Move, find_move
from roost.workbench.worktrees.remove import trash_key
from roost.workbench.worktrees.workspace import workspace_of


async def reconnect_if_moved(bench: Workbench, actor: User, source: str, name: str | None) -> str | None:
    """Before `source` is adopted. Returns where it was."""
    if is_url(source) or not owns_the_machine(actor):
        return None
    if not (move := await find_move(bench, actor, *await look_at(actor, source), name)):
        return None
    authorize(actor, "manage", move.project)
    await _reconnect(bench, actor, move)
    return move.was


async def _reconnect(bench: Workbench, actor: User, move: Move) -> None:
    projects = [move.project] if move.stand_in else list(visible_projects(bench, actor).values())
    stranded = {} if move.stand_in else _stranded(bench, projects, move)
    for worktree in stranded:
        _require_nothing_fenced(bench, worktree)
    for worktree, checkouts in stranded.items():
        async with bench.lock(worktree.id):
            await _mend(bench, bench.read.worktrees.get(id=worktree.id), checkouts, move)
    moved = [checkout for checkouts in stranded.values() for checkout in checkouts]
    for git_dir in {each.git_dir for each in moved}:
        along = {new for e in moved if e.git_dir == git_dir and (new := move.of(e.path)) != e.path}
        await asyncio.to_thread(relocating.repair, move.of(git_dir), sorted(along))
    async with bench.store.write() as db:
        for worktree, checkouts in stranded.items():
            _store(db, worktree, checkouts, move)
        with_worktrees = {each.project_id for each in stranded}
        for project in projects:
            if (path := _store_project(db, project, move)) != project.path or project.id in with_worktrees:
                announce(db, bench.now(), actor, "project.moved", project, name=project.name, path=path)
    for worktree in stranded:
        bench.checkpoint_failures.pop(worktree.id, None)
        if worktree.state == "ready" and not bench.incarnation_of(worktree):
            bench.in_background(watch_again(bench, worktree.id))


def _stranded(bench: Workbench, projects: list[Project], move: Move) -> Mapping[Worktree, list[Checkout]]:
    """Removed ones too, for `undo` and for their history."""
    found = {}
    for worktree in (w for each in projects for w in bench.read.worktrees.find_all(project_id=each.id)):
        checkouts = bench.read.checkouts.of(worktree.id)
        if move.of(worktree.path) != worktree.path or any(_after(move, each) != each for each in checkouts):
            found[worktree] = checkouts
    return found


def _after(move: Move, checkout: Checkout) -> Checkout:
    users = checkout.user_checkout and move.of(checkout.user_checkout)
    return replace(
        checkout, path=move.of(checkout.path), git_dir=move.of(checkout.git_dir), user_checkout=users
    )


def _require_nothing_fenced(bench: Workbench, worktree: Worktree) -> None:
    """It sees the repository's objects at the old path, and would be told to look at the new one."""
    kind = bench.place_kind(worktree.place)
    if kind.on_this_machine and not kind.local and bench.read.processes.live(worktree_id=worktree.top_id):
        raise Refusal(
            f"Something runs in {worktree.name}, and can't follow the move inside its {worktree.place}.",
            hint="Stop its sessions, shells and Services, adopt the folder again, and resume them.",
        )


async def _mend(bench: Workbench, worktree: Worktree, checkouts: list[Checkout], move: Move) -> None:
    """A place on another machine has copies, which go on serving."""
    if not bench.place_kind(worktree.place).on_this_machine:
        return
    removals = bench.read.operations.find_all(kind="remove_worktree", state="done")
    removal = next((each for each in removals if worktree.id in (each.worktree_id, *each.members)), None)
    if worktree.state == "removed" and not removal:
        return
    workspace = workspace_of(bench, worktree)
    place, steward = workspace.place, workspace.steward
    await unwatch(workspace)
    for checkout in [] if worktree.borrowed else checkouts:
        old, new = checkout.git_dir, move.of(checkout.git_dir)
        await place.lend(new, [], checkout.id)
        if removal:
            await steward.follow_from_trash(place.trash_path(trash_key(removal, checkout.id)), old, new)
        else:
            await steward.follow_repository(move.of(checkout.path), old, new)


def _store(db: Queries, worktree: Worktree, checkouts: list[Checkout], move: Move) -> None:
    db.worktrees.change(worktree, path=move.of(worktree.path))
    for now in (_after(move, each) for each in checkouts):
        db.checkouts.change(now, path=now.path, git_dir=now.git_dir, user_checkout=now.user_checkout)


def _store_project(db: Queries, project: Project, move: Move) -> str:
    """Returns its path. It stays as it is if its new place has been made a project of its own."""
    path = move.of(project.path)
    if path != project.path and db.projects.find(path=path, forgotten=False):
        return project.path
    for each in db.repositories.of(project.id):
        users = each.user_checkout and move.of(each.user_checkout)
        db.repositories.change(each, git_dir=move.of(each.git_dir), user_checkout=users)
        if clone := move.stand_in:
            db.repositories.change(each, origin=clone.origin and without_credentials(clone.origin))
    return db.projects.change(project, path=path).path
