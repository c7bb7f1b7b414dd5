"""Having a spare worktree set up for each project that asks for one."""

import asyncio
from collections.abc import Mapping

from roost.model.errors import Refusal
from roost.model.records import Project, User, Worktree, new_id
from roost.model.workspace_settings import PLACE, SPARE
from roost.workbench.access import is_a_team
from roost.workbench.bench import Workbench, log
from roost.workbench.processes.environment import environment_of
from roost.workbench.setup.ready import set_up
from roost.workbench.worktrees.base import find_base
from roost.workbench.worktrees.create import checkout_for, plan_from, take_back_worktree
from roost.workbench.worktrees.origin import find_origin
from roost.workbench.worktrees.spare import discard_spare, lock_of, spare_of


def tend_spares(bench: Workbench) -> None:
    for project in bench.read.projects.all():
        tend_spare(bench, project)


def tend_spare(
    bench: Workbench, project: Project, environment: Mapping[str, str] | None = None, *, anew: bool = False
) -> None:
    """Make it or discard it, as the setting says. One that can't be made is tried again after a launch.

    `anew` is for a set-up that may have changed. Otherwise one that is there is left free for a launch.
    """

    async def tend() -> None:
        async with lock_of(bench, project.id):
            spare = spare_of(bench, project.id)
            try:
                if spare and not _is_of_use(bench, project, spare):
                    await discard_spare(bench, spare)
                    spare = None
                if _is_wanted(bench, project):
                    owner = bench.read.users.get(id=project.owner_id)
                    own = await environment_of(bench, owner.id, environment)
                    spare = spare or await _lay_out(bench, owner, project, own)
                    await set_up(bench, owner, spare, own, [], "never")  # the launch repeats one that fails
            except Refusal as refusal:
                log.warning("No spare worktree for %s: %s", project.name, refusal.message)

    if there := spare_of(bench, project.id):
        needs_tending = anew or not _is_of_use(bench, project, there)
    else:
        needs_tending = _is_wanted(bench, project)
    if needs_tending:
        bench.in_background(tend())


async def _lay_out(
    bench: Workbench, owner: User, project: Project, environment: Mapping[str, str]
) -> Worktree:
    origin = await find_origin(bench, owner, project.name, None, [])
    base = await asyncio.to_thread(find_base, origin, None)
    key, place = new_id(), bench.settings.usable(project.name)[PLACE]
    path = bench.place_kind(place).worktree_path(project.name, key, key)
    spare = Worktree(key, project.id, owner.id, f"spare-{key}", place, path, False, "creating", bench.now())
    async with bench.store.write() as db:
        db.worktrees.add(spare)
        checkout = db.checkouts.add(checkout_for(origin, spare, None, base, base.commit, made_branch=False))
    try:
        plan = await plan_from(bench, origin, spare, checkout)
        await bench.place_for(spare).steward.lay_out_spare(plan, environment)
        async with bench.store.write() as db:
            return db.worktrees.change(spare, state="spare")
    except Refusal:
        await take_back_worktree(bench, spare)
        raise


def _is_of_use(bench: Workbench, project: Project, spare: Worktree) -> bool:
    """Not once another clone stands in for the one that it was made from."""
    git_dir = bench.read.checkouts.of(spare.id)[0].git_dir
    is_of_it = bench.read.repositories.find(project_id=project.id, git_dir=git_dir) is not None
    return is_of_it and _is_wanted(bench, project)


def _is_wanted(bench: Workbench, project: Project) -> bool:
    settings = bench.settings.usable(project.name)
    if not settings[SPARE] or is_a_team(bench) or not bench.read.repositories.of(project.id):
        return False
    try:
        return bench.place_kind(settings[PLACE]).local and not project.forgotten
    except Refusal:  # the launch says what is wrong with that setting
        return False
