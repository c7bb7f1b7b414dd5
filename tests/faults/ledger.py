"""What the clients were told, and what was done to roost. The audit holds roost to it."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Ledger:
    # By table, the key of each row that was acknowledged, and a word that it must hold.
    rows: list[tuple[str, str | int, str]] = field(default_factory=list)
    # By name: "ready", "removed", or None since a request whose outcome its client never learnt.
    worktrees: dict[str, str | None] = field(default_factory=dict)
    # A worktree's name, a checkpoint, and the file that was written just before it.
    checkpoints: list[tuple[str, dict, str]] = field(default_factory=list)
    # By name, how many of those there were when a restore was cut off. Their files need only be in them.
    half_restored: dict[str, int] = field(default_factory=dict)
    events: list[tuple[int, str]] | None = None  # as a client heard them across restarts, if one follows them
    killed: set[str] = field(default_factory=set)  # the processes whose holders were
    mishaps: list[str] = field(default_factory=list)  # no answer at all, or one that no client expects
    done: Counter = field(default_factory=Counter)  # by action
    refused: Counter = field(default_factory=Counter)  # by action and cause
