"""Processes: those of sessions, and the shells, services and checks beside them."""

from typing import Any

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, func, literal_column, select

from roost.model.activity import Ending
from roost.model.processes import Address
from roost.model.records import Process
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

processes = Table(
    "processes",
    metadata,
    identifier(),
    link("worktree_id", "worktrees", index=True),
    link("session_id", "sessions", optional=True, index=True),
    owner(),
    required("kind"),
    Column("harness", Text),
    required("program"),
    required("terminal", Boolean),
    required("address", Json(Address)),
    required("started_at", Float),
    Column("type_when_ready", Text),
    required("journal_offset", Integer),
    Column("pid", Integer),
    Column("holder_pid", Integer),
    Column("ended", Json(Ending)),
    Column("ended_at", Float, index=True),
    required("chat", Boolean),
    Column("stopped_for", Text),
    Column("incarnation", Integer),
    Column("kept_output", Integer),
)


class Processes(Rows[Process]):
    table, record = processes, Process
    when_gone = "The process has just gone: its launch failed, or its session was deleted."

    def of(self, session_id: str) -> list[Process]:
        """Oldest first, by row: the clock may have been set back between two of them."""
        return self._all(select(processes).filter_by(session_id=session_id).order_by(literal_column("rowid")))

    def live(self, **equal: Any) -> list[Process]:
        return self._matching({"ended_at": None, **equal}, order="started_at")

    def beside_the_agents(self, worktree_id: str) -> list[Process]:
        """Those that support a worktree's sessions, and are no session's own."""
        query = select(processes).filter_by(worktree_id=worktree_id)
        return self._all(query.where(processes.c.kind.in_(("shell", "service"))))

    def worktrees_left_since(self, moment: float) -> set[str]:
        """The ids of those in which one has ended."""
        query = select(processes.c.worktree_id).where(processes.c.ended_at >= moment)
        return set(self._connection.execute(query).scalars())

    def last_ending(self, worktree_id: str) -> float | None:
        query = select(func.max(processes.c.ended_at)).where(processes.c.worktree_id == worktree_id)
        return self._connection.execute(query).scalar()
