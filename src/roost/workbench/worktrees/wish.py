"""What a launch asks of its worktree."""

from dataclasses import dataclass

from roost.model.errors import Invalid
from roost.model.records import Checkout
from roost.model.tasks import Task


@dataclass(frozen=True)
class Wish:
    name: str | None = None
    worktree: str | None = None
    here: bool = False
    base: str | None = None
    branch: str | None = None
    place: str | None = None
    pr: int | None = None
    copy_of: str | None = None  # a commit for a new worktree; all that it has beyond the base is the change
    chained: Task | None = None  # a new worktree starts on that task's predecessors
    is_apart: bool = False  # it joins no worktree: a `name` that is taken gets a number
    beside: Checkout | None = None  # a new worktree starts exactly where that one did

    def __post_init__(self) -> None:
        given = {"--worktree": self.worktree, "--here": self.here, "--branch": self.branch, "--pr": self.pr}
        flags = [flag for flag, value in given.items() if value]
        if self.worktree and self.name:
            flags.append("--name")
        if len(flags) > 1:
            raise Invalid(f"{' and '.join(flags)} each choose the worktree.", hint="Give only one of them.")
        if self.pr and self.base:
            raise Invalid("A pull request has its own base.", hint="Leave out --base.")
