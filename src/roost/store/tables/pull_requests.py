"""The table of pull requests, and the questions about it."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, Table, Text, select

from roost.model.pull_requests import Job, PullRequest
from roost.store.columns import Json, identifier, link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.worktrees import worktrees

pull_requests = Table(
    "pull_requests",
    metadata,
    identifier(),
    link("worktree_id", "worktrees"),
    required("remote"),
    required("number", Integer),
    required("url"),
    required("title"),
    required("state"),
    required("draft", Boolean),
    required("head"),
    required("branch"),
    required("local_branch"),
    required("base"),
    required("created_at", Float),
    Column("fork", Text),
    required("jobs", Json(tuple[Job, ...])),
    required("review"),
    Column("review_key", Text),
    Column("reviewed_head", Text),
    Column("problem", Text),
    Column("changed_at", Float),
    Index("pull_requests_by_number", "worktree_id", "remote", "number", unique=True),
)


class PullRequests(Rows[PullRequest]):
    table, record = pull_requests, PullRequest

    def latest(self, worktree_id: str) -> PullRequest | None:
        """An open one wins over a newer one that is not."""
        return self._first_matching({"worktree_id": worktree_id}, order="state != 'open', rowid DESC")

    def open(self) -> list[PullRequest]:
        """Those of worktrees that are still there."""
        ready = select(worktrees.c.id).filter_by(state="ready")
        query = select(pull_requests).filter_by(state="open")
        return self._all(query.where(pull_requests.c.worktree_id.in_(ready)))
