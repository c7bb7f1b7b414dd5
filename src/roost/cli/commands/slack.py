from __future__ import annotations

import os
import sys

import click

from roost.browsers import open_browser
from roost.cli.arguments import Misuse, connect, json_option, read_file
from roost.cli.describe import age
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress
from roost.cli.tables import print_table
from roost.cli.terminal.hidden_input import read_hidden
from roost.client import Refusal, login_service
from roost.home import Home
from roost.model.setting_types import Settings
from roost.slack import manifest as app
from roost.slack import process
from roost.slack.account import USUAL_API, account_file, account_from, is_set_up, load_account, save_account

name_option = click.option("--name", default="roost", show_default=True, help="The app's name in Slack.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def slack(context: click.Context, as_json: bool) -> None:
    """Start and answer agents from Slack.

    \b
    Examples:
      roost slack setup
      roost slack
      roost slack unlink "Ada Lovelace"
    """
    if not context.invoked_subcommand:
        _print_status(as_json=as_json)
    elif context.invoked_subcommand in ("setup", "start", "install") and Home().uses_login():
        connect().require_local(
            "Slack's process runs beside its server", "Run it there, or use `roost --local`."
        )


@slack.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether it is connected, and who is linked."""
    _print_status(as_json=as_json)


@slack.command()
@name_option
@click.option("--link", "as_link", is_flag=True, help="Print an address at which Slack has it filled in.")
@json_option
def manifest(name: str, as_link: bool, as_json: bool) -> None:
    """Print the manifest from which Slack makes the app."""
    if as_link and not as_json:
        say(app.creation_link(name))
    else:
        print_json({"url": app.creation_link(name)} if as_link else app.manifest(name))


@slack.command(context_settings={"allow_extra_args": True})
@name_option
@click.option("--api-url", metavar="URL", default=USUAL_API, help="For GovSlack.")
@json_option
@click.pass_context
def setup(context: click.Context, name: str, api_url: str, as_json: bool) -> None:
    """Make the Slack app, take its two tokens, and connect. They are asked for, or read from stdin.

    \b
    Examples:
      roost slack setup
      pass show slack/roost | roost slack setup
    """
    if context.args:
        raise Misuse(
            "A token can't be an argument: `ps` and your shell's history would show it.",
            hint="Run `roost slack setup`, and type the tokens or pipe them in.",
        )
    process.require_extra()
    from roost.slack.web_api import WebApi

    home, typed = Home(), _ask_for_tokens(name) if sys.stdin.isatty() else read_file("-")
    account = account_from(typed.decode(errors="replace"), api_url)
    settings = Settings({each["key"]: each["value"] for each in connect().settings()})
    with progress("Connecting to Slack"):
        save_account(home, WebApi(account, settings).checked_account())
        process.stop(home)
        process.start(home)
    _print_status(as_json=as_json)
    note("`roost slack install` has it start at each login.")


@slack.command()
@click.option("--foreground", is_flag=True, help="Stay, and log to stderr, as under a supervisor.")
@json_option
def start(foreground: bool, as_json: bool) -> None:
    """Connect, in the background. Agents get this shell's environment."""
    home = Home()
    if foreground:
        process.require_extra()
        load_account(home)
        if process.standing(home):
            raise Refusal("It is running already.", hint="Run `roost slack stop` first.")
        os.execv(sys.executable, process.command())
    with progress("Connecting to Slack"):
        process.start(home)
    _print_status(as_json=as_json)


@slack.command()
@json_option
def stop(as_json: bool) -> None:
    """Disconnect. The agents go on, and their threads catch up at the next start."""
    was_running = process.stop(Home())
    if as_json:
        _print_status(as_json=True)
    else:
        say("Disconnected from Slack. The agents go on." if was_running else "It was not running.")


@slack.command()
@json_option
def install(as_json: bool) -> None:
    """Start it at each login, with systemd or launchd."""
    process.require_extra()
    load_account(home := Home())
    file = login_service.install(home, process.AT_LOGIN)
    if as_json:
        print_json({"installed": True, "path": file})
    else:
        say(f"roost connects to Slack at login, by {file}.")


@slack.command()
@json_option
def uninstall(as_json: bool) -> None:
    """No longer start it at login."""
    file = login_service.uninstall(Home(), process.AT_LOGIN)
    if as_json:
        print_json({"installed": False, "path": file})
    else:
        say(f"Removed {file}." if file else "It was not set to start at login.")


@slack.command()
@json_option
def forget(as_json: bool) -> None:
    """Disconnect for good, and delete the tokens."""
    login_service.uninstall(home := Home(), process.AT_LOGIN)
    process.stop(home)
    if had_tokens := is_set_up(home):
        os.unlink(account_file(home))
    if as_json:
        _print_status(as_json=True)
    else:
        say(
            "Deleted the tokens. To revoke them, delete the app in Slack."
            if had_tokens
            else "It had no tokens."
        )


@slack.command()
@click.argument("link")
@click.option("--yes", is_flag=True, help="Don't ask.")
@json_option
def link(link: str, yes: bool, as_json: bool) -> None:
    """Let the Slack user who was sent this link act as you."""
    client = connect()
    member = client.preview_slack_link(link)
    who = f"{member['name']} ({member['user']}) of {member['team_name']}"
    if not yes:
        if not sys.stdin.isatty():
            raise Refusal(f"That would let {who} run agents as you.", hint="If that is you, add --yes.")
        note(f"This lets {who} run agents as you. Go on only if Slack showed the link to you.")
        if not click.confirm("Link them?", err=True):
            raise Refusal("Nobody was linked.", hint="The link expires by itself.")
    linked = client.redeem_slack_link(link)
    if as_json:
        print_json(linked)
    else:
        say(f"Linked {who}. Ask again in Slack.")


@slack.command()
@click.argument("user")
@json_option
def unlink(user: str, as_json: bool) -> None:
    """Refuse a Slack user from now on, by their name or id."""
    gone = connect().remove_slack_link(user)
    if as_json:
        print_json(gone)
    else:
        say(f"Unlinked {gone['name']}. Their sessions go on, and their threads hear no more.")


def _ask_for_tokens(name: str) -> bytes:
    url = app.creation_link(name)
    if not is_set_up(Home()):
        is_open = open_browser(url)
        note("Create the app, " + ("in the browser that has opened." if is_open else f"at {url}"))
    note("Under Basic Information, generate an App-Level Token with the scope connections:write.")
    app_token = read_hidden("App-level token (xapp-…):")
    note("Under Install App, install it to your workspace.")
    return app_token + b"\n" + read_hidden("Bot token (xoxb-…):")


def _print_status(*, as_json: bool) -> None:
    home, links = Home(), connect().slack_links()
    account, standing = load_account(home) if is_set_up(home) else None, process.standing(home)
    if as_json:
        print_json(
            {
                "set_up": account is not None,
                "team": account and account.team_name,
                "bot": account and account.bot_name,
                "running": standing is not None,
                "connected": bool(standing and standing.connected),
                "pid": standing and standing.pid,
                "log": process.log_file(home),
                "links": links,
            }
        )
        return
    if not account:
        say("Slack is not set up. Run `roost slack setup`.")
    elif not standing:
        say(f"Not connected to {account.team_name}. Run `roost slack start`.")
    elif not standing.connected:
        say(
            f"Trying to connect to {account.team_name}. {process.log_file(home)} says what stands in the way."
        )
    else:
        say(f"Connected to {account.team_name} as @{account.bot_name}.")
    if links:
        rows = ([each["user"], age(each["created_at"]), each["team_name"], each["name"]] for each in links)
        print_table(["USER", "LINKED", "WORKSPACE", "NAME"], rows)
    elif account:
        note(f"Nobody is linked. Send @{account.bot_name} a direct message to get your link.")
