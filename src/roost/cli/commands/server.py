from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from roost.cli.arguments import Misuse, connect, json_option
from roost.cli.output import print_json, say
from roost.cli.progress import progress
from roost.client import login_service
from roost.client.server_process import server_command
from roost.home import Home

if TYPE_CHECKING:
    from roost.wire.server import ServerStatus


@click.group(no_args_is_help=False)
def server() -> None:
    """Start, stop or look at the server. Agents go on without it.

    Any command starts it when it is needed.

    \b
    Examples:
      roost server status
      roost server install
    """


@server.command()
@json_option
def start(as_json: bool) -> None:
    """Start it, unless it is running."""
    _print_status(connect().start_server(), as_json=as_json)


@server.command()
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Store this setting first.")
def run(settings: tuple[str, ...]) -> None:
    """Be the server, as a container's main process.

    It logs to stderr too, and stops on SIGTERM. Nothing of roost's starts it again.

    \b
    Examples:
      roost server run --set server.listen=0.0.0.0:7879
    """
    for setting in settings:
        if "=" not in setting:
            raise Misuse(f"--set {setting} has no value.", hint="Write it as KEY=VALUE.")
    command = server_command("--supervised", *(f"--set={setting}" for setting in settings))
    os.execv(command[0], command)


@server.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop it. Until it starts again, no checkpoints are taken."""
    client = connect()
    with progress("Stopping the server"):
        was_running = client.stop_server()
    if as_json or not was_running:
        _print_status(client.server_status(), as_json=as_json)
    else:
        say("Stopped the server. The agents go on, and the next command starts it again.")


@server.command()
@json_option
def restart(as_json: bool) -> None:
    """Stop it and start it again."""
    with progress("Restarting the server"):
        restarted = connect().restart_server()
    _print_status(restarted, as_json=as_json)


@server.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether it is running. This never starts it."""
    _print_status(connect().server_status(), as_json=as_json)


@server.command()
@json_option
def install(as_json: bool) -> None:
    """Start it at each login, with systemd or launchd."""
    connect().require_local("This installs a server on this machine", "Run `roost --local server install`.")
    file = login_service.install(Home())
    if as_json:
        print_json({"installed": True, "path": file})
    else:
        say(f"The server starts at login, by {file}.")


@server.command()
@json_option
def uninstall(as_json: bool) -> None:
    """No longer start it at login."""
    file = login_service.uninstall(Home())
    if as_json:
        print_json({"installed": False, "path": file})
    else:
        say(f"Removed {file}." if file else "The server was not set to start at login.")


def _print_status(found: ServerStatus, *, as_json: bool) -> None:
    if as_json:
        print_json(found)
    elif "login" in found:
        say(f"You are logged in to {found['url']}. It is running version {found['version']}.")
    elif found["running"]:
        say(f"The server is running: version {found['version']}, process {found['pid']}, at {found['url']}.")
    else:
        say("The server is not running.")
