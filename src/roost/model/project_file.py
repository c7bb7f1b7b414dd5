"""What a project says of itself in `roost.toml`, or its user in roost's home."""

from dataclasses import dataclass

FILE_NAME = "roost.toml"
USUAL_TIMEOUT = 600.0  # seconds


@dataclass(frozen=True)
class Setup:
    copy: tuple[str, ...] = ()  # ignored files that a new checkout gets from the user's
    run: str | None = None  # a shell command
    timeout: float = USUAL_TIMEOUT


@dataclass(frozen=True)
class Check:
    name: str
    run: str  # a shell command
    timeout: float = USUAL_TIMEOUT
    dir: str = ""  # from the top of the checkout
    paths: tuple[str, ...] = ()  # globs; with any, it runs only when the change touches one


@dataclass(frozen=True)
class ProjectFile:
    setup: Setup = Setup()
    checks: tuple[Check, ...] = ()
