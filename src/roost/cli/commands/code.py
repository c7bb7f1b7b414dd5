from __future__ import annotations

import os
import shutil
import subprocess
from typing import TYPE_CHECKING

import click

from roost.cli.arguments import Misuse, connect, json_option, worktree_argument, worktree_named
from roost.cli.browser import show_link
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.client import Client, Refusal
from roost.model.errors import NotFound
from roost.model.setting_types import split_command

if TYPE_CHECKING:
    from roost.wire.worktrees import Worktree

_SETTING = "editor.command"
_USUAL_EDITORS = ("code", "cursor", "zed", "codium", "windsurf", "subl")


@click.command()
@worktree_argument
@click.option("--server", is_flag=True, help="Run code-server on the worktree, and open that in a browser.")
@click.option("--no-open", is_flag=True, help="With --server: print the link, and open no browser.")
@click.option("--stop", is_flag=True, help="Stop the worktree's code-server.")
@json_option
def code(reference: str | None, server: bool, no_open: bool, stop: bool, as_json: bool) -> None:
    """Open a worktree in your editor, or in code-server.

    Your editor is the setting editor.command, else $VISUAL, else the first of code, cursor, zed, codium,
    windsurf and subl that is installed, else $EDITOR.

    \b
    Examples:
      roost code login
      roost code login --server
    """
    if no_open and not server:
        raise Misuse("--no-open is for code-server's link.", hint="Add --server.")
    client = connect()
    worktree = worktree_named(client, reference)
    if stop:
        was_running = client.stop_editor(worktree["id"])
        if as_json:
            print_json({"was_running": was_running})
        else:
            say(f"code-server {'has stopped' if was_running else 'was not running'} in {worktree['name']}.")
    elif server:
        with progress("Starting code-server"):
            url = client.editor_link(worktree["id"])
        if as_json:
            print_json({"url": url})
        else:
            show_link(url, opens=not no_open)
    else:
        _open_here(client, worktree, as_json=as_json)


def _open_here(client: Client, worktree: Worktree, *, as_json: bool) -> None:
    name, folder, place = worktree["name"], worktree["path"], worktree["place"]
    client.require_local(
        f"{name} has no folder on this machine",
        f"`roost code {name} --server` runs an editor there, and `roost pull {name}` fetches its change.",
    )
    if place != "host":
        raise Refusal(
            f"{name} is in its {place}, not on the host. An editor out here would find no git directory, "
            "and would run the worktree's own tasks and settings outside it.",
            hint=f"`roost code {name} --server` runs an editor inside.",
        )
    if not os.path.isdir(folder):
        raise NotFound(
            f"The folder of the worktree {name} is gone: {folder}.",
            hint=f"Put it back, or run `roost worktrees rm {name}`.",
        )
    argv = [*_editor(client, name), folder]
    remedy = f"Name your editor with `roost config set {_SETTING} COMMAND`, or add --server."
    try:
        status = subprocess.call(argv, cwd=folder, stdout=2 if as_json else None)
    except OSError as error:
        raise NotFound(f"Can't run the editor {argv[0]}: {error.strerror}.", remedy) from None
    if status:
        raise Refusal(f"The editor {argv[0]} failed with status {status}.", remedy)
    if as_json:
        print_json({"command": argv})


def _editor(client: Client, worktree: str) -> list[str]:
    installed = next(filter(shutil.which, _USUAL_EDITORS), "")
    choices = (
        client.setting(_SETTING)["value"],
        os.environ.get("VISUAL"),
        installed,
        os.environ.get("EDITOR"),
    )
    if chosen := next(filter(None, choices), None):
        return split_command(str(chosen))
    raise NotFound(
        "roost found no editor on this machine.",
        hint=f"Name one with `roost config set {_SETTING} COMMAND`, or run `roost code {worktree} --server`.",
    )
