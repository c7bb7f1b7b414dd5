"""Each project's variables and secrets, and what each session received."""

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, select

from roost.model.variables import FormerSecret, Receipt, Received, Variable
from roost.store.columns import Json, key_link, link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

variables = Table(
    "variables",
    metadata,
    key_link("project_id", "projects"),
    Column("name", Text, primary_key=True),
    required("is_secret", Boolean),
    required("stored"),
    required("updated_at", Float),
)

former_secrets = Table(
    "former_secrets",
    metadata,
    Column("number", Integer, primary_key=True),
    link("project_id", "projects"),
    required("name"),
    required("stored"),
)

receipts = Table(
    "receipts", metadata, key_link("session_id", "sessions"), required("received", Json(Received))
)


class Variables(Rows[Variable]):
    table, record = variables, Variable

    def of(self, project_id: str) -> list[Variable]:
        return self._all(select(variables).filter_by(project_id=project_id).order_by(variables.c.name))

    def secrets(self) -> list[Variable]:
        """Of every project."""
        return self._all(select(variables).filter_by(is_secret=True))


class FormerSecrets(Rows[FormerSecret]):
    table, record = former_secrets, FormerSecret

    def all(self, **equal: str) -> list[FormerSecret]:
        return self._all(select(former_secrets).filter_by(**equal).order_by(former_secrets.c.number))


class Receipts(Rows[Receipt]):
    table, record = receipts, Receipt

    def put(self, receipt: Receipt) -> None:
        self.remove(receipt)
        self.add(receipt)
