"""Workspaces in a place whose files don't last."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.errors import Refusal

# A worktree's last incarnation is in one of the first four states, and the earlier ones in the rest.
IncarnationState: TypeAlias = Literal[
    "due",  # nothing has asked for it yet
    "opening",
    "open",
    "unreachable",
    "abandoned",  # it was unreachable and was given up on, so its agents may still be at work
    "closing",  # nothing more is wanted from it
    "gone",
]


@dataclass(frozen=True)
class Condition:
    """What a place knows of one workspace.

    `absent` and `gone` both vouch that nothing runs there. A place that can't tell says `unreachable`.
    """

    state: Literal["absent", "starting", "up", "unreachable", "gone"]
    reason: str = ""  # a sentence for the user, such as "It was killed for using more than 2 GiB of memory."
    is_hopeless: bool = False  # it is `starting`, and waiting won't help, as with an image that doesn't exist

    @property
    def is_over(self) -> bool:
        return self.state in ("absent", "gone")


@dataclass(frozen=True)
class Incarnation:
    """One of the workspaces that a worktree and its members have, one after the other."""

    worktree_id: str
    number: int
    state: IncarnationState
    since: float
    reason: str = ""  # why it is unreachable, or is kept open though it is idle
    # The next one inherits these.
    vacant: tuple[str, ...] = ()  # the folders of submodules that are not to be checked out
    conversation_folders: tuple[str, ...] = ()  # below its home


class NoWorkspace(Refusal):
    """A place did not bring a workspace up. The message has its reason."""
