"""The schema as it is now. Changing it takes a migration; a test compares the two."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

from roost.model.activity import Ending, Status
from roost.model.chains import Chain
from roost.model.changes import FileChange, Snapshot
from roost.model.options import Options
from roost.model.processes import Address
from roost.model.proposals import Progress
from roost.model.records import Course, KeptEnvironment
from roost.model.reports import Claim, Feedback
from roost.model.scope import Scope
from roost.model.tasks import Details
from roost.model.transcript import Part, Picture
from roost.store.columns import Json, identifier, key_link, link, owner, required

metadata = MetaData()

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

projects = Table(
    "projects",
    metadata,
    identifier(),
    owner(),
    required("name"),
    required("path"),
    required("created_at", Float),
    Column("task_prefix", Text),
    Column("shared_with", Text),
    Index("projects_by_name", "owner_id", "name", unique=True),
)

repositories = Table(
    "repositories",
    metadata,
    identifier(),
    link("project_id", "projects", index=True),
    required("position", Integer),
    required("git_dir"),
    Column("user_checkout", Text),
    Column("origin", Text),
    Column("ssh_key", Text),
)

worktrees = Table(
    "worktrees",
    metadata,
    identifier(),
    link("project_id", "projects"),
    owner(),
    required("name"),
    required("place"),
    required("path"),
    required("borrowed", Boolean),
    required("state"),
    required("created_at", Float),
    Column("parent_id", Text, index=True),
    Index(
        *("worktrees_by_name", "project_id", "name"),
        unique=True,
        sqlite_where=text("state != 'removed' AND parent_id IS NULL"),
    ),
)

checkouts = Table(
    "checkouts",
    metadata,
    identifier(),
    link("worktree_id", "worktrees", index=True),
    link("repository_id", "repositories"),
    required("position", Integer),
    required("path"),
    required("git_dir"),
    Column("user_checkout", Text),
    Column("branch", Text),
    required("made_branch", Boolean),
    Column("base", Text),
    Column("started_at", Text),
    Column("chain", Json(Chain)),
)

sessions = Table(
    "sessions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    link("project_id", "projects"),
    link("worktree_id", "worktrees", index=True),
    owner(),
    required("title"),
    Column("harness", Text),
    required("options", Json(Options)),
    required("subfolder"),
    required("environment", Json(KeptEnvironment)),
    required("status", Json(Status)),
    required("created_at", Float),
    required("updated_at", Float),
    Column("unheard_prompt", Text),
    Column("conversation", Text),
    Column("reported_model", Text),
    Column("reported_effort", Text),
    Column("process_id", Text),
    required("stage"),
    required("archived", Boolean),
    required("deleted", Boolean),
    Column("task_id", Text, index=True),
    required("outside", Boolean),
    required("course", Json(Course)),
    required("chat", Boolean),
    Column("agent", Text),
    required("scope", Json(Scope)),
    Column("proposal", Json(Progress)),
    required("steerers", Json(tuple[str, ...])),
    Index("sessions_by_change", "updated_at"),
    Index("sessions_by_ending", text("json_extract(status, '$.ended.how')")),
    sqlite_autoincrement=True,
)

processes = Table(
    "processes",
    metadata,
    identifier(),
    link("worktree_id", "worktrees", index=True),
    link("session_id", "sessions", optional=True, index=True),
    owner(),
    required("kind"),
    Column("harness", Text),
    required("program"),
    required("terminal", Boolean),
    required("address", Json(Address)),
    required("started_at", Float),
    Column("type_when_ready", Text),
    required("journal_offset", Integer),
    Column("pid", Integer),
    Column("holder_pid", Integer),
    Column("ended", Json(Ending)),
    Column("ended_at", Float, index=True),
    required("chat", Boolean),
    Column("stopped_for", Text),
    Column("incarnation", Integer),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    key_link("worktree_id", "worktrees"),
    Column("number", Integer, primary_key=True),
    required("reason"),
    Column("session_id", Text),
    required("snapshots", Json(Mapping[str, Snapshot])),
    required("created_at", Float),
    required("fork_points", Json(Mapping[str, str])),
)

operations = Table(
    "operations",
    metadata,
    Column("number", Integer, primary_key=True),
    owner(),
    link("project_id", "projects"),
    link("worktree_id", "worktrees"),
    required("kind"),
    required("summary"),
    required("state"),
    required("created_at", Float),
    Column("session_id", Text),
    Column("before", Integer),
    Column("target", Integer),
    Column("after", Integer),
    Column("landing", Integer),
    Column("batch", Text),
    required("archived", Json(tuple[str, ...])),
    required("members", Json(tuple[str, ...])),
    sqlite_autoincrement=True,
)

# No foreign keys: an event outlives what it tells of.
events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),
    required("at", Float),
    required("type"),
    required("actor"),
    required("project_id"),
    Column("worktree_id", Text),
    Column("session_id", Text, index=True),
    required("data", Json(Mapping[str, Any])),
    sqlite_autoincrement=True,
)

tasks = Table(
    "tasks",
    metadata,
    identifier(),
    Column("key", Text, nullable=False, unique=True),
    link("project_id", "projects", index=True),
    owner(),
    required("serial", Integer),
    required("details", Json(Details)),
    required("status"),
    required("created_by"),
    required("created_at", Float),
    required("updated_at", Float),
    Column("outcome", Text),
    Column("checks", Text),
    required("autopilot", Boolean),
)

dependencies = Table(
    "dependencies", metadata, key_link("task_id", "tasks"), key_link("after_id", "tasks", index=True)
)

reports = Table(
    "reports",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions", index=True),
    link("task_id", "tasks", optional=True, index=True),
    required("claim", Json(Claim)),
    Column("files", Json(tuple[FileChange, ...])),
    Column("checkpoint", Integer),
    required("created_at", Float),
    required("feedback", Json(tuple[Feedback, ...])),
    sqlite_autoincrement=True,
)

images = Table(
    "images",
    metadata,
    identifier(),
    link("session_id", "sessions", index=True),
    required("media_type"),
    required("caption"),
    required("created_at", Float),
    Column("report_number", Integer),
)

messages = Table(
    "messages",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions", index=True),
    owner(),
    required("text"),
    required("now", Boolean),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
    Column("sent_at", Float),
    Column("problem", Text),
    required("pictures", Json(tuple[Picture, ...])),
    sqlite_autoincrement=True,
)

questions = Table(
    "questions",
    metadata,
    identifier(),
    link("session_id", "sessions", index=True),
    required("text"),
    required("choices", Json(tuple[str, ...])),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
    required("expires_at", Float),
    Column("answer", Text),
)

requests = Table(
    "requests",
    metadata,
    identifier(),
    link("project_id", "projects"),
    link("session_id", "sessions", optional=True),
    required("kind"),
    link("task_id", "tasks"),
    Column("harness", Text),
    required("text"),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
)

marks = Table(
    "marks",
    metadata,
    Column("item", Text, primary_key=True),
    required("notified", Boolean),
    required("dismissed", Boolean),
    Column("snoozed_until", Float),
    required("pushed", Boolean),
)

tool_results = Table(
    "tool_results",
    metadata,
    Column("call", Text, primary_key=True),
    required("text"),
    required("created_at", Float),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    required("door"),
    owner(),
    link("project_id", "projects"),
    link("process_id", "processes", optional=True),
    required("created_at", Float),
)

# Their text is indexed in `passage_words`, a virtual table that only the migration can describe.
passages = Table(
    "passages",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions"),
    required("key"),
    required("revision", Integer),
    required("at", Float),
    required("kind"),
    required("is_open", Boolean),
    Column("harness", Text),
    required("part", Json(Part)),
    Index("passages_by_key", "session_id", "key", unique=True),
    Index("passages_by_revision", "session_id", "revision"),
    Index("passages_in_order", "session_id", "at"),
    Index("passages_by_kind", "session_id", "kind", "at"),
    Index("passages_still_open", "session_id", "is_open"),
    sqlite_autoincrement=True,
)

profiles = Table(
    "profiles",
    metadata,
    key_link("owner_id", "users"),
    Column("name", Text, primary_key=True),
    required("harness"),
    required("options", Json(Options)),
    required("variables", Json(Mapping[str, str])),
    required("avatar"),
    required("enabled", Boolean),
    required("is_default", Boolean),
)
