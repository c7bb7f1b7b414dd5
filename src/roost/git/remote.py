"""Cloning and fetching with the user's own authentication, and without ever asking for any."""

import contextlib
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Mapping

from roost.git import personal
from roost.git.failures import gist, printable
from roost.git.program import Git, Outcome, line_separated
from roost.git.repository import commit_of, current_branch
from roost.model.errors import Denied, DiskFull, NotFound, Refusal, refusal_for
from roost.model.remotes import without_credentials

_ORIGIN_HEAD = "refs/remotes/origin/HEAD"
_DENIED = re.compile(
    r"Permission denied \(|Authentication failed|could not read (Username|Password)|returned error: 40[13]"
    r"|Permission to \S+ denied|not allowed to push code"
)


def clone(
    url: str, into: str, *, environment: Mapping[str, str], ssh_key: str | None, timeout: float = 3600
) -> None:
    """Make `into` a bare repository with origin's branches as `origin/*` and none of its own.

    It appears whole or not at all. A named key is remembered, so a push from a worktree uses it too.
    """
    into = os.path.abspath(into)
    try:
        if os.path.lexists(into) and os.listdir(into):
            raise Refusal(f"{printable(into)} already exists.", hint="Move it away, or choose another name.")
        os.makedirs(os.path.dirname(into), exist_ok=True)
        partial = tempfile.mkdtemp(prefix=".cloning-", dir=os.path.dirname(into))
        try:
            git = with_key(Git(partial, environment), ssh_key)
            outcome = git.attempt("clone", "--bare", "--origin=origin", "--", url, ".", timeout=timeout)
            if outcome.status != 0:
                raise refusal_from_remote(git, "clone", url, outcome)
            _track_origin(Git.of(partial), ssh_key)
            os.rename(partial, into)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise refusal_for(error, into) from error


def fetch(git_dir: str, *, environment: Mapping[str, str], ssh_key: str | None, timeout: float) -> None:
    """Bring `origin/*` up to date. Local branches and tags stay as they are."""
    fetch_with(with_key(Git.of(git_dir, environment), ssh_key), timeout)


def fetch_with(git: Git, timeout: float) -> None:
    url = git.ask("config", "--get", "remote.origin.url")
    if url is None:
        raise NotFound("The repository has no remote named origin.", hint="Run `git remote add origin URL`.")
    personal.require_no_login_of_its_own(git)
    # A mirror's refspecs write to local branches. Those of a single-branch clone are worth keeping.
    configured = (git.ask("config", "--get-all", "remote.origin.fetch") or "").split("\n")
    refspecs = [spec for spec in configured if ":refs/remotes/" in spec or spec.startswith("^")]
    git = git.with_settings({"fetch.pruneTags": "false", "remote.origin.pruneTags": "false"})
    outcome = git.attempt(
        *("fetch", "--quiet", "--prune", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules"),
        *("origin", *(refspecs or ["+refs/heads/*:refs/remotes/origin/*"])),
        timeout=timeout,
    )
    if outcome.status != 0:
        raise refusal_from_remote(git, "fetch", url, outcome)
    if commit_of(git, _ORIGIN_HEAD) is None:
        # The default branch is new or renamed. Without an answer, `default_branch` goes by name.
        with contextlib.suppress(Refusal):
            git.run("remote", "set-head", "origin", "--auto", timeout=timeout)


def default_branch(git_dir: str) -> str | None:
    """Such as "origin/main", as of the last fetch."""
    git = Git.of(git_dir)
    named = git.ask("symbolic-ref", "--quiet", _ORIGIN_HEAD)
    present = git.lines("for-each-ref", "--format=%(refname)", "refs/remotes/origin/")
    only = present[0] if len(present) == 1 else None
    for ref in (named, "refs/remotes/origin/main", "refs/remotes/origin/master", only):
        if ref and ref in present:
            return ref.removeprefix("refs/remotes/")
    return None


def _track_origin(git: Git, ssh_key: str | None) -> None:
    """A bare clone copies branches as local ones, which would go stale and shadow origin's."""
    default = current_branch(git)
    moves = git.lines(
        "for-each-ref",
        "--format=create refs/remotes/origin/%(refname:lstrip=2) %(objectname)%0adelete %(refname)",
        "refs/heads/",
    )
    git.run("update-ref", "--stdin", stdin=line_separated(moves))
    if default and commit_of(git, f"refs/remotes/origin/{default}"):
        git.run("symbolic-ref", _ORIGIN_HEAD, f"refs/remotes/origin/{default}")
    git.run("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    git.run("config", "submodule.active", ".")
    if ssh_key:
        git.run("config", "core.sshCommand", _ssh_command(ssh_key))


def with_key(git: Git, ssh_key: str | None) -> Git:
    """A key's file is the machine user's, so it serves nobody else."""
    if ssh_key is None or personal.is_personal(git.environment):
        return git
    if not os.path.isfile(os.path.expanduser(ssh_key)):
        raise NotFound(f"There is no SSH key at {printable(ssh_key)}.", hint="Name a private key's file.")
    return git.with_variables(GIT_SSH_COMMAND=_ssh_command(ssh_key))


def _ssh_command(key: str) -> str:
    return shlex.join(["ssh", "-i", os.path.abspath(os.path.expanduser(key)), "-o", "IdentitiesOnly=yes"])


def refusal_from_remote(git: Git, command: str, url: str, outcome: Outcome) -> Refusal:
    if isinstance(refusal := git.refusal(command, outcome), DiskFull):
        return refusal
    shown = printable(without_credentials(url))
    if personal.is_personal(git.environment):
        return _refusal_for_a_person(command, shown, outcome.errors)
    try_it = f"`git ls-remote {shlex.quote(shown)}`"
    if "Host key verification failed" in outcome.errors:
        return Refusal(
            f"ssh does not know the host of {shown}.", hint=f"Run {try_it} once, to check its key."
        )
    if _DENIED.search(outcome.errors):
        return Denied(
            f"{shown} needs credentials that git does not have.",
            hint=f"Set up a credential helper or an SSH key, so that {try_it} works without a prompt.",
        )
    return Refusal(
        f"Can't {command} {shown}: {gist(outcome.errors)}.",
        hint=f"Check the address and your connection with {try_it}.",
    )


def _refusal_for_a_person(command: str, url: str, errors: str) -> Refusal:
    """They have no shell on this machine to try it in."""
    if "Host key verification failed" in errors:
        return Refusal(
            f"The host of {url} has another key than it had.",
            hint="If that is as it should be, an operator can remove the old one; docs/accounts.md says how.",
        )
    if _DENIED.search(errors):
        return Denied(f"{url} does not let you in.", hint=personal.how_to_connect(url))
    if "transport 'file' not allowed" in errors:
        return Denied(
            "The project's remote is a folder on the server, which only the server's own user may reach.",
            hint="Ask its owner to give it a remote on a git host.",
        )
    return Refusal(
        f"Can't {command} {url}: {gist(errors)}.",
        hint="Check the address, and that `roost account` shows a key or token that may reach it.",
    )
