"""Questions about users and their organizations."""

from sqlalchemy import select

from roost.model.records import Organization, User
from roost.store.rows import Rows
from roost.store.tables import organizations, users


class Organizations(Rows[Organization]):
    table, record = organizations, Organization


class Users(Rows[User]):
    table, record = users, User

    def present(self) -> list[User]:
        """All who have not been removed, by name."""
        return self._all(select(users).filter_by(removed=False).order_by(users.c.name))
