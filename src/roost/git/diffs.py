"""A worktree's change: where it starts, what it is, and whether it is kept anywhere else."""

import os
from collections.abc import Iterator

from roost.git import branches
from roost.git.entries import Entry, read_entries
from roost.git.program import Git, line_separated
from roost.git.repository import commit_of, resolve
from roost.git.trees import GITLINK, differences, empty_tree
from roost.model.changes import FileChange, Snapshot

# Plumbing ignores most of the user's diff and merge settings. These are the rest.
_SETTINGS = {
    "core.attributesFile": os.devnull,
    "core.quotePath": "false",
    "diff.indentHeuristic": "true",
    "diff.renameLimit": "1000",
    "diff.suppressBlankEmpty": "false",
    "merge.default": "text",
}
_DIFF = ("diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_MOST_LANDINGS = 50  # commits of a base that are tried as the one that took a change in


def fork_point(
    git_dir: str, head: str | None, base: str | None, started_at: str | None, merging: str | None = None
) -> str:
    """The tree-ish that a worktree's change is measured from.

    That is the newest commit in `head`'s history that is not the worktree's own work: where it
    last met its base or the base's upstream, or else where it started. During a merge the files
    already have what `merging` brings, so its history counts too.
    """
    git = Git.of(git_dir)
    start = commit_of(git, started_at) if started_at else None
    if head is None or base is None:
        return start or empty_tree(git)
    # A place of its own has only sent the commits that `head` needs.
    heads = [head, *filter(None, [merging and commit_of(git, merging)])]
    met = [commit for tip in _tips(git_dir, base) if (commit := git.ask("merge-base", tip, *heads))]
    # The start is newer than any meeting when the base has been rewound or rewritten since.
    if start and git.ask("merge-base", "--is-ancestor", start, head) is not None:
        met.append(start)
    return _newest(git, met) or start or empty_tree(git)


def patch(git_dir: str, old: str, new: str, only: Entry | None = None) -> bytes:
    """The difference in a form that `git apply` takes, with binary files, renames and modes."""
    options = ("--patch", "--binary", "--full-index", "--end-of-options")
    if not only:
        return _git(git_dir).run(*_DIFF, *options, old, new, "--").output
    # A path also matches a folder that took the file's place, or gave way to it.
    paths = {only.old_path, only.path}
    folders = [path for path in paths if not any(other.startswith(f"{path}/") for other in paths)]
    if GITLINK in (only.old_mode, only.new_mode):  # which reads as a folder itself
        folders = []
    wanted = [*(f":(literal){path}" for path in paths), *(f":(literal,exclude){path}/" for path in folders)]
    git = _git(git_dir).with_variables(GIT_LITERAL_PATHSPECS="0")
    return git.run(*_DIFF, *options, old, new, "--", *wanted).output


def patch_of_blobs(git_dir: str, old: str, new: str) -> str:
    """With no context, to show which lines changed."""
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--histogram")
    return _git(git_dir).line("diff", *options, "--unified=0", "--inter-hunk-context=0", old, new, "--")


def entries(git_dir: str, old: str, new: str, *, counted: bool = False) -> list[Entry]:
    """Counting lines reads both sides of every file, which takes most of the time."""
    options = ("-z", "--raw", *(["--numstat"] if counted else []), "--end-of-options")
    return read_entries(iter(_git(git_dir).fields(*_DIFF, *options, old, new, "--")))


def changed_files(git_dir: str, old: str, new: str) -> list[FileChange]:
    """The paths are for people: a byte that is not UTF-8 is spelled out."""
    return [entry.for_people() for entry in entries(git_dir, old, new, counted=True)]


def unsaved(git_dir: str, snapshot: Snapshot, base: str | None, started_at: str | None) -> list[FileChange]:
    """What only this checkout has: work that is neither on origin nor in its base.

    What the snapshot left out is not listed, though it is nowhere else either.
    """
    git = _git(git_dir)
    tips = _tips(git_dir, base) if base else []
    since = fork_point(git_dir, snapshot.head, base, started_at)
    if snapshot.head:
        since = _newest(git, [*_pushed(git, snapshot.head), *filter(None, [commit_of(git, since)])]) or since
    lost = changed_files(git_dir, since, snapshot.tree)
    if lost:
        if snapshot.branch and (pushed := commit_of(git, f"refs/remotes/origin/{snapshot.branch}")):
            tips.append(pushed)
        if any(_holds(git, commit, snapshot) for commit in _landings(git, tips, since, snapshot)):
            lost = []
    return lost


def left_behind(git_dir: str, branch: str, head: str | None) -> Snapshot | None:
    """The tip of `branch`, if no checkout is on it and it has commits that `head` lacks."""
    git, tip = Git.of(git_dir), branches.tip(git_dir, branch)
    if not tip or branches.checked_out_at(git_dir, branch):
        return None
    if head and git.ask("merge-base", "--is-ancestor", tip, head) is not None:
        return None
    return Snapshot(tip, git.line("rev-parse", f"{tip}^{{tree}}"), tip, branch)


def _git(git_dir: str) -> Git:
    return Git.of(git_dir).with_settings(_SETTINGS)


def _tips(git_dir: str, base: str) -> list[str]:
    """The base and its upstream: agents merge `origin/main` as readily as `main`."""
    git = Git.of(git_dir)
    upstream = commit_of(git, f"{base}@{{upstream}}") or commit_of(git, f"refs/remotes/origin/{base}")
    return list(dict.fromkeys(filter(None, [resolve(git_dir, base), upstream])))


def _newest(git: Git, commits: list[str]) -> str | None:
    """The first of `commits` that is not an ancestor of another."""
    if len(set(commits)) > 1:
        independent = git.lines("merge-base", "--independent", *commits)
        commits = [commit for commit in commits if commit in independent]
    return commits[0] if commits else None


def _pushed(git: Git, head: str) -> list[str]:
    """The latest commits in `head`'s history that origin has."""
    lines = git.lines("rev-list", "--boundary", head, "--not", "--remotes=origin", "--")
    return [line[1:] for line in lines if line.startswith("-")] if lines else [head]


def _landings(git: Git, tips: list[str], since: str, snapshot: Snapshot) -> Iterator[str]:
    """Commits that may hold the change: the tips, and earlier ones in case it was edited since."""
    yield from tips
    if tips and snapshot.head:
        paths = [change.path for change in differences(git, since, snapshot.tree) if "\n" not in change.path]
        question = line_separated([*tips, f"^{snapshot.head}", "--", *paths])
        yield from git.lines("rev-list", "--reverse", "--stdin", stdin=question)[:_MOST_LANDINGS]


def _holds(git: Git, commit: str, snapshot: Snapshot) -> bool:
    """Whether merging the snapshot into `commit` would change nothing, as after a squash or rebase."""
    merge = git.attempt("merge-tree", "--write-tree", "--no-messages", commit, snapshot.commit)
    return merge.status == 0 and merge.line == git.line("rev-parse", f"{commit}^{{tree}}")
