"""Tasks."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from roost.model.opening import Way
from roost.model.tasks import Outcome, Priority, TaskStatus
from roost.wire.persons import Keepers
from roost.wire.reports import Report, Step, Usage
from roost.wire.sessions import Session
from roost.wire.shapes import request


@request
class DoneWhenCheck(TypedDict):
    item: int  # the number of a Done-when item
    run: str  # a shell command; in a request, an empty one removes it


class Task(TypedDict):
    id: str
    key: str
    project: str
    title: str
    description: str  # Markdown
    done_when: list[str]  # numbered from 1
    done_when_checks: list[DoneWhenCheck]
    subtasks: list[Step]
    status: TaskStatus
    outcome: Outcome | None  # what it was handed back as, while it is in review
    priority: Priority
    due: str | None  # YYYY-MM-DD
    planned: str | None
    estimate: int | None  # minutes
    labels: list[str]
    assignee: str | None  # a harness, an Agent, or "me"
    place: str | None
    folder: str | None
    open: Way | None  # where its sessions open
    mcp_servers: list[str]
    after: list[str]  # keys
    before: list[str]
    waits_for: list[str]  # those of `after` that hold it up
    blocked: bool
    autopilot: bool  # it is marked for autopilot
    created_by: Literal["user", "agent"]
    created_at: str
    updated_at: str


class TaskDetail(Task):
    keepers: Keepers | None  # None while anybody who sees it may change it
    sessions: list[Session]  # newest first
    report: Report | None  # the latest
    reports: list[Report]  # newest first
    usage: Usage


class _Details(TypedDict, total=False):
    description: str
    done_when: list[str]  # an item keeps its command for as long as it keeps its text
    done_when_checks: list[DoneWhenCheck]  # only those to change
    priority: Priority
    due: str | None
    planned: str | None
    estimate: int | str | None  # minutes, or words such as "1h 30m"
    labels: list[str]
    assignee: str | None
    place: str | None
    folder: str | None
    open: Way | None
    mcp_servers: list[str]
    status: TaskStatus
    autopilot: bool
    add_subtasks: list[str]
    after: list[str]  # added to what it waits for


@request
class NewTask(_Details):
    title: str
    project: NotRequired[str | None]
    from_folder: NotRequired[str | None]  # where the user stands, if no project is named


@request
class TaskEdit(_Details, total=False):
    title: str
    tick: list[int | str]  # sub-tasks, by number or text
    untick: list[int | str]
    remove_subtasks: list[int | str]
    not_after: list[str]


@request
class ImportRequest(TypedDict):
    name: str  # of the file
    content: str  # its bytes, in base64
    project: NotRequired[str | None]
    from_folder: NotRequired[str | None]
    dates: NotRequired[Literal["dmy", "mdy"] | None]
    dry_run: NotRequired[bool]


class Imported(TypedDict):
    tasks: list[Task]
    notices: list[str]


@request
class SendBackRequest(TypedDict):
    kind: Literal["changes", "answer"]
    text: str
    fresh: NotRequired[bool]  # in a new conversation
    environment: NotRequired[dict[str, str] | None]


@request
class SessionSendBackRequest(SendBackRequest):
    comments: NotRequired[bool]  # its worktree's pending comments go with it, so the text may be empty


class SessionReviewed(TypedDict):
    session: Session
    ready: list[Task]  # dependants of its task that can now be started
    notices: list[str]


class Reviewed(Task):
    session: Session | None  # the one that was brought back
    ready: list[Task]  # dependants that can now be started
    notices: list[str]


@request
class AttachRequest(TypedDict):
    session: str
