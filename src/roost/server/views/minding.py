"""What roost does about a session by itself, in the API's shape."""

from roost.model.minding import Halt
from roost.model.next_step import Prod
from roost.model.records import Session
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.wire import sessions as wire
from roost.workbench.autopilot.seating import obstacle_to
from roost.workbench.bench import Workbench
from roost.workbench.minding.outlook import harness_to_start, way_on


def halt_view(halt: Halt | None) -> wire.Halt | None:
    if not halt:
        return None
    return {
        "kind": halt.kind,
        "reason": as_unicode(halt.reason),
        "remedy": halt.remedy,
        "at": moment(halt.at),
    }


def next_step_view(bench: Workbench, session: Session) -> wire.NextStep | None:
    if not (step := way_on(bench, session)):
        return None
    harness = harness_to_start(bench, session, step) if step.at <= bench.now() else None
    return {
        "kind": step.cause if isinstance(step, Prod) else "move",
        "text": step.words,
        "at": moment(step.at),
        "held_by": obstacle_to(bench, session.id, harness) if harness else None,
    }
