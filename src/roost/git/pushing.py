"""Putting a commit on a remote's branch, from the repository alone: no hook runs, and no checkout is read."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from roost.git import personal
from roost.git.failures import gist, printable
from roost.git.program import Git, Outcome, line_separated
from roost.git.remote import refusal_from_remote
from roost.git.repository import commit_of, main_checkout
from roost.model.errors import Denied, Refusal
from roost.model.remotes import is_url, without_credentials

_HEADS = "refs/heads/"
_REJECTED = re.compile(r"^!\t[^\t]*\t(?P<why>.*)", re.M)
_NOT_PERMITTED = re.compile(r"permission denied|not allowed to push code to this", re.I)
_GIVE_TOKEN = r"""!f() { printf 'username=oauth2\npassword=%s\n' "$ROOST_PUSH_TOKEN"; }; f"""


@dataclass(frozen=True)
class Tips:
    default: str | None
    commits: Mapping[str, str]  # by branch


@dataclass(frozen=True)
class Remote:
    git_dir: str
    name: str  # or its address, if the repository has no name for it
    environment: Mapping[str, str] = field(repr=False)
    token: str | None = field(default=None, repr=False)  # in place of the user's credential helpers

    def url(self, *, push: bool = False) -> str:
        """After the user's `insteadOf` rules, and perhaps with credentials."""
        git = Git.of(self.git_dir, self.environment)
        if push and self.name in git.lines("remote"):
            return git.line("remote", "get-url", "--push", "--", self.name)
        return git.line("ls-remote", "--get-url", "--", self.name)

    def address(self) -> str:
        """By which its forge knows it: a rule that leads to a folder hides the host."""
        if is_url(url := self.url()) and not url.startswith("file:"):
            return without_credentials(url)
        configured = Git.of(self.git_dir).ask("config", "--get", f"remote.{self.name}.url")
        return without_credentials(configured or self.name)

    def tips(self, branches: Iterable[str], timeout: float) -> Tips:
        """As they are now, where a push would go."""
        refs = [_HEADS + branch for branch in branches]
        listing = self._run(
            "ls-remote", "--symref", "--", self._for_pushing(), "HEAD", *refs, timeout=timeout
        )
        default, commits = None, {}
        for target, _, ref in (line.partition("\t") for line in listing.line.split("\n")):
            if ref == "HEAD" and target.startswith(f"ref: {_HEADS}"):
                default = target.removeprefix(f"ref: {_HEADS}")
            elif ref in refs and not target.startswith("ref: "):
                commits[ref.removeprefix(_HEADS)] = target
        return Tips(default, commits)

    def fetch(self, refspec: str, timeout: float) -> None:
        """No ref changes that `refspec` doesn't name."""
        quietly = ("--quiet", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules")
        self._run("fetch", *quietly, "--no-tags", "--no-prune", "--", self.name, refspec, timeout=timeout)

    def track(self, branch: str, timeout: float) -> str:
        """Bring its remote-tracking ref up to date, and return that."""
        ref = f"refs/remotes/{self.name}/{branch}"
        Git.of(self.git_dir).run("check-ref-format", ref)
        self.fetch(f"+{_HEADS}{branch}:{ref}", timeout)
        return ref

    def push(self, commit: str, branch: str, *, replacing: str | None, timeout: float) -> None:
        """A fast-forward, unless `replacing` names the very commit that may be overwritten."""
        if os.path.isdir(os.path.join(self.git_dir, "lfs", "objects")):
            self._push_large_files(commit, timeout)
        lease = [f"--force-with-lease={_HEADS}{branch}:{replacing}"] if replacing else []
        only_that = ("--no-verify", "--no-follow-tags", "--recurse-submodules=no")
        refspec = f"{commit}:{_HEADS}{branch}"
        self._run("push", "--porcelain", *only_that, *lease, "--", self.name, refspec, timeout=timeout)

    def _push_large_files(self, commit: str, timeout: float) -> None:
        """What the hook of Git LFS would do."""
        git = self._git()
        if git.attempt("lfs", "version").status == 0:
            self._run("lfs", "push", self.name, commit, timeout=timeout)
        elif git.ask("grep", "--quiet", "filter=lfs", commit, "--", ".gitattributes") is not None:
            raise Refusal(
                "The repository uses Git LFS, which is not installed.",
                hint="Install git-lfs and put it on your PATH, so that the large files are pushed too.",
            )

    def _for_pushing(self) -> str:
        return url if (url := self.url(push=True)) != self.url() else self.name

    def _git(self) -> Git:
        git = Git.of(self.git_dir, self.environment).with_settings({f"remote.{self.name}.mirror": "false"})
        personal.require_no_login_of_its_own(git)
        if not is_url(self.url()):  # a path may be relative to the user's checkout
            git = replace(git, folder=main_checkout(self.git_dir) or self.git_dir)
        if not self.token:
            return git
        url = urlsplit(without_credentials(self.url(push=True)))
        # The empty value drops the user's helpers, which would store the token.
        helpers = {"credential.helper": "", f"credential.{url.scheme}://{url.netloc}.helper": _GIVE_TOKEN}
        return git.with_settings(helpers).with_variables(ROOST_PUSH_TOKEN=self.token)

    def _run(self, command: str, *arguments: str, timeout: float) -> Outcome:
        git = self._git()
        outcome = git.attempt(command, *arguments, timeout=timeout)
        if outcome.status == 0:
            return outcome
        if rejected := _REJECTED.search(outcome.line):
            said = [line.removeprefix("remote:") for line in outcome.errors.splitlines() if "remote:" in line]
            raise (Denied if _NOT_PERMITTED.search(outcome.line + outcome.errors) else Refusal)(
                f"{printable(without_credentials(self.name))} refused the push: "
                f"{gist(' '.join([rejected['why'], *' '.join(said).split()]))}.",
                hint="See to what it says, then land again.",
            )
        doing = {"push": "push to", "lfs": "push large files to"}.get(command, "reach")
        raise refusal_from_remote(git, doing, self.url(push=command != "fetch"), outcome)


def remotes_for(git_dir: str, branch: str | None, base: str | None) -> tuple[str, str] | None:
    """The remote that has `base`, and the one that git would push `branch` to. None for neither."""
    git = Git.of(git_dir)
    names = git.lines("remote")

    def first_known(*wanted: str | None) -> str | None:
        return next((name for name in wanted if name in names), None)

    def setting(key: str) -> str | None:
        return git.ask("config", "--get", key)

    of_base = next((name for name in names if base and base.startswith(f"{name}/")), None)
    only = names[0] if len(names) == 1 else None
    upstream = first_known(base and setting(f"branch.{base}.remote"), of_base, "origin", only)
    if not upstream:
        return None
    chosen = first_known(branch and setting(f"branch.{branch}.pushRemote"), setting("remote.pushDefault"))
    return upstream, chosen or upstream


def has(git_dir: str, commit: str) -> bool:
    return commit_of(Git.of(git_dir), commit) is not None


def commits_beyond(git_dir: str, commit: str, others: Iterable[str]) -> int:
    """How many of `commit` and its ancestors none of `others` leads to."""
    revisions = line_separated([commit, *(f"^{other}" for other in others)])
    return int(Git.of(git_dir).line("rev-list", "--count", "--ignore-missing", "--stdin", stdin=revisions))
