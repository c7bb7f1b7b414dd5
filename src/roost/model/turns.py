"""Which two checkpoints each of an agent's turns lies between."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from roost.model.records import Checkpoint, Session
from roost.model.transcript import Passage


@dataclass(frozen=True)
class Run:
    """All that one message set going."""

    began: float
    ended: float | None  # None while it goes on
    is_completed: bool
    opening: Passage | None  # that message


@dataclass(frozen=True)
class Turn:
    number: int  # in its worktree, from 1
    session: Session
    run: Run
    before: Checkpoint
    after: Checkpoint


def bounds_of(
    session_id: str, runs: Sequence[Run], checkpoints: Sequence[Checkpoint], lag: float
) -> Iterator[tuple[Run, Checkpoint, Checkpoint]]:
    """Both lists are oldest first. `lag` is the seconds that an edit may take to reach a checkpoint."""

    def latest_at(moment: float) -> Checkpoint:
        return next((each for each in reversed(checkpoints) if each.created_at <= moment), checkpoints[0])

    closing = [c for c in checkpoints if c.session_id == session_id and c.reason in ("turn", "exit")]
    after = checkpoints[0]
    for run, next_began in zip(runs, [*(run.began for run in runs[1:]), math.inf], strict=False):
        # With a message in the queue, a turn begins before the last one's checkpoint is taken.
        before = max(after, latest_at(run.began), key=_number)
        ended = math.inf if run.ended is None else run.ended
        deadline = min(ended + lag, next_began)
        own = next((each for each in closing if each.created_at >= ended), None)
        # One that failed or was cut off may have no checkpoint of its own.
        after = own if own and (run.is_completed or own.created_at <= deadline) else latest_at(deadline)
        after = max(before, after, key=_number)
        yield run, before, after


def _number(checkpoint: Checkpoint) -> int:
    return checkpoint.number
