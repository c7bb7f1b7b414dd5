"""Which origin shows which preview, and who may see it."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Table, Text

from roost.model.previews import Pass, Preview
from roost.store.columns import link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

previews = Table(
    "previews",
    metadata,
    Column("origin", Text, primary_key=True),
    required("address"),
    link("worktree_id", "worktrees"),
    Column("service", Text),
    required("opened_at", Float),
)

passes = Table(
    "passes",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("origin", Text, ForeignKey("previews.origin", ondelete="CASCADE"), nullable=False),
    owner(),
    link("device_id", "devices", optional=True),
    required("is_ticket", Boolean),
    required("expires_at", Float),
)


class Previews(Rows[Preview]):
    table, record = previews, Preview


class Passes(Rows[Pass]):
    table, record = passes, Pass

    def forget_before(self, moment: float) -> None:
        self._connection.execute(passes.delete().where(passes.c.expires_at < moment))
