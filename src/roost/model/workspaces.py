"""Workspaces in a place whose files don't last."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """What a place knows of one workspace.

    `absent` and `gone` both vouch that nothing runs there. A place that can't tell says `unreachable`.
    """

    state: Literal["absent", "starting", "up", "unreachable", "gone"]
    reason: str = ""  # a sentence for the user, such as "It was killed for using more than 2 GiB of memory."
    is_hopeless: bool = False  # it is `starting`, and waiting won't help, as with an image that doesn't exist
