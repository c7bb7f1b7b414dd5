"""A project's finished changes, in the order in which they are best landed."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from roost.git import pushing
from roost.model.access import steers
from roost.model.chain_settings import LAND
from roost.model.conflicts import Conflict
from roost.model.digest import HandBack
from roost.model.errors import Refusal
from roost.model.landing_order import Candidate, landing_order
from roost.model.records import Project, User, Worktree
from roost.model.settings import LAND_LOCALLY
from roost.model.tasks import PRIORITIES, Task
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.board.sizes import is_unchanged
from roost.workbench.chains.standing import chain_of, stands_on
from roost.workbench.checks.standing import tree_of
from roost.workbench.conflicts.standing import forecast_of, standing_in
from roost.workbench.repos.members import with_members
from roost.workbench.worktrees.find import full_name, has_name, list_worktrees


@dataclass(frozen=True)
class Change:
    worktree: Worktree
    name: str  # that means it in any folder
    hand_backs: Sequence[HandBack]  # oldest first
    stands_on: Sequence[Worktree]  # the unlanded changes under it in a chain


@dataclass(frozen=True)
class Lineup:
    """Each change has its reason."""

    project: Project
    places: list[tuple[Change, str]]
    held: list[tuple[Change, str]]
    has_remote: bool
    is_local: bool  # they would be merged here, and get no pull requests

    @property
    def at_once(self) -> list[Change]:
        """Pull requests aren't stacked, so one in a chain has to wait for its predecessors' to be merged."""
        return [change for change, _ in self.places if self.is_local or not change.stands_on]


@dataclass(frozen=True)
class _Field:
    """The names of all the changes, by ids."""

    by_worktree: Mapping[str, str]
    by_task: Mapping[str, str]
    landed_tasks: Collection[str]


def line_up(
    bench: Workbench, actor: User, project: Project, hand_backs: Sequence[HandBack], *, has_remote: bool
) -> Lineup:
    changes = sorted(_changes(bench, actor, hand_backs), key=_urgency)
    by_name = {each.name: each for each in changes}
    field = _Field(
        {each.worktree.id: each.name for each in changes},
        {work.task.id: each.name for each in changes for work in each.hand_backs if work.task},
        {work.task.id for work in hand_backs if work.task and work.landed},
    )
    order = landing_order([_candidate(bench, each, field) for each in changes])
    settings = bench.settings_in_background(project.id)
    return Lineup(
        project,
        [(by_name[name], reason) for name, reason in order.places.items()],
        [(by_name[name], reason) for name, reason in order.held.items()],
        has_remote,
        is_local=not has_remote or settings[LAND_LOCALLY] or settings[LAND] == "local",
    )


async def has_a_remote(bench: Workbench, project: Project) -> bool:
    """That could get its pull requests."""
    with suppress(Refusal):  # a landing will say what is wrong with the repository
        for repository in bench.read.repositories.of(project.id)[:1]:
            return bool(await asyncio.to_thread(pushing.remotes_for, repository.git_dir, None, None))
    return False


def _changes(bench: Workbench, actor: User, hand_backs: Sequence[HandBack]) -> Iterator[Change]:
    by_worktree: dict[str, list[HandBack]] = {}
    for work in hand_backs:
        is_accepted = work.session.stage == "done" and (not work.task or work.task.status == "done")
        if (work.waits or is_accepted) and work.size and not work.landed and not work.session.course.reviews:
            by_worktree.setdefault(work.session.worktree_id, []).append(work)
    every = list_worktrees(bench, actor) if by_worktree else []
    for worktree in every:
        is_theirs_to_land = worktree.id in by_worktree and not worktree.borrowed and steers(actor, worktree)
        if is_theirs_to_land and not _was_merged_by_hand(bench, worktree):
            is_ambiguous = sum(has_name(each, worktree.name) for each in every) > 1
            name = full_name(bench, worktree) if is_ambiguous else worktree.name
            under = [each for each in stands_on(bench, worktree.id) if not is_unchanged(bench, each.id)]
            yield Change(worktree, name, by_worktree[worktree.id], under)


def _was_merged_by_hand(bench: Workbench, worktree: Worktree) -> bool:
    repos = with_members(bench.read, worktree)
    return all(each.id in forecast_of(bench, each.project_id).taken_in for each in repos)


def _urgency(change: Change) -> tuple[int, float]:
    priorities = (work.task.details.priority if work.task else "none" for work in change.hand_backs)
    return min(map(PRIORITIES.index, priorities)), change.hand_backs[-1].at


def _candidate(bench: Workbench, change: Change, field: _Field) -> Candidate:
    repos, by_task = with_members(bench.read, change.worktree), field.by_task
    earlier = _unlanded_predecessors(bench, change, field)
    conflicts: dict[str, tuple[str, ...]] = {}
    with_its_base = []
    for conflict, other in _conflicts(bench, repos):
        if not other:
            with_its_base.append(conflict)
        elif name := field.by_worktree.get(other.top_id):
            conflicts[name] = (*conflicts.get(name, ()), *conflict.files)
    after = {by_task.get(each.id) for each in earlier}
    after |= {field.by_worktree.get(each.id) for each in change.stands_on}
    missing = [each.key for each in earlier if each.id not in by_task] or [
        each.name for each in change.stands_on if each.id not in field.by_worktree
    ]
    return Candidate(
        change.name,
        frozenset(filter(None, after)) - {change.name},
        conflicts,
        next(_obstacles(bench, change, missing, with_its_base), None),
        tuple(_doubts(bench, change, repos)),
    )


def _unlanded_predecessors(bench: Workbench, change: Change, field: _Field) -> list[Task]:
    """One that has nothing to land stands for its own predecessors."""
    found: list[Task] = []
    unvisited = [work.task for work in change.hand_backs if work.task]
    seen = {each.id for each in unvisited}
    while unvisited:
        for task in bench.read.tasks.predecessors(unvisited.pop().id):
            if task.id not in seen:
                seen.add(task.id)
                is_over = task.is_settled or task.frees_dependants or task.id in field.landed_tasks
                (unvisited if is_over and task.id not in field.by_task else found).append(task)
    return found


def _conflicts(bench: Workbench, repos: Sequence[Worktree]) -> Iterator[tuple[Conflict, Worktree | None]]:
    """Each with the other worktree, if it is not with a base."""
    for repo in repos:
        for standing in standing_in(bench, repo.project_id):
            if repo.id in standing.conflict.parties:
                yield standing.conflict, next((w for w in standing.worktrees if w.id != repo.id), None)


def _obstacles(
    bench: Workbench, change: Change, missing: Sequence[str], with_its_base: Sequence[Conflict]
) -> Iterator[str]:
    read, key = bench.read, change.worktree.id
    if read.landings.under_way(worktree_id=key):
        yield "It is being landed."
    if any(each.is_in_a_run and not each.course.reviews for each in read.sessions.of(key)):
        yield "An agent is at work in it."
    latest = change.hand_backs[-1]
    yield from filter(None, (work.obstacle for work in change.hand_backs if work.waits or work is latest))
    if (chain := chain_of(bench, key)) and chain.snag:
        yield chain.snag.message
    if missing:
        yield f"It depends on {listed(missing, 3)}, which can't land yet."
    for conflict in with_its_base:
        yield (
            f"It conflicts with {conflict.base} in {listed(conflict.files, 3)}. "
            f"Run `roost update {change.name}`."
        )
    pull = read.pull_requests.latest(key)
    if pull and pull.state == "open" and read.landings.of(1, url=pull.url, tree=tree_of(bench, key)):
        yield f"Its pull request #{pull.number} waits to be merged."


def _doubts(bench: Workbench, change: Change, repos: Sequence[Worktree]) -> Iterator[str]:
    if doubt := change.hand_backs[-1].doubt:
        yield doubt
    if any(each.id in forecast_of(bench, each.project_id).unknown for each in repos):
        yield "roost can't forecast its conflicts."
    if any(each.state == "set_aside" for each in bench.read.landings.of(1, worktree_id=change.worktree.id)):
        yield "Its last landing was set aside."
