"""An index that lists a worktree's sessions without reading them."""

from alembic import op

revision = "0037"
down_revision = "0036"


def upgrade() -> None:
    columns = "worktree_id, deleted, json_extract(status, '$.ended.how'), id"
    op.execute(f"CREATE INDEX sessions_in_worktrees ON sessions ({columns})")
