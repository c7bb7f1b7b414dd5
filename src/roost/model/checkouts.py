"""What it takes to make a checkout: its plan, and the user's files that go with it."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Sparse:
    """The part of a repository that a sparse checkout holds."""

    patterns: tuple[str, ...]  # the lines of git's `info/sparse-checkout`, in cone mode too
    cone: bool


@dataclass(frozen=True)
class CheckoutPlan:
    """A checkout to be made. The same plan takes it back, however far it got."""

    path: str
    repository: str  # the common git directory
    branch: str
    start: str  # a commit; a branch that exists already is checked out wherever it points
    new_branch: bool
    track: str | None = None  # the upstream of a new branch, such as "origin/fix"
    sparse: Sparse | None = None
    vacant: tuple[str, ...] = ()  # the folders of submodules that are not to be checked out
    goes_on: bool = False  # from a lost workspace, which may have taken a submodule's commit with it


@dataclass(frozen=True)
class CarriedFile:
    """An untracked file of the user's, such as `CLAUDE.local.md`, that a worktree should have too."""

    path: str  # relative to the checkout
    content: bytes = b""
    executable: bool = False
    link: str | None = None  # where it leads, if it is a symbolic link


@dataclass(frozen=True)
class Loan:
    """What a repository in a sandbox gets of one of the project's."""

    folder: str  # below the project's git directory: empty, or a submodule's
    objects: str
    object_format: str
    refs: Mapping[str, str]
    settings: Mapping[str, str]
    shallow: tuple[str, ...]  # the commits whose parents it lacks
    files: Mapping[str, str]  # by their path in the git directory
