"""Chats, transcripts and their index, and Agents."""

from alembic import op

revision = "0003"
down_revision = "0002"

SCHEMA = """
ALTER TABLE sessions ADD COLUMN chat BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN agent TEXT;
ALTER TABLE processes ADD COLUMN chat BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE processes ADD COLUMN stopped_for TEXT;
ALTER TABLE messages ADD COLUMN pictures TEXT NOT NULL DEFAULT '[]';

CREATE TABLE passages (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    "key" TEXT NOT NULL,
    revision INTEGER NOT NULL,
    at FLOAT NOT NULL,
    kind TEXT NOT NULL,
    is_open BOOLEAN NOT NULL,
    harness TEXT,
    part TEXT NOT NULL,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX passages_by_key ON passages (session_id, "key");
CREATE INDEX passages_by_revision ON passages (session_id, revision);
CREATE INDEX passages_in_order ON passages (session_id, at);
CREATE INDEX passages_by_kind ON passages (session_id, kind, at);
CREATE INDEX passages_still_open ON passages (session_id, is_open);

CREATE VIRTUAL TABLE passage_words USING fts5 (text, tokenize = trigram);

CREATE TABLE profiles (
    owner_id TEXT NOT NULL,
    name TEXT NOT NULL,
    harness TEXT NOT NULL,
    options TEXT NOT NULL,
    variables TEXT NOT NULL,
    avatar TEXT NOT NULL,
    enabled BOOLEAN NOT NULL,
    is_default BOOLEAN NOT NULL,
    PRIMARY KEY (owner_id, name),
    FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
)
"""

TRIGGER = """
CREATE TRIGGER passage_removed AFTER DELETE ON passages
BEGIN DELETE FROM passage_words WHERE rowid = old.number; END
"""

# Agents outlive an upgrade, and the turns that they are in must be known as such.
RUNS = """
UPDATE sessions SET course = json_set(course, '$.run_began', updated_at)
WHERE harness IS NOT NULL AND (
    json_extract(status, '$.activity') = 'working'
    OR json_extract(status, '$.waiting.kind') IN ('permission', 'question')
)
"""


def upgrade() -> None:
    for statement in (*SCHEMA.split(";"), TRIGGER, RUNS):
        op.execute(statement)
