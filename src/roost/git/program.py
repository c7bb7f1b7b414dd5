"""Running the git program so that the user's set-up can neither change the answer nor be changed."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from roost.git.failures import explain, printable
from roost.model.errors import NotFound, Refusal, refusal_for

MINIMUM = (2, 38)  # for `merge-tree --write-tree`
_INSTALL = f"Install git {MINIMUM[0]}.{MINIMUM[1]} or later, and put it on your PATH."

# Of git's own variables, only those pass that say where its configuration is and how to reach a remote.
_PASSED_ON = re.compile(
    r"GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES"
    r"|ALLOW_PROTOCOL|SSH.*|SSL_.*|PROXY_.*|HTTP_.*|LFS_.*)"
)
_VARIABLES = {
    "LC_ALL": "C",  # failures are recognised by their wording
    "GIT_OPTIONAL_LOCKS": "0",  # or `git status` would rewrite the index
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_AUTHOR_NAME": "roost",
    "GIT_AUTHOR_EMAIL": "roost@localhost",
    "GIT_COMMITTER_NAME": "roost",
    "GIT_COMMITTER_EMAIL": "roost@localhost",
}
_SETTINGS = {
    "color.ui": "false",
    "core.fsmonitor": "false",
    # By default git flushes neither loose objects nor refs, and a power cut leaves them empty.
    "core.fsync": "committed",
    "core.fsyncMethod": "batch",
    "core.hooksPath": os.devnull,
    "core.safecrlf": "false",
    "gc.auto": "0",
    "i18n.commitEncoding": "UTF-8",
    "log.showSignature": "false",
    "maintenance.auto": "false",
    # Writing any split index expires old shared ones, even one that the user's index still needs.
    "splitIndex.sharedIndexExpire": "never",
    "submodule.recurse": "false",
}


@dataclass(frozen=True)
class Outcome:
    status: int
    output: bytes
    errors: str

    @property
    def line(self) -> str:
        return os.fsdecode(self.output).removesuffix("\n")


@dataclass(frozen=True)
class Git:
    """git, aimed at one repository. Each `with_` method returns an adjusted copy."""

    folder: str
    environment: Mapping[str, str] | None = None  # the user's; None for this process's own
    variables: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    locks: tuple[int, ...] = ()  # descriptors that git holds too, and goes on holding if roost is killed

    @staticmethod
    def of(git_dir: str, environment: Mapping[str, str] | None = None) -> "Git":
        """For work on refs and objects, which needs no checkout."""
        return Git(git_dir, environment, {"GIT_DIR": os.path.abspath(git_dir)})

    def with_variables(self, **variables: str) -> "Git":
        return replace(self, variables={**self.variables, **variables})

    def with_settings(self, settings: Mapping[str, str]) -> "Git":
        return replace(self, settings={**self.settings, **settings})

    def with_lock(self, descriptor: int) -> "Git":
        return replace(self, locks=(*self.locks, descriptor))

    def with_index(self, index: str) -> "Git":
        """Work on an index of roost's own, which stays plain whatever kind the user has chosen."""
        plain = ("core.ignoreStat", "core.sparseCheckout", "core.splitIndex", "core.untrackedCache")
        settings = dict.fromkeys((*plain, "index.sparse"), "false")
        return self.with_variables(GIT_INDEX_FILE=index).with_settings(settings)

    def run(self, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> Outcome:
        outcome = self.attempt(*arguments, stdin=stdin, timeout=timeout)
        if outcome.status != 0:
            raise self.refusal(arguments[0], outcome)
        return outcome

    def line(self, *arguments: str, stdin: bytes = b"") -> str:
        return self.run(*arguments, stdin=stdin).line

    def lines(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self.run(*arguments, stdin=stdin).output).split("\n")[:-1]

    def fields(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*arguments, stdin=stdin).output).split("\0")[:-1]

    def ask(self, *arguments: str, stdin: bytes = b"") -> str | None:
        """The output of a command whose status 1 means "no" or "there is none"."""
        outcome = self.attempt(*arguments, stdin=stdin)
        if outcome.status not in (0, 1):
            raise self.refusal(arguments[0], outcome)
        return outcome.line if outcome.status == 0 else None

    def attempt(self, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> Outcome:
        """Run a command and leave its status to the caller."""
        with self._start(arguments, own_session=timeout is not None) as process:
            try:
                output, errors = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                _end_group(process)
                raise Refusal(
                    f"git {arguments[0]} did not finish within {timeout:g} s.",
                    hint="Check your connection to the remote, then try again.",
                ) from None
        return Outcome(process.returncode, output, os.fsdecode(errors))

    def refusal(self, command: str, outcome: Outcome) -> Refusal:
        written_to = (self.folder, self.variables.get("GIT_DIR", self.folder))
        return explain(command, outcome.status, outcome.errors, written_to)

    def _start(self, arguments: tuple[str, ...], *, own_session: bool) -> subprocess.Popen[bytes]:
        program = shutil.which("git")
        if program is None:
            raise NotFound("git is not installed.", _INSTALL)
        try:
            return subprocess.Popen(
                [program, *arguments],
                cwd=self.folder,
                env=self._full_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=self.locks,
                # A new session has no terminal for ssh to ask on, and can be ended as a whole.
                start_new_session=own_session,
            )
        except OSError as error:
            if not os.path.lexists(self.folder):
                is_a_repository = self.variables.get("GIT_DIR") == self.folder
                raise vanished(self.folder, is_a_repository=is_a_repository) from error
            raise refusal_for(error, self.folder) from error

    def _full_environment(self) -> dict[str, str]:
        environment = without_git_variables(os.environ if self.environment is None else self.environment)
        # Not `-c`, which can't spell a key with "=" in it, as a submodule's name may have.
        inherited = environment.get("GIT_CONFIG_COUNT", "")
        count = int(inherited) if inherited.isdecimal() else 0
        for key, value in {**_SETTINGS, **self.settings}.items():
            environment |= {f"GIT_CONFIG_KEY_{count}": key, f"GIT_CONFIG_VALUE_{count}": value}
            count += 1
        return {**environment, **_VARIABLES, **self.variables, "GIT_CONFIG_COUNT": str(count)}


def without_git_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """`environment` without what would point git at another repository, or change how it works."""
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith("GIT_") or _PASSED_ON.fullmatch(name)
    }


def nul_separated(fields: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{text}\0" for text in fields))


def line_separated(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\n" for line in lines))


def vanished(folder: str, *, is_a_repository: bool = False) -> NotFound:
    otherwise = "run `roost adopt NEW_PATH` if it has moved" if is_a_repository else "work in another one"
    return NotFound(f"The folder {printable(folder)} no longer exists.", hint=f"Put it back, or {otherwise}.")


def version() -> tuple[int, ...]:
    said = Git(os.sep).line("version")
    if match := re.search(r"\d+(\.\d+)+", said):
        return tuple(map(int, match[0].split(".")))
    raise Refusal(f"The git on your PATH gives its version as {said!r}.", _INSTALL)


def require_version() -> None:
    if (found := version()) < MINIMUM:
        raise Refusal(f"git {'.'.join(map(str, found))} is too old for roost.", _INSTALL)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """SIGTERM comes first, since git then removes its lock files."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(2)
        os.killpg(process.pid, signal.SIGKILL)
