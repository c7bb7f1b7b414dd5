"""How the user wants an agent to run. A session keeps these for life."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Effort: TypeAlias = Literal["low", "medium", "high", "xhigh", "max", "ultra"]
Approvals: TypeAlias = Literal["ask", "edits", "none"]

EFFORTS: tuple[Effort, ...] = ("low", "medium", "high", "xhigh", "max", "ultra")


@dataclass(frozen=True)
class Options:
    """None leaves the choice to the harness's own settings."""

    model: str | None = None
    effort: Effort | None = None
    fast: bool = False
    approvals: Approvals | None = None  # ask: for everything; edits: for all but edits; none: never
    readonly: bool = False
    arguments: tuple[str, ...] = ()  # for the harness; for a plain command, the command itself
    land: bool | None = None  # after each turn with edits; None leaves it to the setting
    instructions: str = ""  # added to the harness's own
