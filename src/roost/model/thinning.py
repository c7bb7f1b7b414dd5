"""Which of a worktree's checkpoints can go."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from roost.model.errors import NotFound
from roost.model.records import Checkpoint

_HOUR, _DAY = 3600, 86_400


@dataclass(frozen=True)
class Retention:
    keep_hours: float  # for which all stay
    hourly_days: float  # for which the last of each hour does. That of each day stays for good.


@dataclass(frozen=True)
class Mentioned:
    """What other records say of a worktree's checkpoints."""

    numbers: frozenset[int] = frozenset()
    objects: frozenset[str] = frozenset()  # commits and trees

    def covers(self, checkpoint: Checkpoint) -> bool:
        own = (each for shot in checkpoint.snapshots.values() for each in (shot.commit, shot.tree))
        return checkpoint.number in self.numbers or not self.objects.isdisjoint(own)


def dispensable(
    checkpoints: Sequence[Checkpoint], retention: Retention, now: float, mentioned: Mentioned
) -> list[Checkpoint]:
    """`checkpoints` are oldest first. The first and the latest always stay."""

    def gives_way(checkpoint: Checkpoint, following: Checkpoint) -> bool:
        age = now - checkpoint.created_at
        span = _HOUR if age < retention.hourly_days * _DAY else _DAY
        return (
            checkpoint.reason == "change"
            and age >= retention.keep_hours * _HOUR
            and checkpoint.created_at // span == following.created_at // span
            # The last on a commit may be all that still holds that commit, and edits that never got into one.
            and _footing(checkpoint) == _footing(following)
            and not mentioned.covers(checkpoint)
        )

    return [each for each, following in pairwise(checkpoints[1:]) if gives_way(each, following)]


def _footing(checkpoint: Checkpoint) -> object:
    return {key: (shot.head, shot.branch, shot.merging) for key, shot in checkpoint.snapshots.items()}


def thinned_out(worktree: str, number: int, kept: Collection[int]) -> NotFound | None:
    """What to tell whoever asks for one that isn't among the `kept`. Only thinning leaves gaps."""
    before, after = [each for each in kept if 0 < each < number], [each for each in kept if each > number]
    if number in kept or not before or not after:
        return None
    return NotFound(
        f"The checkpoint c{number} of {worktree} has been thinned out.",
        hint=f"Its neighbours are c{max(before)} and c{min(after)}. "
        "checkpoints.keep_hours says how long all are kept.",
    )
