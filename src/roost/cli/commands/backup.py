import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from roost.cli.arguments import Misuse, absolute, connect, json_option
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.home import Home
from roost.model.errors import Refusal, refusal_for


@click.command()
@click.argument("file")
@click.option("--restore", is_flag=True, help="Put that backup into an empty home.")
@json_option
def backup(file: str, restore: bool, as_json: bool) -> int:
    """Copy all that roost keeps on this machine into one file, while it runs.

    The file holds every secret and the key to them. FILE may be - for a pipe. It exits 1 if it had to
    leave out a file that it can't read.

    \b
    Examples:
      roost backup roost.tar.gz
      roost backup --restore roost.tar.gz
    """
    if file == "-" and (os.isatty(0) if restore else as_json or os.isatty(1)):
        raise Misuse("With -, the backup needs a pipe or a file to itself.", hint="Name a file instead.")
    if Home().uses_login():  # or a copy of an empty home would pass for the server's
        connect().require_local(
            "A server is backed up on its own machine", "Run it there, or use `roost --local`."
        )
    try:
        return _restore(file, as_json=as_json) if restore else _write(file, as_json=as_json)
    except OSError as error:
        raise refusal_for(error, file) from None


def _write(file: str, *, as_json: bool) -> int:
    with progress("Backing up"):
        outcome = _have_done("write", os.dup(1)) if file == "-" else _write_file(Path(absolute(file)))
    for path in outcome["unreadable"]:
        note(f"Left out {path}, which your user can't read.")
    if as_json:
        print_json({"path": absolute(file), **outcome})
    elif file != "-":
        say(f"Backed up {Home().folder} to {file}. Keep it as you would a password.")
    return int(bool(outcome["unreadable"]))


def _write_file(path: Path) -> Any:
    """It appears whole or not at all, and only its user can read it."""
    if os.path.lexists(path):
        raise Refusal(f"{path} already exists.", hint="Name a new file.")
    if path.resolve().is_relative_to(Home().folder):
        raise Refusal(f"{path} is inside what is to be backed up.", hint="Name a file on another disk.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.", hint="Make it first.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".roost-backup-") as scratch:
        draft = Path(scratch, "draft")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600)
        outcome = _have_done("write", descriptor)
        os.fsync(descriptor)
        draft.rename(path)
    return outcome


def _restore(file: str, *, as_json: bool) -> int:
    with progress("Restoring"):
        outcome = _have_done("restore", os.dup(0) if file == "-" else os.open(file, os.O_RDONLY))
    if as_json:
        print_json({"home": Home().folder, **outcome})
        return 0
    say(f"Restored {Home().folder}.")
    for copy, original in outcome["set_aside"].items():
        say(f"The backup's {original} is in {copy}. Move it there if you need it, or else remove it.")
    return 0


def _have_done(action: str, descriptor: int) -> Any:
    command = [sys.executable, "-P", "-m", "roost.server.backup", action, str(descriptor)]
    done = subprocess.run(command, pass_fds=[descriptor], capture_output=True, text=True, check=False)
    if done.returncode:
        last_words = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise Refusal(f"The backup's program failed: {last_words}.", hint="Run `roost doctor`.")
    outcome = json.loads(done.stdout)
    if "refusal" in outcome:
        raise Refusal.from_json(outcome["refusal"])
    return outcome
