"""Proposals, and the notes on their plans."""

from collections.abc import Collection, Mapping

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, select

from roost.model.options import Options
from roost.model.proposals import Annotation, Archiving, Attempt, Proposal, ProposalStage, Round
from roost.model.transcript import Picture
from roost.store.columns import Json, identifier, key_link, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.sessions import sessions
from roost.store.tables.worktrees import worktrees

proposals = Table(
    "proposals",
    metadata,
    key_link("session_id", "sessions"),
    link("worktree_id", "worktrees", index=True),
    *map(required, ("name", "change", "request")),
    required("pictures", Json(tuple[Picture, ...])),
    required("quick_requests", Json(tuple[str, ...])),
    required("surroundings"),
    required("agents", Json(Mapping[ProposalStage, str])),
    required("own_agent"),
    required("own_options", Json(Options)),
    required("attempt", Json(Attempt)),
    Column("restatement", Text),
    required("rounds", Json(tuple[Round, ...])),
    Column("read", Integer),
    Column("counted", Integer),
    required("caught", Json(tuple[str, ...])),
    required("tasks", Json(Mapping[int, str])),
    Column("archiving", Json(Archiving)),
    required("is_archived", Boolean),
)

annotations = Table(
    "annotations",
    metadata,
    identifier(),
    link("session_id", "sessions", index=True),
    owner(),
    required("text"),
    required("created_at", Float),
    Column("file", Text),
    Column("line", Integer),
    Column("quote", Text),
    Column("round", Integer),
)


class Proposals(Rows[Proposal]):
    table, record = proposals, Proposal

    def of(self, project_ids: Collection[str], *, archived_too: bool) -> list[Proposal]:
        """Newest first."""
        query = select(proposals).join(sessions)
        query = query.where(sessions.c.project_id.in_(project_ids), ~sessions.c.deleted)
        query = query if archived_too else query.where(~sessions.c.archived)
        return self._all(query.order_by(sessions.c.number.desc()))

    def under_way(self, worktree_ids: Collection[str] | None = None) -> list[Proposal]:
        query = select(proposals).join(sessions).where(~proposals.c.is_archived, ~sessions.c.deleted)
        return self._all(
            query if worktree_ids is None else query.where(proposals.c.worktree_id.in_(worktree_ids))
        )

    def archived_in_worktrees(self, project_ids: Collection[str]) -> list[Proposal]:
        """Those whose worktrees, of roost's own, are still there."""
        query = select(proposals).join(worktrees).where(proposals.c.is_archived, ~worktrees.c.borrowed)
        return self._all(query.where(worktrees.c.project_id.in_(project_ids), worktrees.c.state == "ready"))


class Annotations(Rows[Annotation]):
    table, record = annotations, Annotation

    def of(self, session_id: str, **equal: int | None) -> list[Annotation]:
        """Oldest first."""
        query = select(annotations).filter_by(session_id=session_id, **equal)
        return self._all(query.order_by(annotations.c.created_at))
