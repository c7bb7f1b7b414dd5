"""The user's own clone, as far as a client must know it to work with a server that can't see it."""

import os
import subprocess
from dataclasses import dataclass

from roost.client.ssh_aliases import without_alias
from roost.model.errors import NotFound, Refusal
from roost.model.far_checkouts import FarCheckout
from roost.model.remotes import is_on_a_host, without_credentials
from roost.model.text import counted

_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",  # or `git status` would rewrite the index
    "GIT_NO_LAZY_FETCH": "1",
}


@dataclass(frozen=True)
class Clone:
    folder: str
    subfolder: str

    @staticmethod
    def around(folder: str) -> "Clone | None":
        try:
            prefix = Clone(folder, "").ask("rev-parse", "--show-prefix")
        except NotFound:
            return None
        return None if prefix is None else Clone(folder, prefix.rstrip("/"))

    def run(self, *arguments: str) -> str:
        done = self._git(arguments)
        if done.returncode:
            said = " ".join(done.stderr.split()).removeprefix("fatal: ").rstrip(".")
            raise Refusal(f"git {arguments[0]} failed: {said}.", hint=f"Put that right in {self.folder}.")
        return done.stdout.removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """None if it fails."""
        done = self._git(arguments)
        return None if done.returncode else done.stdout.removesuffix("\n")

    def origin(self) -> str | None:
        """Only one that another machine could reach, and without a password or token."""
        url = self.ask("remote", "get-url", "origin")
        return without_alias(without_credentials(url)) if url and is_on_a_host(url) else None

    def from_afar(self) -> FarCheckout | None:
        origin = self.origin()
        return FarCheckout(origin, self._branch_on_origin() or "", self.subfolder) if origin else None

    def left_behind(self) -> list[str]:
        """What a worktree that starts from origin lacks of this checkout, in words."""
        notices, branch = [], self._branch_on_origin()
        if not branch:
            own = self.ask("symbolic-ref", "--quiet", "--short", "HEAD")
            what = f"Your branch {own} is not on origin" if own else "Your checkout is on no branch"
            notices.append(f"{what}, so a new worktree starts from the default branch.")
        pushed = f"refs/remotes/origin/{branch}" if branch else "--remotes=origin"
        unpushed = int(self.ask("rev-list", "--count", "HEAD", "--not", pushed, "--") or 0)
        lacking = [counted(unpushed, "unpushed commit")] if unpushed else []
        lacking += ["uncommitted edits"] if self.ask("status", "--porcelain") else []
        if lacking:
            notices.append(
                f"The server gets code only from origin, so it lacks your {' and '.join(lacking)}."
            )
        return notices

    def _branch_on_origin(self) -> str | None:
        """The one of the same name, or else the one that it tracks."""
        if not (own := self.ask("symbolic-ref", "--quiet", "HEAD")):
            return None
        if self.ask(
            "rev-parse", "--verify", "--quiet", own.replace("refs/heads/", "refs/remotes/origin/", 1)
        ):
            return own.removeprefix("refs/heads/")
        upstream = self.ask("rev-parse", "--symbolic-full-name", "@{upstream}") or ""
        return name if (name := upstream.removeprefix("refs/remotes/origin/")) != upstream else None

    def _git(self, arguments: tuple[str, ...]) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                ["git", "-C", self.folder, *arguments],
                env=os.environ | _VARIABLES,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        except FileNotFoundError:
            raise NotFound("git is not installed.", hint="Install it, and put it on your PATH.") from None
