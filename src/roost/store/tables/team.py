"""Invitations into organizations, organizations' settings, and the audit log."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Float, Integer, Table, Text, select

from roost.model.people import Admission, AuditEntry
from roost.model.setting_types import Value
from roost.store.columns import Json, identifier, key_link, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

admissions = Table(
    "admissions",
    metadata,
    identifier(),
    link("organization_id", "organizations"),
    required("role"),
    required("note"),
    required("digest"),
    owner(),
    link("device_id", "devices", optional=True),
    link("user_id", "users", optional=True),
    required("created_at", Float),
    required("expires_at", Float),
)

organization_settings = Table(
    "organization_settings",
    metadata,
    key_link("organization_id", "organizations"),
    Column("key", Text, primary_key=True),
    required("value", Json(Value)),
)

# No foreign keys: an entry outlasts whatever it tells of.
audit_entries = Table(
    "audit_entries",
    metadata,
    Column("number", Integer, primary_key=True),
    required("at", Float),
    required("actor_id"),
    required("action"),
    required("text"),
    Column("organization_id", Text, index=True),
    Column("project_id", Text),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class OrganizationSetting:
    organization_id: str
    key: str
    value: Value


class Admissions(Rows[Admission]):
    table, record = admissions, Admission

    def open_at(self, moment: float, **equal: Any) -> list[Admission]:
        query = select(admissions).filter_by(**equal).where(admissions.c.expires_at > moment)
        return self._all(query.order_by(admissions.c.created_at))

    def forget_before(self, moment: float) -> None:
        self._connection.execute(admissions.delete().where(admissions.c.expires_at < moment))


class OrganizationSettings(Rows[OrganizationSetting]):
    table, record = organization_settings, OrganizationSetting

    def all(self) -> list[OrganizationSetting]:
        return self._all(select(organization_settings))

    def put(self, organization_id: str, key: str, value: Value | None) -> None:
        """None removes it."""
        self.remove_all(organization_id=organization_id, key=key)
        if value is not None:
            self.add(OrganizationSetting(organization_id, key, value))


class AuditEntries(Rows[AuditEntry]):
    table, record = audit_entries, AuditEntry

    def before(self, number: int | None, limit: int, **equal: Any) -> list[AuditEntry]:
        """Newest first."""
        query = select(audit_entries).filter_by(**equal)
        if number is not None:
            query = query.where(audit_entries.c.number < number)
        return self._all(query.order_by(audit_entries.c.number.desc()).limit(limit))
