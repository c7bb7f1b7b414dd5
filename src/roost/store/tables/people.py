"""Users and their organizations."""

from sqlalchemy import Boolean, Table, select

from roost.model.records import Organization, Project, User
from roost.store.columns import identifier, required
from roost.store.rows import Rows
from roost.store.tables import metadata

organizations = Table("organizations", metadata, identifier(), required("name"))

users = Table(
    "users",
    metadata,
    identifier(),
    required("name"),
    required("organization_id"),
    required("role"),
    required("removed", Boolean),
)


class Organizations(Rows[Organization]):
    table, record = organizations, Organization

    def id_of(self, project: Project) -> str:
        """The one that it is shared with, else its owner's."""
        owners = select(users.c.organization_id).filter_by(id=project.owner_id)
        return project.shared_with or self._connection.execute(owners).scalar_one()


class Users(Rows[User]):
    table, record = users, User

    def present(self) -> list[User]:
        """All who have not been removed, by name."""
        return self._all(select(users).filter_by(removed=False).order_by(users.c.name))
