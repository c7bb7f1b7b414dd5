"""Questions about a repository and its checkouts. Nothing here changes either."""

import os
from collections.abc import Collection
from dataclasses import dataclass

from roost.git.carried import untracked_matching as untracked_matching
from roost.git.failures import printable
from roost.git.program import Git
from roost.model.checkouts import Sparse
from roost.model.errors import Refusal, refusal_for

_HEADS = "refs/heads/"
_REMOTES = "refs/remotes/"


@dataclass(frozen=True)
class Location:
    """Where a folder lies in a repository. Its paths have no symbolic links in them."""

    top: str  # of the checkout that holds the folder; for a bare repository, `git_dir`
    git_dir: str  # the one that all the repository's checkouts share
    main_checkout: str | None  # None for a bare repository
    subfolder: str  # from `top`; "" at the top
    branch: str | None  # None on a detached HEAD
    head: str | None  # None before the first commit
    origin: str | None  # as configured, so perhaps with credentials

    @property
    def is_bare(self) -> bool:
        return self.top == self.git_dir


def locate(folder: str | os.PathLike[str]) -> Location | None:
    """None for a plain folder."""
    git = Git(os.fspath(folder))
    found = git.attempt("rev-parse", "--is-inside-work-tree")
    if "not a git repository (or any" in found.errors:
        return None
    if "not a git repository" in found.errors:
        raise Refusal(
            f"{printable(git.folder)} is a checkout of a repository that has moved or is gone.",
            hint="If it has moved, run `git worktree repair` in it; for a project, `roost adopt NEW_PATH`.",
        )
    if found.status != 0:
        raise git.refusal("rev-parse", found)

    git_dir = _path(git, "--git-common-dir")
    if found.line == "true":
        top, subfolder = _path(git, "--show-toplevel"), git.line("rev-parse", "--show-prefix").rstrip("/")
        main = top if _path(git, "--git-dir") == git_dir else main_checkout(git_dir)
    else:
        main = main_checkout(git_dir)
        top, subfolder = main or git_dir, ""
    origin = git.ask("config", "--get", "remote.origin.url")
    return Location(top, git_dir, main, subfolder, current_branch(git), commit_of(git, "HEAD"), origin)


def main_checkout(git_dir: str) -> str | None:
    git = Git.of(git_dir)
    if git.line("rev-parse", "--is-bare-repository") == "true":
        return None
    if elsewhere := git.ask("config", "--get", "core.worktree"):  # as in a submodule
        return os.path.realpath(os.path.join(git_dir, elsewhere))
    return os.path.dirname(git_dir) if os.path.basename(git_dir) == ".git" else None


def resolve(git_dir: str, ref: str, *, checkout: str | None = None) -> str | None:
    """The commit that `ref` names. With `checkout`, HEAD~1 and the like are that checkout's.

    A branch wins over a tag of the same name, unlike in git, since a base is most often a branch.
    """
    git = Git(checkout) if checkout else Git.of(git_dir)
    return commit_of(git, _HEADS + ref) or commit_of(git, ref)


def commit_of(git: Git, revision: str) -> str | None:
    if "\0" in revision or revision.startswith(("-", "^")):
        return None
    if revision.startswith(":/"):  # a search of commit messages would take the suffix for more text
        revision = git.attempt("rev-parse", "--quiet", "--verify", revision).line
    found = git.attempt("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")
    if found.status not in (0, 1):
        # git also gives up on names such as "main@{upstream}"; only a broken repository is an error.
        git.run("rev-parse", "--git-dir")
    return found.line if found.status == 0 else None


def current_branch(git: Git) -> str | None:
    ref = git.ask("symbolic-ref", "--quiet", "HEAD")
    return ref and ref.removeprefix(_HEADS)


def branches(git_dir: str) -> list[str]:
    return Git.of(git_dir).lines("for-each-ref", "--format=%(refname:lstrip=2)", _HEADS)


def remote_branch(git_dir: str, name: str) -> str | None:
    """Such as "origin/x", if only a remote has the branch x. Among several remotes, origin wins."""
    git = Git.of(git_dir)
    refs = set(git.lines("for-each-ref", "--format=%(refname)", _HEADS, _REMOTES))
    if _HEADS + name in refs or name == "HEAD":
        return None
    remotes = sorted(git.lines("remote"), key=lambda remote: remote != "origin")
    return next((f"{remote}/{name}" for remote in remotes if f"{_REMOTES}{remote}/{name}" in refs), None)


def checkouts(git_dir: str) -> dict[str, str | None]:
    """The path and branch of each of git's worktrees, even one whose folder is gone."""
    found: dict[str, str | None] = {}
    path = ""
    for line in Git.of(git_dir).fields("worktree", "list", "--porcelain", "-z"):
        label, _, value = line.partition(" ")
        if label == "worktree":
            # For a submodule, git names the git directory in place of the main checkout.
            path = value if found or value != git_dir else main_checkout(git_dir) or value
            found[path] = None
        elif label == "branch":
            found[path] = value.removeprefix(_HEADS)
        elif label == "bare":
            del found[path]
    return found


def has_uncommitted(checkout: str, outside: Collection[str] = ()) -> bool:
    """Whether anything is staged, edited, or untracked and not ignored."""
    options = ("--porcelain", "--untracked-files=normal", "--ignore-submodules=none", "--no-renames")
    git = Git(checkout).with_variables(GIT_LITERAL_PATHSPECS="0")
    return bool(git.run("status", *options, "--", *(f":(exclude,literal){each}" for each in outside)).output)


def sparse_patterns(checkout: str) -> Sparse | None:
    git = Git(checkout)
    if not is_on(git, "core.sparseCheckout"):
        return None
    path = _path(git, "--git-path", "info/sparse-checkout")
    try:
        with open(path, "rb") as file:
            patterns = tuple(os.fsdecode(line) for line in file.read().splitlines())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise refusal_for(error, path) from error
    return Sparse(patterns, cone=is_on(git, "core.sparseCheckoutCone"))


def is_on(git: Git, setting: str) -> bool:
    return git.ask("config", "--type=bool", "--get", setting) == "true"


def _path(git: Git, *question: str) -> str:
    return os.path.realpath(git.line("rev-parse", "--path-format=absolute", *question))
