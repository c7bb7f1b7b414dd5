"""Moving a base branch, which the user may have checked out with edits of their own."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from roost.git import branches, folders, merges
from roost.git.failures import nearly_full, printable
from roost.git.layout import git_dir_of, open_checkout, registrations
from roost.git.program import Git
from roost.git.repository import commit_of
from roost.git.trees import ABSENT, differences, folders_above
from roost.model.errors import Refusal, disk_full
from roost.model.text import listed

_MARKS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
# During these HEAD is detached, and only such a file tells which branch it will return to.
_SET_ASIDE_IN = {
    "rebase-merge/head-name": "rebase",
    "rebase-apply/head-name": "rebase",
    "BISECT_START": "bisect",
}


@dataclass(frozen=True)
class Merged:
    tree: str
    conflicts: list[str]


def under_way(path: str) -> str | None:
    """Such as "rebase", if the checkout is in the middle of one."""
    git_dir = open_checkout(path).git_dir
    return next((what for mark, what in _MARKS.items() if os.path.lexists(os.path.join(git_dir, mark))), None)


def checkout_on(git_dir: str, branch: str) -> str | None:
    """The folder whose files move with the branch. git may still name one that has been deleted."""
    path = branches.checked_out_at(git_dir, branch)
    return path if path and git_dir_of(path) else None


def contains(git_dir: str, tip: str, commit: str) -> bool:
    return Git.of(git_dir).attempt("merge-base", "--is-ancestor", commit, tip).status == 0


def is_pushed(git_dir: str, branch: str, commit: str) -> bool:
    """Whether a remote's branch of that name is known to have the commit."""
    refs = Git.of(git_dir).lines(
        "for-each-ref", "--format=%(refname)", f"--contains={commit}", "refs/remotes/"
    )
    upstream = commit_of(Git.of(git_dir), f"{branch}@{{upstream}}")
    return any(ref.endswith(f"/{branch}") for ref in refs) or bool(
        upstream and contains(git_dir, upstream, commit)
    )


def merge(git_dir: str, ours: str, theirs: str) -> Merged:
    merged = merges.merge(Git.of(git_dir), ours, theirs)
    return Merged(merged.tree, merged.files)


def without(git_dir: str, tip: str, before: str, after: str) -> Merged:
    """`tip`, with the step from `before` to `after` taken back."""
    # Both sides are put on top of `after`, which a rebase may have taken out of the tip's history.
    ours, theirs = (
        Git.of(git_dir).line("commit-tree", "--no-gpg-sign", "-m", "Side", "-p", after, f"{side}^{{tree}}")
        for side in (tip, before)
    )
    return merge(git_dir, ours, theirs)


def advance(git_dir: str, branch: str, old: str, new: str, environment: Mapping[str, str]) -> bool:
    """Returns False, having done nothing, if it is no longer at `old`."""
    checkout = _free_checkout(git_dir, branch, environment)
    if branches.tip(git_dir, branch) != old:
        return False
    with _moving(git_dir) as lock:
        if checkout:
            # The user's own options for this branch could turn the merge into a squash.
            plain = {f"branch.{branch}.mergeOptions": "", "merge.verifySignatures": "false"}
            git = checkout.with_settings(plain).with_variables(GIT_REFLOG_ACTION="roost land").with_lock(lock)
            outcome = git.attempt(
                "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", new
            )
        else:
            git = Git.of(git_dir).with_lock(lock)
            outcome = git.attempt("update-ref", "-m", "roost land", f"refs/heads/{branch}", new, old)
    if not outcome.status or branches.tip(git_dir, branch) != old:
        return not outcome.status
    if checkout and (names := [line[1:] for line in outcome.errors.split("\n") if line.startswith("\t")]):
        raise _in_the_way(checkout, names)
    raise git.refusal("merge" if checkout else "update-ref", outcome)


def retreat(git_dir: str, branch: str, old: str, new: str, environment: Mapping[str, str]) -> None:
    """Back from `old` to `new`. Edits to other files stay as they are, staged or not."""
    checkout = _free_checkout(git_dir, branch, environment)
    with _moving(git_dir) as lock:
        if checkout:
            _move_files(checkout.with_lock(lock), old, new)
        Git.of(git_dir).with_lock(lock).run(
            "update-ref", "-m", "roost undo", f"refs/heads/{branch}", new, old
        )


def has_half_retreated(git_dir: str, branch: str, old: str, new: str) -> bool:
    """Whether a `retreat` that was cut off has moved the checkout's files, and not the branch."""
    path = checkout_on(git_dir, branch)
    if not path or branches.tip(git_dir, branch) != old:
        return False
    touched = {change.path for change in differences(Git(path), old, new)}
    return bool(touched) and touched.isdisjoint(staged_against(Git(path), new))


def require_still(git_dir: str) -> None:
    """The git of a server that was killed may be moving a base even now."""
    with suppress(FileNotFoundError), _lock_of(git_dir) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(
                f"git is still moving a branch of {printable(git_dir)}.", hint="Wait for it."
            ) from None
        except OSError:
            return  # NFS can't lock a folder


@contextmanager
def _moving(git_dir: str) -> Iterator[int]:
    with _lock_of(git_dir) as lock:
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_SH)
        yield lock


@contextmanager
def _lock_of(git_dir: str) -> Iterator[int]:
    descriptor = os.open(os.path.join(git_dir, "refs"), os.O_RDONLY)
    try:
        yield descriptor
    finally:
        with suppress(OSError):  # a daemon that git has started would go on holding it
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)


def _move_files(checkout: Git, old: str, new: str) -> None:
    changes = differences(checkout, old, new)
    touched = {change.path for change in changes}
    if touched.isdisjoint(staged_against(checkout, new)):
        return  # a try that was cut off has moved them already
    checkout.attempt("update-index", "-q", "--refresh")
    edited = staged_against(checkout, old) | set(checkout.fields("diff-files", "-z", "--name-only"))
    returning = (change.path for change in changes if change.old_mode == ABSENT)
    if names := (touched & edited) | {path for path in returning if _is_taken(checkout, path, touched)}:
        raise _in_the_way(checkout, sorted(names))
    checkout.run("read-tree", "-m", "-u", old, new)


def staged_against(checkout: Git, commit: str) -> set[str]:
    return set(checkout.fields("diff-index", "--cached", "-z", "--name-only", commit, "--"))


def _is_taken(checkout: Git, path: str, leaving: set[str]) -> bool:
    """git would overwrite an ignored file there."""
    if leaving.intersection(folders_above(path)):
        return False
    if any(each.startswith(f"{path}/") for each in leaving):
        return bool(checkout.fields("ls-files", "-z", "--others", "--", f"{path}/"))
    return os.path.lexists(os.path.join(checkout.folder, path)) or bool(
        folders.obstacle_above(checkout.folder, path)
    )


def _free_checkout(git_dir: str, branch: str, environment: Mapping[str, str]) -> Git | None:
    """The one that is on the branch, if any. Refuses unless git can move its files now."""
    path = checkout_on(git_dir, branch)
    busy = under_way(path) if path else None
    for own in (git_dir, *registrations(git_dir)):
        for name, what in _SET_ASIDE_IN.items():
            if folders.read_text(os.path.join(own, name)).removeprefix("refs/heads/") == branch:
                busy = what
    if busy:
        raise Refusal(
            f"{printable(branch)} is in the middle of a {busy}.", hint="Finish or abort that, then try again."
        )
    if path and nearly_full(path):  # git would leave some of the user's files empty
        raise disk_full(printable(path))
    return Git(path, environment) if path else None


def _in_the_way(checkout: Git, names: list[str]) -> Refusal:
    folder, files = printable(checkout.folder), listed(map(printable, names))
    return Refusal(
        f"Your own files in {folder} would be overwritten: {files}.",
        hint="Commit them or move them aside, then try again.",
    )
