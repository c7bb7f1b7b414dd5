"""What roost remembers of a session's work, beside its status."""

from dataclasses import dataclass, field
from typing import Literal

from roost.model.activity import Status, Waiting
from roost.model.cloud import CloudWork
from roost.model.comparisons import Entry
from roost.model.minding import Halt, Minding
from roost.model.reports import Feedback
from roost.model.tasks import Step
from roost.model.transcript import Picture
from roost.model.trials import Verdict


@dataclass(frozen=True)
class Note:
    """What an agent last said through `report_progress`."""

    kind: Literal["progress", "issue", "question"]
    text: str
    at: float


@dataclass(frozen=True)
class Evidence:
    """What roost saw, for `roost why`."""

    source: Literal["hook", "protocol", "screen", "transcript", "process", "tool", "roost"]
    text: str


@dataclass(frozen=True)
class Wait:
    waiting: Waiting
    since: float
    spell: int


@dataclass(frozen=True)
class Course:
    """How a session's work is going. `lifecycle` works out the status that is shown from this."""

    own: Status | None = None  # what its process shows; None while that is the status
    question: Waiting | None = None
    pickup_due: float | None = None
    is_overdue: bool = False
    queued: bool = False  # it has no process yet, and waits for a seat
    first_pictures: tuple[Picture, ...] = ()  # of the first message of one that was queued
    in_app: bool = False  # it was opened in its harness's desktop app
    awaits_first_message: bool = False  # there, until its agent checks in
    since: float | None = None  # when the status last changed
    spell: int = 0  # how often it has
    evidence: Evidence | None = None
    working_seconds: float | None = None  # up to `since`
    hand_backs: int = 0
    has_report: bool = False  # for the last of them
    checks: Verdict | None = None  # of the last of them
    failed_checks: str = ""
    is_superseded: bool = False  # another session of its task has handed back since
    turns_since_hand_back: int = 0
    left_early: bool = False  # its agent exited by itself before handing back
    feedback: tuple[Feedback, ...] = ()  # since the last hand-back
    plan: tuple[Step, ...] = ()
    note: Note | None = None
    concerns: tuple[Note, ...] = ()  # the problems and questions among its notes, since the last hand-back
    configured_servers: tuple[str, ...] | None = None  # MCP servers, by the harness's settings
    reported_servers: tuple[str, ...] | None = None  # by the agent's own word
    run_began: float | None = None  # None between runs
    idle_minutes: float | None = None  # after which it was last stopped
    wait_when_stopped: Wait | None = None  # stopping an idle agent doesn't see to what it waited for
    picked_up: bool = False  # it is a chat that came from a terminal, to which `attach` takes it back
    reviews: bool = False  # its agent only reviews the work of the worktree's other sessions
    cloud: CloudWork | None = None  # it was sent to its agent's cloud, even if it has been resumed here since
    halt: Halt | None = None
    minding: Minding = field(default_factory=Minding)
    entry: Entry | None = None  # it was launched for a comparison
    trouble: str | None = None  # why its workspace can't be reached, is gone or won't start
