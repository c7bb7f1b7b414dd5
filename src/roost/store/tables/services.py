"""Each worktree's Services. One that a file declares has a row once it has a port or has run."""

from sqlalchemy import Boolean, Column, Integer, Table, Text, literal_column, select

from roost.model.services import Definition, Failure, Service
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

services = Table(
    "services",
    metadata,
    key_link("worktree_id", "worktrees"),
    Column("name", Text, primary_key=True),
    required("definition", Json(Definition)),
    required("is_added", Boolean),
    Column("port", Integer, unique=True),
    required("state"),
    Column("process_id", Text),
    required("port_was_taken", Boolean),
    required("restarts", Integer),
    Column("failure", Json(Failure)),
)


class Services(Rows[Service]):
    table, record = services, Service

    def of(self, worktree_id: str) -> list[Service]:
        """Oldest first."""
        query = select(services).filter_by(worktree_id=worktree_id)
        return self._all(query.order_by(literal_column("rowid")))

    def that_have_run(self) -> list[Service]:
        return self._all(select(services).where(services.c.process_id.is_not(None)))

    def ports(self) -> set[int]:
        query = select(services.c.port).where(services.c.port.is_not(None))
        return set(self._connection.execute(query).scalars())

    def release_ports(self, worktree_id: str) -> None:
        self._connection.execute(services.update().filter_by(worktree_id=worktree_id).values(port=None))
