"""What can happen to a session. `lifecycle` says what follows from each."""

from dataclasses import dataclass
from typing import TypeAlias

from roost.model.activity import AgentEvent, Waiting
from roost.model.reports import Feedback
from roost.model.tasks import Outcome
from roost.model.trials import Verdict


@dataclass(frozen=True)
class ProcessStarted:
    process_id: str


@dataclass(frozen=True)
class ProcessShowed:
    process_id: str
    event: AgentEvent


@dataclass(frozen=True)
class MadeWay:
    """Its process has been stopped so that another can go on, and the session never ends."""


@dataclass(frozen=True)
class Dequeued:
    """A launch that waited for a seat is called off."""


@dataclass(frozen=True)
class NotAdmitted:
    """A launch that waited for a seat got one, and could not start."""

    why: str


@dataclass(frozen=True)
class Troubled:
    """Its workspace can't be reached, is gone or won't start. With no reason, that is over."""

    reason: str | None


@dataclass(frozen=True)
class Assigned:
    """The session was started for the task, or given it."""


@dataclass(frozen=True)
class PickupExpected:
    """It has been told to call `start_task`."""

    by: float


@dataclass(frozen=True)
class PickupOverdue:
    pass


@dataclass(frozen=True)
class Stirred:
    """A sign of activity that changes nothing else."""


@dataclass(frozen=True)
class UserSpoke:
    """The user has sent it a message, or has resumed it."""


@dataclass(frozen=True)
class PickedUp:
    pass


@dataclass(frozen=True)
class ConversationFound:
    """Of one that runs outside roost. So its first message has been sent."""


@dataclass(frozen=True)
class Asking:
    """Its oldest `ask_user` question that is pending, if any."""

    question: Waiting | None


@dataclass(frozen=True)
class HandedBack:
    outcome: Outcome | None  # None: by the user, with no report
    checks: Verdict | None = None


@dataclass(frozen=True)
class Judged:
    """The checks of what it handed back have a verdict."""

    verdict: Verdict
    failures: str = ""


@dataclass(frozen=True)
class SentBack:
    feedback: Feedback


@dataclass(frozen=True)
class Accepted:
    """The user calls the work of a session with no task done."""


@dataclass(frozen=True)
class Closed:
    pass


Happening: TypeAlias = (
    ProcessStarted
    | ProcessShowed
    | MadeWay
    | Dequeued
    | NotAdmitted
    | Troubled
    | Assigned
    | PickupExpected
    | PickupOverdue
    | Stirred
    | UserSpoke
    | PickedUp
    | ConversationFound
    | Asking
    | HandedBack
    | Judged
    | SentBack
    | Accepted
    | Closed
)
