"""Wording what git says when it fails as one line of cause and one of remedy."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence

from roost.model.errors import Refusal, disk_full
from roost.model.remotes import without_credentials

_NO_SPACE = re.compile("No space left on device|Disk quota exceeded|Out of diskspace")
_FAILED_WRITE = re.compile(r"(unable to|cannot|could not|couldn't|failed to) (write|create|copy)", re.I)
_NEARLY_FULL_BYTES = 1 << 20
_FILTER = re.compile(r"fatal: (?P<path>.+): (?:smudge|clean) filter '?(?P<name>.+?)'? failed")
_FILTER_PROGRAM = re.compile(
    r"^(?:[^:\n]+: \d+: |.*line \d+: )?(?P<name>[^:\n]+): (?:command )?not found", re.M
)
_OWNERSHIP = re.compile(r"dubious ownership in repository at '(?P<path>.+)'")
_LOCKED = re.compile(r"Unable to create '(?P<path>.+\.lock)': File exists")


def printable(text: str) -> str:
    """`text` with any bytes that are not UTF-8 spelled as `\\xff`, so that it can be stored and shown."""
    return text if text.isascii() else os.fsencode(text).decode(errors="backslashreplace")


def gist(errors: str) -> str:
    """The line of a program's error output that says the most, made safe to show."""
    lines = [line.strip() for line in errors.splitlines() if line.strip()]
    flagged = [line for line in lines if line.startswith(("fatal: ", "error: ", "ssh: "))]
    line = re.sub("^(fatal|error): ", "", flagged[0] if flagged else lines[-1] if lines else "")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", printable(without_credentials(line)))[:400].rstrip(". ")


def explain(command: str, status: int, errors: str, written_to: Sequence[str]) -> Refusal:
    """`written_to` are the folders whose disks the command may have filled."""
    # Some of git's messages about a failed write leave out the reason.
    full = [folder for folder in written_to if nearly_full(folder)]
    if _NO_SPACE.search(errors) or (full and _FAILED_WRITE.search(errors)):
        return disk_full(printable((full or written_to)[0]))
    failed_filter = _FILTER.search(errors)
    # Of a long-running filter that can't start, such as LFS's, git may say only that it hung up.
    if (failed_filter or "the remote end hung up" in errors) and (match := _FILTER_PROGRAM.search(errors)):
        return Refusal(
            f"A git filter needs the program {gist(match['name'])}, which was not found.",
            hint="Install it and put it on your PATH. .gitattributes says which files call for it.",
        )
    if match := failed_filter:
        return Refusal(
            f"The git filter {gist(match['name'])} failed on {gist(match['path'])}.",
            hint=f"Check that the program in the setting filter.{gist(match['name'])} is installed.",
        )
    if match := _OWNERSHIP.search(errors):
        path = printable(match["path"])
        return Refusal(
            f"git does not trust {path}, because another user owns it.",
            hint=f"If you do, run `git config --global --add safe.directory {shlex.quote(path)}`.",
        )
    if match := _LOCKED.search(errors):
        return Refusal(
            f"Another git command holds {printable(match['path'])}.",
            hint="Try again when it has finished; if none is running, delete that file.",
        )
    return Refusal(
        f"git {command} failed: {gist(errors) or f'it ended with status {status}'}.",
        hint=f"Check the repository at {printable(written_to[0])}, then try again.",
    )


def nearly_full(folder: str) -> bool:
    try:
        return shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES
    except OSError:
        return False
