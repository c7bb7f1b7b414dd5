"""A worktree's change, or a stretch of it. Trees are compared in the project's repository."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from roost.git.entries import Entry
from roost.model.errors import Invalid, Refusal
from roost.model.records import Checkout, Checkpoint, User, Worktree
from roost.model.turns import Turn
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_point_now, fork_point_then
from roost.workbench.checkpoints.take import catch_up, find_checkpoint
from roost.workbench.repos.members import prefix_of, with_members
from roost.workbench.review.trees import Trees
from roost.workbench.review.turns import find_turn, own_work, turns_by_path, turns_of
from roost.workbench.worktrees.workspace import workspace_of


@dataclass(frozen=True)
class Span:
    """By default, from where the worktree left its base to its files at this moment."""

    since: str | None = None  # a checkpoint
    until: str | None = None
    turn: str | None = None  # a number, or "last"
    unseen: bool = False  # since the user last looked
    own: bool = False  # without what came from the base; a turn and what is unseen always are
    fresh: bool = True  # False: the latest checkpoint stands for the files, so reading causes no event

    def __post_init__(self) -> None:
        starts = {"--since": self.since, "--turn": self.turn, "--unseen": self.unseen}
        if len(given := [flag for flag, value in starts.items() if value]) > 1:
            raise Invalid(f"{' and '.join(given)} each say where to start.", hint="Give only one of them.")
        if self.turn and self.until:
            raise Invalid("A turn has an end of its own.", hint="Leave out --until.")


@dataclass(frozen=True)
class Comparison:
    checkout: Checkout
    trees: Trees
    before: Checkpoint | None  # None: the base
    after: Checkpoint
    base_moved: bool = False  # between the two


@dataclass(frozen=True)
class Listing:
    comparison: Comparison
    entries: Mapping[str, Entry]
    turns: Sequence[Turn]
    turns_by_path: Mapping[str, list[int]]
    viewed: Mapping[str, str]  # versions, by path


async def compare(bench: Workbench, actor: User, worktree: Worktree, span: Span) -> Comparison:
    authorize_in(bench, actor, "see", worktree.project_id)
    checkout = workspace_of(bench, worktree).checkout_in_reach()
    now = None if span.until else await catch_up(bench, actor, worktree, fresh=span.fresh)
    before = find_checkpoint(bench, worktree, span.since) if span.since else None
    after = now or find_checkpoint(bench, worktree, span.until or "")
    if span.turn:
        turn = find_turn(bench, worktree, span.turn)
        before, after = turn.before, turn.after
    elif span.unseen and (look := bench.read.looks.find(worktree_id=worktree.id, owner_id=actor.id)):
        before = bench.read.checkpoints.find(worktree_id=worktree.id, number=look.checkpoint)
    new = after.snapshots[checkout.id]
    if not before:
        old = await (fork_point_then(checkout, after) if span.until else fork_point_now(checkout, new))
        return Comparison(checkout, Trees(checkout.git_dir, old, new.tree), None, after)
    if span.since and not span.own:
        trees = Trees(checkout.git_dir, before.snapshots[checkout.id].tree, new.tree)
    else:
        trees = await own_work(checkout, before, after)
    base_moved = await fork_point_then(checkout, before) != await fork_point_then(checkout, after)
    return Comparison(checkout, trees, before, after, base_moved)


async def trees_by_folder(bench: Workbench, actor: User, worktree: Worktree) -> dict[str, Trees]:
    """Its whole change under "", and each member's under its folder, such as "api/"."""
    return {
        prefix_of(bench.read, each): (await compare(bench, actor, each, Span())).trees
        for each in with_members(bench.read, worktree)
    }


async def list_files(bench: Workbench, actor: User, worktree: Worktree, span: Span) -> Listing:
    authorize_in(bench, actor, "see", worktree.project_id)
    # The files are usually as the latest checkpoint has them, so git counts while the steward makes sure.
    likely = _as_last_checkpointed(bench, worktree) if span == Span() else None
    counting = bench.in_background(_count_ahead(likely)) if likely else None
    comparison = await compare(bench, actor, worktree, span)
    first, last = comparison.before.number if comparison.before else 0, comparison.after.number
    turns = [t for t in turns_of(bench, worktree) if first < t.after.number and t.before.number < last]
    by_path = await turns_by_path(comparison.checkout, turns)
    if counting and comparison.trees == likely:
        await counting
    entries = await comparison.trees.entries()
    return Listing(
        comparison, entries, turns, by_path, bench.read.viewed_marks.versions(worktree.id, actor.id)
    )


def _as_last_checkpointed(bench: Workbench, worktree: Worktree) -> Trees | None:
    if not (latest := bench.read.checkpoints.latest(worktree.id)):
        return None
    checkout = workspace_of(bench, worktree).only_checkout()
    old = latest.fork_points.get(checkout.id)
    return Trees(checkout.git_dir, old, latest.snapshots[checkout.id].tree) if old else None


async def _count_ahead(trees: Trees) -> None:
    with suppress(Refusal):  # it comes again if these trees are the ones to list
        await trees.entries()
