"""What each person has connected or uploaded."""

from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Table, Text, select

from roost.model.accounts import Credential, CredentialKind, GitAuthor, MaskedValue
from roost.model.dotfiles import Dotfile
from roost.store.columns import key_link, link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

credentials = Table(
    "credentials",
    metadata,
    key_link("owner_id", "users"),
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    required("stored"),
    required("updated_at", Float),
    required("public"),
    Column("problem", Text),
)

masked_values = Table(
    "masked_values",
    metadata,
    Column("number", Integer, primary_key=True),
    link("owner_id", "users"),
    required("name"),
    required("stored"),
)

git_authors = Table("git_authors", metadata, key_link("owner_id", "users"), required("author"))

dotfiles = Table(
    "dotfiles",
    metadata,
    key_link("owner_id", "users"),
    Column("path", Text, primary_key=True),
    required("content", LargeBinary),
    required("executable", Boolean),
)


class Credentials(Rows[Credential]):
    table, record = credentials, Credential

    def of(self, owner_id: str, *kinds: CredentialKind) -> list[Credential]:
        theirs = select(credentials).filter_by(owner_id=owner_id).where(credentials.c.kind.in_(kinds))
        return self._all(theirs.order_by(credentials.c.name))


class MaskedValues(Rows[MaskedValue]):
    table, record = masked_values, MaskedValue

    def all(self) -> list[MaskedValue]:
        return self._all(select(masked_values).order_by(masked_values.c.number))


class GitAuthors(Rows[GitAuthor]):
    table, record = git_authors, GitAuthor


class Dotfiles(Rows[Dotfile]):
    table, record = dotfiles, Dotfile

    def of(self, owner_id: str) -> list[Dotfile]:
        return self._all(select(dotfiles).filter_by(owner_id=owner_id).order_by(dotfiles.c.path))
