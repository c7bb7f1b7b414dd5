"""Indexes that keep what is over from slowing what is not."""

from alembic import op

revision = "0035"
down_revision = "0034"

_INDEXES = (
    """sessions_unsettled ON sessions (project_id) WHERE archived = 0 AND (
        coalesce(json_extract(status, '$.ended.how'), 'live') NOT IN ('exited', 'stopped')
        OR stage = 'finished' OR proposal IS NOT NULL OR (outside = 1 AND stage = 'open')
        OR json_extract(course, '$.queued') = 1 OR json_extract(course, '$.left_early') = 1
        OR json_extract(course, '$.halt') IS NOT NULL OR json_extract(course, '$.trouble') IS NOT NULL
    )""",
    "sessions_at_hand ON sessions (updated_at, worktree_id) WHERE archived = 0",
    "worktrees_by_state ON worktrees (state, project_id)",
    "setups_by_state ON setups (state)",
    """events_of_conflicts ON events (type)
        WHERE type IN ('conflict.found', 'conflict.changed', 'conflict.cleared')""",
)


def upgrade() -> None:
    for index in _INDEXES:
        op.execute(f"CREATE INDEX {index}")
