"""Where a repository's branches point, and a cheap way to tell that one may have moved."""

import contextlib
import os
from dataclasses import dataclass
from functools import cache

from roost.git.merges import is_ancestor
from roost.git.program import Git

_HEADS, _REMOTES = "refs/heads/", "refs/remotes/"


@dataclass(frozen=True)
class Tip:
    name: str  # such as "main" or "origin/main"
    commit: str
    branch: str  # without its remote, so alike in every clone
    upstream: str | None = None  # the upstream's commit, where the two have diverged


class Tips:
    """As they were when this was made."""

    def __init__(self, git_dir: str) -> None:
        self._git = Git.of(git_dir)
        lines = self._git.lines(
            "for-each-ref", "--format=%(refname) %(objectname) %(upstream)", _HEADS, _REMOTES
        )
        self._refs = {
            ref: (commit, upstream) for ref, commit, upstream in (line.split(" ") for line in lines)
        }
        self.of_base = cache(self._of_base)

    def of_branch(self, branch: str) -> str | None:
        return self._refs[_HEADS + branch][0] if _HEADS + branch in self._refs else None

    def _of_base(self, base: str) -> Tip | None:
        """None if it is no branch. One that is merely behind its upstream is where that is."""
        if _HEADS + base not in self._refs:
            return self._remote(_REMOTES + base) or self._remote(f"{_REMOTES}origin/{base}")
        commit, followed = self._refs[_HEADS + base]
        upstream = self._remote(followed or f"{_REMOTES}origin/{base}")
        if not upstream or upstream.branch != base or is_ancestor(self._git, upstream.commit, commit):
            return Tip(base, commit, base)
        if is_ancestor(self._git, commit, upstream.commit):
            return upstream
        return Tip(base, commit, base, upstream.commit)

    def _remote(self, ref: str) -> Tip | None:
        if ref not in self._refs or not ref.startswith(_REMOTES):
            return None
        name = ref.removeprefix(_REMOTES)
        return Tip(name, self._refs[ref][0], name.partition("/")[2])


def stamp(git_dir: str) -> list[tuple[str, int]]:
    """It changes when a branch does, since git replaces a ref's file, and that dates its folder."""
    paths = [os.path.join(git_dir, name) for name in ("packed-refs", "reftable")]
    for top in (_HEADS, _REMOTES):
        paths += (folder for folder, _, _ in os.walk(os.path.join(git_dir, top)))
    times = []
    for path in sorted(paths):
        with contextlib.suppress(OSError):
            times.append((path, os.stat(path).st_mtime_ns))
    return times
