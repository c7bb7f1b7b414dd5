from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from roost.cli.arguments import Misuse, absolute, complete_vault, connect, json_option
from roost.cli.describe import local_time
from roost.cli.output import complain, note, print_json, say
from roost.cli.progress import progress
from roost.cli.sheets import print_facts
from roost.cli.tables import Cell, print_table
from roost.model.errors import Refusal
from roost.model.remotes import is_url

if TYPE_CHECKING:
    from roost.wire.vaults import Vault


def _not_empty(context: click.Context, parameter: click.Parameter, value: str) -> str:
    if not value.strip():
        raise Misuse(f"The {parameter.name} is empty.", hint="Give one.")
    return value


_name_argument = click.argument("name", shell_complete=complete_vault, callback=_not_empty)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def vault(context: click.Context, as_json: bool) -> None:
    """List or change your vaults: folders of reference material for agents.

    \b
    Examples:
      roost vault add ~/Notes
      roost claude "Follow our style guide" --vault notes
      roost codex "Write up what you find" --readonly --edit-vault notes
    """
    if not context.invoked_subcommand:
        context.invoke(list_, as_json=as_json)


@vault.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your vaults, and roost's own.

    \b
    Examples:
      roost vault list --json
    """
    vaults = connect().vaults()
    if as_json:
        print_json(vaults)
        return
    rows = ([each["name"], each["kind"], _state(each), each["url"] or each["path"]] for each in vaults)
    print_table(["NAME", "KIND", "STATE", "SOURCE"], rows)
    for each in vaults:
        if trouble := _trouble(each):
            note(trouble)


@vault.command()
@click.argument("source", metavar="PATH|URL", type=click.Path(readable=False), callback=_not_empty)
@click.option("--name", metavar="N", help="By default, its folder's or its repository's.")
@click.option("--description", metavar="T", default="", help="What it holds. Agents are told.")
@click.option("--ssh-key", metavar="KEY", help="A key in ~/.ssh, or a path. Without it, your own git set-up.")
@json_option
def add(source: str, name: str | None, description: str, ssh_key: str | None, as_json: bool) -> None:
    """Make a folder, an Obsidian vault or a git URL a vault.

    A folder is used where it is. A URL is cloned into roost's home, and refreshed before a launch.

    \b
    Examples:
      roost vault add ~/Notes --description "Decisions and meeting notes"
      roost vault add git@example.com:team/handbook.git --name handbook
    """
    clones = is_url(source) and not os.path.isdir(source)
    source = source if clones else absolute(os.path.expanduser(source))
    if ssh_key and os.sep in ssh_key:
        ssh_key = absolute(os.path.expanduser(ssh_key))
    with progress("Cloning" if clones else "Adding"):
        added = connect().add_vault(source=source, name=name, description=description, ssh_key=ssh_key)
    if as_json:
        print_json(added)
        return
    kind = "the Obsidian vault" if added["obsidian"] else "the vault"
    say(f"Added {added['url'] or added['path']} as {kind} {added['name']}.")
    note(f"A launch with `--vault {added['name']}` can read it.")


@vault.command()
@_name_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Show one vault.

    \b
    Examples:
      roost vault show prompt-templates
    """
    found = connect().vault(name)
    if as_json:
        print_json(found)
        return
    print_facts(
        {
            "vault": found["name"],
            "kind": found["kind"] + ", Obsidian" * (found["obsidian"] and found["kind"] == "git"),
            "description": found["description"],
            "url": found["url"],
            "ssh key": found["ssh_key"],
            "path": found["path"],
            "refreshed": found["refreshed_at"] and local_time(found["refreshed_at"]),
            "state": _state(found),
            "problem": _trouble(found),
        }
    )


@vault.command()
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=complete_vault)
@json_option
def refresh(names: tuple[str, ...], as_json: bool) -> int:
    """Bring cloned vaults up to date; without a name, all of them.

    What was written in a clone is never overwritten.

    \b
    Examples:
      roost vault refresh handbook
    """
    client, refreshed = connect(), []
    wanted = names or [each["name"] for each in client.vaults() if each["url"]]
    for name in wanted:
        try:
            with progress(f"Refreshing {name}"):
                refreshed.append(done := client.refresh_vault(name))
        except Refusal as refusal:
            complain(_not_refreshed(name, refusal.message), refusal.hint)
        else:
            if not as_json:
                say(
                    f"Refreshed {done['name']}."
                    if done["url"]
                    else f"{done['name']} is no clone, so it is current."
                )
    if as_json:
        print_json(refreshed)
    elif not wanted:
        note("No vault is a clone, so all are current.")
    return int(len(refreshed) < len(wanted))


@vault.command()
@_name_argument
@json_option
def rm(name: str, as_json: bool) -> None:
    """Remove a vault. Your own folder stays, and so does a clone with work that isn't pushed.

    \b
    Examples:
      roost vault rm handbook
    """
    removed = connect().remove_vault(name)
    if as_json:
        print_json(removed)
    elif removed["kept"]:
        say(f"Removed the vault {removed['name']}. Its files stay in {removed['path']}.")
    else:
        say(f"Removed the vault {removed['name']}, and roost's clone of it.")


@vault.command()
@_name_argument
@click.option("--off", is_flag=True, help="End the sharing.")
@json_option
def share(name: str, off: bool, as_json: bool) -> None:
    """Let everyone in your organization give a vault of yours to their sessions, to read.

    \b
    Examples:
      roost vault share handbook
      roost vault share handbook --off
    """
    changed = connect().share_vault(name, shared=not off)
    if as_json:
        print_json(changed)
    else:
        say(f"The vault {changed['name']} is {'no longer ' * off}shared with your organization.")


def _state(found: Vault) -> Cell:
    if found["problem"]:
        return "unusable", "red"
    if found["refresh_failure"]:
        return "not refreshed", "yellow"
    if found["shared"]:
        return f"shared by {found['shared_by'] or 'you'}"
    return "read-only" if found["kind"] == "roost" else "ready"


def _trouble(found: Vault) -> str | None:
    if problem := found["problem"]:
        return f"{problem['message']} {problem['hint']}"
    return found["refresh_failure"] and _not_refreshed(found["name"], found["refresh_failure"])


def _not_refreshed(name: str, why: str) -> str:
    return f"The vault {name} was not refreshed. {why}"
