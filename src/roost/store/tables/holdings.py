"""What tidying has to know: how much is kept, and what still counts on a checkpoint."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, func, select

from roost.model.proposals import Proposal
from roost.model.thinning import Mentioned
from roost.store.rows import Connected
from roost.store.tables.checkpoints import checkpoints
from roost.store.tables.landings import landings, trials
from roost.store.tables.operations import operations
from roost.store.tables.processes import processes
from roost.store.tables.proposals import proposals
from roost.store.tables.review import comments, looks
from roost.store.tables.sessions import sessions
from roost.store.tables.tasks import reports
from roost.store.tables.worktrees import checkouts, worktrees


class Holdings(Connected):
    def checkpoint_counts(self) -> dict[str, tuple[int, int]]:
        """By the id of each worktree that is ready: how many it has, and the number of the latest."""
        query = select(checkpoints.c.worktree_id, func.count(), func.max(checkpoints.c.number))
        query = query.join(worktrees).where(worktrees.c.state == "ready").group_by(checkpoints.c.worktree_id)
        return {key: (count, last) for key, count, last in self._connection.execute(query)}

    def checkpoint_numbers(self, worktree_id: str) -> set[int]:
        return set(self._connection.scalars(select(checkpoints.c.number).filter_by(worktree_id=worktree_id)))

    def remove_checkpoints(self, worktree_id: str, numbers: Collection[int]) -> None:
        query = checkpoints.delete().filter_by(worktree_id=worktree_id)
        self._connection.execute(query.where(checkpoints.c.number.in_(numbers)))

    def mentioned(self, worktree_id: str) -> Mentioned:
        """By all but turns, which are worked out and not stored.

        A viewed mark needs nothing: it is only compared with a file's id. A comparison names its base, and
        shows each contender's latest checkpoint, reports and checks.
        """
        numbers, objects = self._numbers(worktree_id), self._objects(worktree_id)
        return Mentioned(frozenset(filter(None, numbers)), frozenset(filter(None, objects)))

    def _numbers(self, worktree_id: str) -> Iterator[int | None]:
        ask = self._connection.execute
        of_reports = select(reports.c.checkpoint).join(sessions).where(sessions.c.worktree_id == worktree_id)
        of_looks = select(looks.c.checkpoint).filter_by(worktree_id=worktree_id)
        of_undo = select(*operations.c["before", "target", "after"]).filter_by(worktree_id=worktree_id)
        # An exit that finds nothing new takes no checkpoint of its own.
        by_then = checkpoints.c.worktree_id == worktree_id, checkpoints.c.created_at <= processes.c.ended_at
        last = select(func.max(checkpoints.c.number)).where(*by_then).correlate(processes).scalar_subquery()
        of_exits = (
            select(last)
            .select_from(processes)
            .where(processes.c.worktree_id == worktree_id, processes.c.session_id.is_not(None))
        )
        for each in (of_reports, of_looks, of_undo, of_exits):
            yield from (number for row in ask(each) for number in row)
        parent_id = select(worktrees.c.parent_id).filter_by(id=worktree_id).scalar_subquery()
        query = select(proposals).where(proposals.c.worktree_id == func.coalesce(parent_id, worktree_id))
        for proposal in (Proposal(**row) for row in ask(query).mappings()):
            yield proposal.attempt.baselines.get(worktree_id)
            if proposal.worktree_id == worktree_id:
                yield from (proposal.read, proposal.counted, *(each.checkpoint for each in proposal.rounds))
                yield proposal.archiving.checkpoint if proposal.archiving else None

    def _objects(self, worktree_id: str) -> Iterator[str | None]:
        ask = self._connection.execute
        for table in (trials, landings):
            for row in ask(select(*table.c["commit", "tree"]).filter_by(worktree_id=worktree_id)):
                yield from row
        anchors = ask(select(comments.c.anchor).filter_by(worktree_id=worktree_id)).scalars()
        yield from (anchor.commit for anchor in anchors if anchor)
        for chain in ask(select(checkouts.c.chain).where(checkouts.c.chain.is_not(None))).scalars():
            layers = (layer for foundation in chain.foundations for layer in foundation.layers)
            yield from (each for layer in layers for each in (layer.old, layer.new, layer.tree))

    def last_trials(self) -> dict[str, float]:
        """By the id of each worktree that is ready: when its checks last began."""
        query = select(trials.c.worktree_id, func.max(trials.c.created_at))
        query = query.join(worktrees, worktrees.c.id == trials.c.worktree_id)
        query = query.where(worktrees.c.state == "ready").group_by(trials.c.worktree_id)
        return {key: at for key, at in self._connection.execute(query)}  # noqa: C416 - a result has `keys`

    def kept_output(self) -> dict[str, int | None]:
        """By id, of the ended processes that may have some, in the order of their ends."""
        may_have_some = processes.c.ended_at.is_not(None), processes.c.kept_output.is_distinct_from(0)
        query = select(*processes.c["id", "kept_output"]).where(*may_have_some).order_by(processes.c.ended_at)
        return {key: size for key, size in self._connection.execute(query)}  # noqa: C416 - as above

    def note_output(self, sizes: Mapping[str, int]) -> None:
        query = processes.update().where(processes.c.id == bindparam("key"))
        rows = [{"key": key, "size": size} for key, size in sizes.items()]
        self._connection.execute(query.values(kept_output=bindparam("size")), rows)
