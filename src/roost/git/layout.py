"""Where git keeps a checkout's own files, and where roost keeps its own among them."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from roost.git import folders
from roost.git.failures import printable
from roost.git.program import Git, vanished
from roost.model.errors import Refusal, refusal_for


@dataclass(frozen=True)
class Checkout:
    path: str
    git_dir: str  # its own, with HEAD and the index

    @property
    def git(self) -> Git:
        # Named outright, or a checkout that has lost its `.git` would be taken for part of one above it.
        return Git(self.path, variables={"GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.path})

    def own_file(self, name: str) -> str:
        return os.path.join(self.git_dir, "roost", name)

    def file(self, path: str) -> str:
        return os.path.join(self.path, path)


def open_checkout(path: str) -> Checkout:
    if not os.path.isdir(path):
        raise vanished(path)
    git_dir = git_dir_of(path)
    if git_dir is None:
        raise Refusal(
            f"{printable(path)} is no longer a git checkout: its .git is gone, or its repository has moved.",
            hint="If the repository has moved, run `roost adopt NEW_PATH`. "
            "Otherwise move the folder aside, and run `roost worktrees recover WT`.",
        )
    return Checkout(path, git_dir)


def git_dir_of(path: str) -> str | None:
    """The git directory of the checkout whose top is `path`."""
    dot_git = os.path.join(path, ".git")
    if link := folders.read_text(dot_git):
        dot_git = os.path.join(path, link.removeprefix("gitdir: ").removesuffix("\r"))
    return os.path.realpath(dot_git) if os.path.lexists(os.path.join(dot_git, "HEAD")) else None


def repository_of(git_dir: str) -> str:
    """The git directory that all checkouts share."""
    return os.path.realpath(os.path.join(git_dir, folders.read_text(os.path.join(git_dir, "commondir"))))


def registrations(repository: str) -> list[str]:
    """The git directories of a repository's linked worktrees."""
    parent = os.path.join(os.path.realpath(repository), "worktrees")
    return [os.path.join(parent, name) for name in os.listdir(parent)] if os.path.isdir(parent) else []


def is_registration_of(git_dir: str, path: str) -> bool:
    """Whether it belongs to a linked worktree at `path`, which need not exist."""
    link = folders.read_text(os.path.join(git_dir, "gitdir"))
    folder = os.path.realpath(os.path.join(git_dir, os.path.dirname(link)))
    return bool(link) and folder == os.path.realpath(path)


@contextlib.contextmanager
def scratch_folder(checkout: Checkout) -> Iterator[str]:
    """A folder for indexes of roost's own. Whoever has it is alone in roost's files of that checkout."""
    parent = checkout.own_file("scratch")
    os.makedirs(parent, exist_ok=True)
    with folders.exclusive(parent):
        for left_by_a_crash in os.listdir(parent):
            shutil.rmtree(os.path.join(parent, left_by_a_crash), ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
            yield folder


def copy_index(source: str, copy: str) -> None:
    """Its time is kept: from that git knows which files may have changed without their own time changing."""
    folders.remove(copy)
    try:
        with open(source, "rb") as original, open(copy, "wb") as file:
            shutil.copyfileobj(original, file)
            written = os.fstat(original.fileno()).st_mtime_ns
    except FileNotFoundError:
        return  # git takes a missing index for an empty one
    except OSError as error:
        raise refusal_for(error, copy) from error
    os.utime(copy, ns=(written, written))
