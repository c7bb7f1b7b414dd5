"""A checkout for checks. Its repository only borrows objects, so they can harm no other."""

import os
import time
from collections.abc import Mapping

from roost.git import carrying, folders, submodules
from roost.git.layout import git_dir_of, open_checkout
from roost.git.program import Git
from roost.git.trees import empty_tree
from roost.model.errors import DiskFull, Refusal


def fetch_what_is_missing(
    repository: str, commit: str, environment: Mapping[str, str], timeout: float
) -> None:
    """A partial clone lacks the files outside its sparse checkout, and a borrower can't fetch them."""
    git = Git.of(repository, environment)
    if not git.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
        return
    objects = git.lines("rev-list", "--objects", "--no-walk", "--missing=print", commit, "--")
    if any(line.startswith("?") for line in objects):
        # To count their lines, git fetches them all in one go.
        git.run("diff-tree", "-r", "--shortstat", empty_tree(git), commit, "--", timeout=timeout)


def prepare(path: str, repository: str, commit: str, environment: Mapping[str, str], worktree: str) -> None:
    """Its files become the commit's. Ignored ones stay, so that dependencies and caches serve again."""
    try:
        _check_out(path, repository, commit, environment, worktree)
    except Refusal as refusal:
        if isinstance(refusal, DiskFull):
            raise
        folders.remove(path)  # an earlier check may have done anything to it
        _check_out(path, repository, commit, environment, worktree)


def _check_out(
    path: str, repository: str, commit: str, environment: Mapping[str, str], worktree: str
) -> None:
    git_dir, source = os.path.join(path, ".git"), Git.of(repository)
    if os.path.islink(git_dir) or os.path.isfile(git_dir):  # it leads to a repository that isn't ours
        folders.remove(git_dir)
    _outlast_the_second(git_dir)
    if git_dir_of(path):
        carrying.take_out(open_checkout(path))  # or the user's edits to them would never arrive
    # Made anew, but for the index: no hook, setting or ref of an earlier check's remains.
    for name in os.listdir(git_dir) if os.path.isdir(git_dir) else ():
        if name not in ("index", "modules"):
            folders.remove(os.path.join(git_dir, name))
    os.makedirs(path, exist_ok=True)
    object_format = source.line("rev-parse", "--show-object-format")
    Git(path).run("init", "--quiet", "--template=", f"--object-format={object_format}")
    folders.write_whole(f"{git_dir}/objects/info/alternates", os.fsencode(f"{repository}/objects\n"))
    for name in ("shallow", "info/exclude"):
        if text := folders.read_text(os.path.join(repository, name)):
            folders.write_whole(os.path.join(git_dir, name), os.fsencode(f"{text}\n"))
    # Tools such as setuptools-scm take the version from these.
    tags = source.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags/").output
    folders.write_whole(os.path.join(git_dir, "packed-refs"), tags)

    git = Git(path, environment, {"GIT_DIR": git_dir, "GIT_WORK_TREE": path})
    git = git.with_settings({"lfs.storage": os.path.join(repository, "lfs")})
    git.run("read-tree", "--reset", "-u", commit)
    git.run("update-ref", "--no-deref", "HEAD", commit)
    git.run("clean", "--quiet", "-ffd")
    if os.path.isfile(os.path.join(path, ".gitmodules")):
        if origin := source.ask("config", "--get", "remote.origin.url"):  # their addresses may be relative
            git.run("config", "--", "remote.origin.url", origin)
        submodules.check_out(Git(path, environment), repository, worktree)
        for folder in submodules.checked_out(path):
            Git(folder, environment).run("read-tree", "--reset", "-u", "HEAD")
            Git(folder, environment).run("clean", "--quiet", "-ffd")


def _outlast_the_second(git_dir: str) -> None:
    """Python's bytecode, among other caches, takes a file of the same size and second for the same file."""
    if os.path.isfile(index := os.path.join(git_dir, "index")):
        time.sleep(min(max(int(os.path.getmtime(index)) + 1.02 - time.time(), 0), 1.02))
