"""Each person's credentials, git author and dotfiles, and vaults that are shared."""

from alembic import op

revision = "0033"
down_revision = "0032"

_OWNER = "owner_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE"


def upgrade() -> None:
    op.execute(
        f"CREATE TABLE credentials ({_OWNER}, kind TEXT NOT NULL, name TEXT NOT NULL, stored TEXT NOT NULL,"
        " updated_at FLOAT NOT NULL, public TEXT NOT NULL, problem TEXT, PRIMARY KEY (owner_id, kind, name))"
    )
    op.execute(
        f"CREATE TABLE masked_values (number INTEGER NOT NULL PRIMARY KEY, {_OWNER}, name TEXT NOT NULL,"
        " stored TEXT NOT NULL)"
    )
    op.execute(f"CREATE TABLE git_authors ({_OWNER}, author TEXT NOT NULL, PRIMARY KEY (owner_id))")
    op.execute(
        f"CREATE TABLE dotfiles ({_OWNER}, path TEXT NOT NULL, content BLOB NOT NULL,"
        " executable BOOLEAN NOT NULL, PRIMARY KEY (owner_id, path))"
    )
    op.execute("ALTER TABLE vaults ADD COLUMN shared_with TEXT")
