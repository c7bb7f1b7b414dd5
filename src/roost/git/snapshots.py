"""Committing a checkout's files, and leaving its branch, index, stash and files alone.

A snapshot's message says what it left out and under which limits, so a restore needs only commits.
"""

import contextlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from roost.git import folders
from roost.git.failures import printable
from roost.git.layout import Checkout, open_checkout, scratch_folder
from roost.git.program import Git
from roost.git.repository import commit_of, current_branch
from roost.git.staging import Limits, Staging
from roost.model.changes import LeftOut, Snapshot
from roost.model.errors import DiskFull, NotFound, Refusal

_SUBJECT = "roost checkpoint"
_LATEST = "latest.json"
_RETRIES = 2  # git gives up on a file that changes or goes while it is being read
_MOST_NAMED = 200


@dataclass(frozen=True)
class Notes:
    limits: Limits
    left_out: dict[str, str]


def take(path: str, size_limit: int, file_limit: int) -> Snapshot:
    checkout = open_checkout(path)
    with scratch_folder(checkout) as scratch:
        return capture(checkout, scratch, Limits(size_limit, file_limit))


def take_as_checked_out(path: str, size_limit: int, file_limit: int) -> Snapshot:
    """Of a checkout that was made just now, where a look at the files would have git read them all again."""
    checkout = open_checkout(path)
    with scratch_folder(checkout):
        tree = checkout.git.line("rev-parse", "--verify", "HEAD^{tree}")
        return commit_files(checkout, tree, Notes(Limits(size_limit, file_limit), {}))


def capture(
    checkout: Checkout, scratch: str, limits: Limits, amend: Callable[[Staging], None] | None = None
) -> Snapshot:
    """`amend` may stage more than a snapshot would hold."""
    retries = _RETRIES
    while True:
        staging = Staging(checkout, scratch, limits)
        try:
            staging.stage()
            if amend:
                amend(staging)
            return commit_files(checkout, staging.tree(), Notes(limits, staging.left_out))
        except Refusal as refusal:
            if isinstance(refusal, DiskFull) or not retries:
                raise
            retries -= 1
            staging.forget()


def require_true(git_dir: str, snapshot: Snapshot) -> None:
    """For one from a steward that an agent can reach. Review shows its tree, and landing takes its head."""
    git, branch = Git.of(git_dir), snapshot.branch
    parts = git.lines("rev-list", "--no-walk", "--format=%T %P", "--end-of-options", snapshot.commit, "--")
    if (
        parts != [f"commit {snapshot.commit}", f"{snapshot.tree} {snapshot.head or ''}"]
        or not re.fullmatch(r"[0-9a-f]*", snapshot.merging or "")
        or (branch and (branch[0] == "-" or git.attempt("check-ref-format", f"refs/heads/{branch}").status))
    ):
        raise Refusal("The workspace's checkpoint is not what it says it is.", hint="Run `git fsck` in it.")


def notes_of(git: Git, commit: str) -> Notes:
    if found := commit_of(git, commit):
        message = git.line("cat-file", "commit", found).partition(f"\n\n{_SUBJECT}\n\n")[2]
        with contextlib.suppress(ValueError):
            notes = json.loads(message)
            return Notes(Limits(notes["size_limit"], notes["file_limit"]), notes["left_out"])
    raise NotFound(
        f"The repository of {printable(git.folder)} has no checkpoint with the commit {commit}.",
        hint="Its ref below refs/roost/ may have been deleted. Choose another checkpoint.",
    )


def commit_files(checkout: Checkout, tree: str, notes: Notes) -> Snapshot:
    """The caller has the checkout's `scratch_folder`."""
    git = checkout.git
    head = commit_of(git, "HEAD")
    body = {"size_limit": notes.limits.size, "file_limit": notes.limits.files, "left_out": notes.left_out}
    message = f"{_SUBJECT}\n\n{json.dumps(body, indent=1, sort_keys=True)}\n"
    # A timer asks every few seconds, and must not litter the repository while nothing changes.
    content, latest = [tree, head, message], folders.read_json(checkout.own_file(_LATEST))
    commit = commit_of(git, latest["commit"]) if latest.get("content") == content else None
    if commit is None:
        parents = ("-p", head) if head else ()
        commit = git.line("commit-tree", "--no-gpg-sign", *parents, tree, stdin=message.encode())
        folders.write_json(checkout.own_file(_LATEST), {"content": content, "commit": commit})
    branch = current_branch(git)
    is_merging = os.path.exists(os.path.join(checkout.git_dir, "MERGE_HEAD"))
    merging = commit_of(git, "MERGE_HEAD") if is_merging else None
    return Snapshot(commit, tree, head, branch and printable(branch), _named(notes.left_out), merging)


def _named(left_out: dict[str, str]) -> tuple[LeftOut, ...]:
    named = [LeftOut(printable(path), reason) for path, reason in sorted(left_out.items())]
    if len(named) > _MOST_NAMED:
        rest = f"{len(named) - _MOST_NAMED:,} more, which the commit's message lists"
        named[_MOST_NAMED:] = [LeftOut("…", rest)]
    return tuple(named)
