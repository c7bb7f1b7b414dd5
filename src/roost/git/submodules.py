"""Checking out a worktree's submodules."""

import os
from collections.abc import Collection, Iterator

from roost.git import folders
from roost.git.failures import printable
from roost.git.layout import git_dir_of
from roost.git.program import Git
from roost.git.repository import commit_of, current_branch, main_checkout
from roost.git.trees import GITLINK, changed_entries, index_entries
from roost.model.errors import DiskFull, Refusal


def check_out(
    git: Git,
    source: str,
    worktree: str | None = None,
    vacant: Collection[str] = (),
    *,
    if_possible: bool = False,
) -> None:
    """Check out those that are in use in the repository `source`, from its own copies where it has them.

    That needs no network, and finds commits that were never pushed. `worktree` may have more.
    With `if_possible`, which is for a new checkout, the folder of one that can't be had stays empty.
    """
    if not os.path.isfile(os.path.join(git.folder, ".gitmodules")):
        return
    commits = {e.path: e.object_id for e in index_entries(git, unusual_only=True) if not e.skips_worktree}
    for section, path in _declared(git):
        if path not in commits or path in vacant or not _is_in_use(Git.of(source), section):
            continue
        copies = list(_copies(source, section.removeprefix("submodule."), path))
        if worktree and (its_own := git_dir_of(os.path.join(worktree, path))):
            copies.append(its_own)
        try:
            if copy := next((copy for copy in copies if commit_of(Git.of(copy), commits[path])), None):
                _clone_copy(git, section, path, copy)
            else:
                git.run("submodule", "update", "--quiet", "--init", "--recursive", "--", path)
        except Refusal as refusal:
            if not if_possible or isinstance(refusal, DiskFull):
                raise
            folders.remove(folder := os.path.join(git.folder, path))  # a clone at some other commit
            os.makedirs(folder)


def follow(git: Git, source: str, old: str, new: str) -> None:
    """Move those that are where the tree `old` has them to where `new` does, if that needs no network.

    One that is on a branch, or whose own edits are in the way, stays as it is.
    """
    wanted = {e.path: e.object_id for e in changed_entries(git, old, new) if e.mode == GITLINK}
    had = {e.path: e.object_id for e in changed_entries(git, new, old)} if wanted else {}
    for section, path in _declared(git) if wanted else ():
        inner = Git(os.path.join(git.folder, path))
        if path not in wanted or not git_dir_of(inner.folder) or current_branch(inner):
            continue
        if commit_of(inner, "HEAD") != had[path]:
            continue
        for copy in _copies(source, section.removeprefix("submodule."), path):
            if not commit_of(inner, wanted[path]):
                inner.attempt("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", copy, wanted[path])
        inner.attempt("checkout", "--quiet", "--detach", "--no-overwrite-ignore", wanted[path])


def lacking(source: str, old: str, new: str) -> list[str]:
    """Those that `new` moves to a commit which the repository's own copies don't have."""
    git = Git.of(source)
    wanted = {e.path: e.object_id for e in changed_entries(git, old, new) if e.mode == GITLINK}
    for section, path in _declared(git, f"--blob={new}:.gitmodules") if wanted else ():
        copies = _copies(source, section.removeprefix("submodule."), path)
        if path in wanted and any(commit_of(Git.of(copy), wanted[path]) for copy in copies):
            del wanted[path]
    return list(map(printable, wanted))


def checked_out(path: str) -> Iterator[str]:
    """The folders of the submodules below a checkout. Each is yielded before git is run in it."""
    for entry in index_entries(Git(path), unusual_only=True):
        folder = os.path.join(path, entry.path)
        if entry.mode == GITLINK and os.path.lexists(os.path.join(folder, ".git")):
            yield folder
            yield from checked_out(folder)


def declared_paths(git: Git) -> set[str]:
    return {path for _, path in _declared(git)}


def _declared(git: Git, where: str = "--file=.gitmodules") -> Iterator[tuple[str, str]]:
    """Each one's section in .gitmodules, and its path."""
    listing = git.ask("config", where, "-z", "--get-regexp", r"^submodule\..*\.path$") or ""
    for entry in listing.split("\0")[:-1]:
        key, _, path = entry.partition("\n")
        yield key.removesuffix(".path"), path


def _is_in_use(source: Git, section: str) -> bool:
    if active := source.ask("config", "--type=bool", "--get", f"{section}.active"):
        return active == "true"
    return bool(
        source.ask("config", "--get", f"{section}.url")
        or source.ask("config", "--get", "submodule.active") == "."
    )


def _copies(source: str, name: str, path: str) -> Iterator[str]:
    absorbed = os.path.join(source, "modules", name)
    if ".." not in name.split("/") and not os.path.isabs(name) and os.path.isfile(f"{absorbed}/HEAD"):
        yield absorbed
    if (top := main_checkout(source)) and (embedded := git_dir_of(os.path.join(top, path))):
        yield embedded


def _clone_copy(git: Git, section: str, path: str, copy: str) -> None:
    # For this command only: the repository's configuration is the user's.
    settings = {f"{section}.url": copy, f"{section}.active": "true", "protocol.file.allow": "always"}
    git.with_settings(settings).run("submodule", "update", "--quiet", "--no-recommend-shallow", "--", path)
    inner = Git(os.path.join(git.folder, path), git.environment)
    if not git_dir_of(inner.folder):
        return  # its `update` setting is "none"
    if origin := Git.of(copy).ask("config", "--get", "remote.origin.url"):
        inner.run("config", "--", "remote.origin.url", origin)
    check_out(inner, copy)
    if os.path.isfile(os.path.join(inner.folder, ".gitmodules")):
        # Or `git submodule status` would call those that were just checked out uninitialised.
        for folder in checked_out(inner.folder):
            if (nested := os.path.relpath(folder, inner.folder)) in inner.fields(
                "ls-files", "-z", "--", nested
            ):
                inner.run("submodule", "init", "--quiet", "--", nested)
