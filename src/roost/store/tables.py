"""The schema as it is now. Changing it takes a migration; a test compares the two."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

from roost.model.activity import Ending, Status
from roost.model.changes import FileChange, Snapshot
from roost.model.options import Options
from roost.model.processes import Address
from roost.model.records import Course, KeptEnvironment
from roost.model.reports import Claim, Feedback
from roost.model.tasks import Details


class Json(TypeDecorator[Any]):
    """A value of the model's, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape
        self._adapter: TypeAdapter[Any] = TypeAdapter(shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(self._adapter.dump_python(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(json.loads(value))


def _required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _link(name: str, table: str, *, optional: bool = False, index: bool = False) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=optional, index=index)


def _key_link(name: str, table: str, *, index: bool = False) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True, index=index)


def _id() -> Column[str]:
    return Column("id", Text, primary_key=True)


def _owner() -> Column[str]:
    return Column("owner_id", Text, ForeignKey("users.id"), nullable=False)


metadata = MetaData()

users = Table("users", metadata, _id(), _required("name"))

projects = Table(
    "projects",
    metadata,
    _id(),
    _owner(),
    _required("name"),
    _required("path"),
    _required("created_at", Float),
    Column("task_prefix", Text),
    Index("projects_by_name", "owner_id", "name", unique=True),
)

repositories = Table(
    "repositories",
    metadata,
    _id(),
    _link("project_id", "projects", index=True),
    _required("position", Integer),
    _required("git_dir"),
    Column("user_checkout", Text),
    Column("origin", Text),
    Column("ssh_key", Text),
)

worktrees = Table(
    "worktrees",
    metadata,
    _id(),
    _link("project_id", "projects"),
    _owner(),
    _required("name"),
    _required("place"),
    _required("path"),
    _required("borrowed", Boolean),
    _required("state"),
    _required("created_at", Float),
    Index("worktrees_by_name", "project_id", "name", unique=True, sqlite_where=text("state != 'removed'")),
)

checkouts = Table(
    "checkouts",
    metadata,
    _id(),
    _link("worktree_id", "worktrees", index=True),
    _link("repository_id", "repositories"),
    _required("position", Integer),
    _required("path"),
    _required("git_dir"),
    Column("user_checkout", Text),
    Column("branch", Text),
    _required("made_branch", Boolean),
    Column("base", Text),
    Column("started_at", Text),
)

sessions = Table(
    "sessions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    _link("project_id", "projects"),
    _link("worktree_id", "worktrees", index=True),
    _owner(),
    _required("title"),
    Column("harness", Text),
    _required("options", Json(Options)),
    _required("subfolder"),
    _required("environment", Json(KeptEnvironment)),
    _required("status", Json(Status)),
    _required("created_at", Float),
    _required("updated_at", Float),
    Column("unheard_prompt", Text),
    Column("conversation", Text),
    Column("reported_model", Text),
    Column("reported_effort", Text),
    Column("process_id", Text),
    _required("stage"),
    _required("archived", Boolean),
    _required("deleted", Boolean),
    Column("task_id", Text, index=True),
    _required("outside", Boolean),
    _required("course", Json(Course)),
    Index("sessions_by_change", "updated_at"),
    Index("sessions_by_ending", text("json_extract(status, '$.ended.how')")),
    sqlite_autoincrement=True,
)

processes = Table(
    "processes",
    metadata,
    _id(),
    _link("worktree_id", "worktrees", index=True),
    _link("session_id", "sessions", optional=True, index=True),
    _owner(),
    _required("kind"),
    Column("harness", Text),
    _required("program"),
    _required("terminal", Boolean),
    _required("address", Json(Address)),
    _required("started_at", Float),
    Column("type_when_ready", Text),
    _required("journal_offset", Integer),
    Column("pid", Integer),
    Column("holder_pid", Integer),
    Column("ended", Json(Ending)),
    Column("ended_at", Float, index=True),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _key_link("worktree_id", "worktrees"),
    Column("number", Integer, primary_key=True),
    _required("reason"),
    Column("session_id", Text),
    _required("snapshots", Json(Mapping[str, Snapshot])),
    _required("created_at", Float),
)

operations = Table(
    "operations",
    metadata,
    Column("number", Integer, primary_key=True),
    _owner(),
    _link("project_id", "projects"),
    _link("worktree_id", "worktrees"),
    _required("kind"),
    _required("summary"),
    _required("state"),
    _required("created_at", Float),
    Column("session_id", Text),
    Column("before", Integer),
    Column("target", Integer),
    Column("after", Integer),
    sqlite_autoincrement=True,
)

# No foreign keys: an event outlives what it tells of.
events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),
    _required("at", Float),
    _required("type"),
    _required("actor"),
    _required("project_id"),
    Column("worktree_id", Text),
    Column("session_id", Text, index=True),
    _required("data", Json(Mapping[str, Any])),
    sqlite_autoincrement=True,
)

tasks = Table(
    "tasks",
    metadata,
    _id(),
    Column("key", Text, nullable=False, unique=True),
    _link("project_id", "projects", index=True),
    _owner(),
    _required("serial", Integer),
    _required("details", Json(Details)),
    _required("status"),
    _required("created_by"),
    _required("created_at", Float),
    _required("updated_at", Float),
    Column("outcome", Text),
)

dependencies = Table(
    "dependencies", metadata, _key_link("task_id", "tasks"), _key_link("after_id", "tasks", index=True)
)

reports = Table(
    "reports",
    metadata,
    Column("number", Integer, primary_key=True),
    _link("session_id", "sessions", index=True),
    _link("task_id", "tasks", optional=True, index=True),
    _required("claim", Json(Claim)),
    Column("files", Json(tuple[FileChange, ...])),
    Column("checkpoint", Integer),
    _required("created_at", Float),
    _required("feedback", Json(tuple[Feedback, ...])),
    sqlite_autoincrement=True,
)

images = Table(
    "images",
    metadata,
    _id(),
    _link("session_id", "sessions", index=True),
    _required("media_type"),
    _required("caption"),
    _required("created_at", Float),
    Column("report_number", Integer),
)

messages = Table(
    "messages",
    metadata,
    Column("number", Integer, primary_key=True),
    _link("session_id", "sessions", index=True),
    _owner(),
    _required("text"),
    _required("now", Boolean),
    Column("state", Text, nullable=False, index=True),
    _required("created_at", Float),
    Column("sent_at", Float),
    Column("problem", Text),
    sqlite_autoincrement=True,
)

questions = Table(
    "questions",
    metadata,
    _id(),
    _link("session_id", "sessions", index=True),
    _required("text"),
    _required("choices", Json(tuple[str, ...])),
    Column("state", Text, nullable=False, index=True),
    _required("created_at", Float),
    _required("expires_at", Float),
    Column("answer", Text),
)

requests = Table(
    "requests",
    metadata,
    _id(),
    _link("project_id", "projects"),
    _link("session_id", "sessions", optional=True),
    _required("kind"),
    _link("task_id", "tasks"),
    Column("harness", Text),
    _required("text"),
    Column("state", Text, nullable=False, index=True),
    _required("created_at", Float),
)

marks = Table(
    "marks",
    metadata,
    Column("item", Text, primary_key=True),
    _required("notified", Boolean),
    _required("dismissed", Boolean),
    Column("snoozed_until", Float),
)

tool_results = Table(
    "tool_results",
    metadata,
    Column("call", Text, primary_key=True),
    _required("text"),
    _required("created_at", Float),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    _required("door"),
    _owner(),
    _link("project_id", "projects"),
    _link("process_id", "processes", optional=True),
    _required("created_at", Float),
)

responses = Table(
    "responses",
    metadata,
    _key_link("session_id", "sessions"),
    _id(),
    _required("at", Float),
    Column("model", Text),
    *(_required(name, Integer) for name in ("input", "cached", "output")),
)

costs = Table(
    "costs",
    metadata,
    _key_link("process_id", "processes"),
    Column("series", Text, primary_key=True),
    _link("session_id", "sessions", index=True),
    Column("model", Text),
    _required("dollars", Float),
)
