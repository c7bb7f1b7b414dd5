"""Each person's credentials, git author and dotfiles, and vaults that are shared."""

from alembic import op

revision = "0034"
down_revision = "0033"

_COLUMNS = {
    "credentials": "kind TEXT NOT NULL, name TEXT NOT NULL, stored TEXT NOT NULL, updated_at FLOAT NOT NULL,"
    " public TEXT NOT NULL, problem TEXT, PRIMARY KEY (owner_id, kind, name)",
    "masked_values": "number INTEGER NOT NULL, name TEXT NOT NULL, stored TEXT NOT NULL,"
    " PRIMARY KEY (number)",
    "git_authors": "author TEXT NOT NULL, PRIMARY KEY (owner_id)",
    "dotfiles": "path TEXT NOT NULL, content BLOB NOT NULL, executable BOOLEAN NOT NULL,"
    " PRIMARY KEY (owner_id, path)",
}


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        op.execute(
            f"CREATE TABLE {table} (owner_id TEXT NOT NULL, {columns},"
            " FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE)"
        )
    op.execute("ALTER TABLE vaults ADD COLUMN shared_with TEXT")
