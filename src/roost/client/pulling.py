"""Bringing a worktree's change into a branch of the user's own clone. Only objects and refs are written."""

from __future__ import annotations

import base64
import re
import tempfile
from typing import TYPE_CHECKING, Literal, TypedDict

from roost.client.clones import Clone
from roost.client.http import quoted
from roost.client.line import Line
from roost.model.errors import Invalid, NotFound, Refusal

if TYPE_CHECKING:
    from roost.wire.review import Parcel
    from roost.wire.worktrees import Worktree

_PULLED = "refs/roost/pulled/"  # a ref for each commit that was ever pulled, which also keeps it
_OFFERED = 200  # of each kind of commit, for the server to leave out what this clone has


class Pulled(TypedDict):
    worktree: str
    branch: str
    commit: str
    previous: str | None  # where the branch was
    outcome: Literal["created", "moved", "unchanged"]
    uncommitted: bool  # the last commit was made for this, of what the worktree has not committed
    left_out: list[str]


def pull(line: Line, worktree: Worktree, folder: str, branch: str | None) -> Pulled:
    if not (clone := Clone.around(folder)):
        raise NotFound(
            "This folder is in no git repository.", hint=f"Run it in a clone of {worktree['project']}."
        )
    branch = f"roost/{worktree['name']}" if branch is None else branch
    if clone.ask("check-ref-format", "--branch", branch) != branch:
        raise Invalid(f"{branch!r} can't be a branch's name.", hint="Name another with --branch.")
    request = {"have": _commits_to_offer(clone), "origin": clone.origin()}
    parcel: Parcel = line.json("POST", f"/worktrees/{quoted(worktree['id'])}/parcel", request)
    commit = _unpack(clone, parcel)
    previous = clone.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")
    is_ours = bool(previous and _is_as_pulled(clone, branch, previous))
    is_there = previous == commit or bool(previous and not is_ours and _contains(clone, previous, commit))
    if not is_there:
        if previous and not is_ours and not _contains(clone, commit, previous):
            raise Refusal(
                f"The branch {branch} has commits that {worktree['name']} lacks, so it stays as it is.",
                hint=f"The change is here as {commit[:12]}: merge that, or give another --branch.",
            )
        _require_unused(clone, branch, commit)
        clone.run("branch", "--force", "--no-track", "--create-reflog", "--", branch, _PULLED + commit)
    return {
        "worktree": worktree["name"],
        "branch": branch,
        "commit": commit,
        "previous": previous,
        "outcome": "unchanged" if is_there else "moved" if previous else "created",
        "uncommitted": parcel["uncommitted"],
        "left_out": parcel["left_out"],
    }


def _commits_to_offer(clone: Clone) -> list[str]:
    most = f"--max-count={_OFFERED}"
    recent = clone.run("rev-list", most, "--remotes", "--branches", f"--glob={_PULLED}*")
    tips = clone.run("rev-list", most, "--no-walk", "--remotes", "--branches")
    mainline = clone.ask("rev-list", most, "--first-parent", "refs/remotes/origin/HEAD", "--") or ""
    return sorted({*recent.split(), *tips.split(), *mainline.split()})


def _unpack(clone: Clone, parcel: Parcel) -> str:
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit := parcel["commit"]):
        raise Invalid("The server has named no commit.", hint="Check that it runs the same roost as you.")
    is_whole = ("rev-list", "--objects", "--quiet", commit, "--not", "--all", "--")
    if clone.ask(*is_whole) is None:
        with tempfile.NamedTemporaryFile(prefix="roost-", suffix=".bundle") as file:
            file.write(base64.b64decode(parcel["bundle"]))
            file.flush()
            clone.run("bundle", "unbundle", file.name)
        clone.run(*is_whole)
    clone.run("update-ref", _PULLED + commit, commit)
    return commit


def _is_as_pulled(clone: Clone, branch: str, tip: str) -> bool:
    """A branch that the user has merged a pulled commit into may be at that commit too, and is theirs."""
    moves = clone.ask("log", "--walk-reflogs", "--format=%gs", f"refs/heads/{branch}", "--") or ""
    was_moved_by_a_pull = any(each.startswith("branch: ") and _PULLED in each for each in moves.splitlines())
    return was_moved_by_a_pull and bool(clone.ask("rev-parse", "--verify", "--quiet", _PULLED + tip))


def _contains(clone: Clone, tip: str, commit: str) -> bool:
    return clone.ask("merge-base", "--is-ancestor", commit, tip) is not None


def _require_unused(clone: Clone, branch: str, commit: str) -> None:
    if f"branch refs/heads/{branch}" in clone.run("worktree", "list", "--porcelain").split("\n"):
        raise Refusal(
            f"The branch {branch} is checked out, and roost leaves your files alone.",
            hint=f"The change is here as {commit[:12]}. Run `git reset --keep {commit[:12]}` on that branch.",
        )
