from __future__ import annotations

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from roost import __version__
from roost.cli.arguments import current_folder, json_option
from roost.cli.output import Style, print_json
from roost.cli.progress import progress
from roost.cli.tables import Cell, print_table, wrapped
from roost.client import Client, Refusal
from roost.home import Home
from roost.model.errors import Forbidden

if TYPE_CHECKING:
    from roost.wire.server import Fact

_STYLES: dict[str, Style] = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Check git, the harnesses, the server, the vaults and the disk. It changes nothing.

    It lists what takes the space, largest first, each with what frees it.

    It exits 1 if it finds a problem; a warning, such as a harness that you don't have, is none. After
    `roost login`, it checks that login, and shows that server's findings.

    \b
    Examples:
      roost doctor
    """
    with progress("Looking"):
        facts = (
            _of_the_remote_server()
            if Home().uses_login()
            else [*_of_this_machine(), _of_the_server(), *_of_the_vaults()]
        )
    facts.sort(key=lambda fact: "bytes" in fact)  # what takes the space comes last
    if as_json:
        print_json(facts)
    else:
        rows: list[list[Cell]] = [
            [(fact["state"], _STYLES[fact["state"]]), fact["name"], _detail_and_fix(fact)] for fact in facts
        ]
        print_table(None, rows, fit=wrapped)
    return int(any(fact["state"] == "problem" for fact in facts))


def _detail_and_fix(fact: Fact) -> str:
    return f"{fact['detail'].rstrip('.')}. {fact['fix']}" if fact["fix"] else fact["detail"]


def _of_this_machine() -> list[Fact]:
    command = [sys.executable, "-P", "-m", "roost.server.doctor"]
    examined = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=current_folder() or "/",
        check=False,
    )
    if examined.returncode:
        last_words = examined.stderr.strip().rpartition("\n")[2]
        return [{"name": "roost", "state": "problem", "detail": last_words, "fix": "Install roost again."}]
    facts: list[Fact] = json.loads(examined.stdout)
    return facts


def _of_the_vaults() -> list[Fact]:
    """Only a running server knows them. If it is in trouble, its own line says so."""
    try:
        return Client(starts_server=False, patience=10).check_vaults()
    except Refusal:
        return []


def _of_the_server() -> Fact:
    try:
        status = Client(patience=10).server_status()
    except Refusal as refusal:
        return {"name": "server", "state": "problem", "detail": refusal.message, "fix": refusal.hint}
    running = f"{status['version']}, process {status['pid']}, at {status['url']}"
    detail = running if status["running"] else "not running; any command starts it"
    return {"name": "server", "state": "ok", "detail": detail, "fix": None}


def _of_the_remote_server() -> list[Fact]:
    facts: list[Fact] = []
    if not shutil.which("git"):
        facts.append({"name": "git here", "state": "problem", "detail": "not found", "fix": "Install git."})
    try:
        status = (client := Client()).server_status()
        detail = f"{status['url']}, which runs {status['version']}"
        if status["version"] == __version__:
            facts.append({"name": "login", "state": "ok", "detail": detail, "fix": None})
        else:
            fix = f"You have {__version__}; install the server's version."
            facts.append({"name": "login", "state": "warning", "detail": detail, "fix": fix})
        with suppress(Forbidden):  # they are for its operators
            facts += client.findings()
    except Refusal as refusal:
        facts.append({"name": "login", "state": "problem", "detail": refusal.message, "fix": refusal.hint})
    return facts
