from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import click

from roost.cli.arguments import connect, json_option
from roost.cli.describe import local_time
from roost.cli.output import note, print_json, say
from roost.cli.tables import print_table
from roost.model.errors import Guarded, Refusal
from roost.model.text import listed, one_line

if TYPE_CHECKING:
    from roost.wire.people import InvitationLink

_force_option = click.option("--force", is_flag=True, help="Accept that a second user ends the use of host.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def team(context: click.Context, as_json: bool) -> None:
    """List, invite and remove the people who share this server.

    \b
    Examples:
      roost team
      roost team invite Ada
      roost team role ada owner
      roost team remove ada
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
        return
    people = connect().people()
    if as_json:
        print_json(people)
        return
    rows = ([p["id"], p["name"], "removed" if p["removed"] else p["role"], p["organization"]] for p in people)
    print_table(["ID", "NAME", "ROLE", "ORGANIZATION"], rows)


@team.command()
@click.argument("whom", default="")
@click.option("--role", type=click.Choice(["member", "owner"]), help="By default a member.")
@click.option("--organization", metavar="NAME", help="Into another than your own, if you are an operator.")
@_force_option
@json_option
def invite(
    whom: str, role: Literal["member", "owner"] | None, organization: str | None, force: bool, as_json: bool
) -> None:
    """Print a link by which one person joins. WHOM is a note for the list of invitations."""
    client = connect()
    link = _with_consent(
        lambda force: client.invite(note=whom, role=role, organization=organization, force=force), force
    )
    _print_link(link, f"lets one {link['role']} into {link['organization']}", as_json=as_json)


@team.command()
@click.argument("person")
@_force_option
@json_option
def recover(person: str, force: bool, as_json: bool) -> None:
    """Print a link for someone who has lost every device, or was removed. Only an operator may."""
    client = connect()
    link = _with_consent(lambda force: client.offer_recovery(person, force=force), force)
    _print_link(link, f"signs in as {link['recovers']}, and signs their devices out", as_json=as_json)


@team.command()
@json_option
def invitations(as_json: bool) -> None:
    """List the links that still work."""
    found = connect().invitations()
    if as_json:
        print_json(found)
    elif found:
        rows = (
            [
                *(each["id"], each["organization"], "recovery" if each["recovers"] else each["role"]),
                *(each["invited_by"], local_time(each["expires_at"]), each["note"]),
            ]
            for each in found
        )
        print_table(["ID", "INTO", "AS", "FROM", "UNTIL", "FOR"], rows)
    else:
        note("No open invitations. `roost team invite` makes one.")


@team.command()
@click.argument("invitation")
@json_option
def revoke(invitation: str, as_json: bool) -> None:
    """Take an invitation back, by its id."""
    revoked = connect().revoke_invitation(invitation)
    _tell(revoked, f"The link of the invitation {revoked['id']} no longer works.", as_json=as_json)


@team.command("role")
@click.argument("person")
@click.argument("role", type=click.Choice(["member", "owner", "operator"]))
@json_option
def set_role(person: str, role: str, as_json: bool) -> None:
    """Change someone's role."""
    changed = connect().set_role(person, role)
    _tell(changed, f"{changed['name']} now has the role {role}.", as_json=as_json)


@team.command()
@click.argument("person")
@click.option("-y", "--yes", is_flag=True, help="Don't ask.")
@json_option
def remove(person: str, yes: bool, as_json: bool) -> None:
    """Sign someone out for good, and stop their agents. Their work is kept."""
    if not yes:
        effect = (
            f"That signs {person} out everywhere, stops their agents, and makes their shared projects yours."
        )
        _ask(Refusal(effect, hint="To go on, add --yes."), "Remove them?")
    done = connect().remove_person(person)
    passed_on = f" You now own {listed(done['projects'])}." if done["projects"] else ""
    _tell(done, f"Removed {done['person']['name']}.{passed_on}", as_json=as_json)
    for problem in done["unstopped"]:
        note(f"Something of theirs still runs, and roost goes on trying to stop it: {problem['message']}")


@team.command("name")
@click.argument("name")
@json_option
def set_name(name: str, as_json: bool) -> None:
    """Change your own name."""
    me = connect().rename_me(name)
    _tell(me, f"You are now {me['name']}.", as_json=as_json)


@team.group(invoke_without_command=True)
@json_option
@click.pass_context
def organizations(context: click.Context, as_json: bool) -> None:
    """List the organizations. An operator adds and renames them."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
    elif as_json:
        print_json(connect().organizations())
    else:
        rows = ([each["name"], str(each["people"])] for each in connect().organizations())
        print_table(["NAME", "PEOPLE"], rows)


@organizations.command()
@click.argument("name")
@json_option
def add(name: str, as_json: bool) -> None:
    """Make an organization."""
    made = connect().create_organization(name)
    next_step = f"`roost team invite --organization {made['name']}` invites its owner."
    _tell(made, f"Made {made['name']}. {next_step}", as_json=as_json)


@organizations.command()
@click.argument("organization")
@click.argument("name")
@json_option
def rename(organization: str, name: str, as_json: bool) -> None:
    """Rename an organization."""
    renamed = connect().rename_organization(organization, name)
    _tell(renamed, f"{organization} is now {renamed['name']}.", as_json=as_json)


def _with_consent(issue: Callable[[bool], InvitationLink], force: bool) -> InvitationLink:
    try:
        return issue(force)
    except Guarded as guard:
        _ask(guard, "Go on?")
    return issue(True)


def _ask(warning: Refusal, question: str) -> None:
    """With nobody to ask, the warning is the error."""
    if not sys.stdin.isatty():
        raise warning
    if not click.confirm(f"{one_line(warning.message)}\n{question}", err=True):
        raise Refusal("Nothing was changed.", warning.hint)


def _print_link(link: InvitationLink, effect: str, *, as_json: bool) -> None:
    _tell(link, link["url"], as_json=as_json)
    if not as_json:
        note(f"It {effect}, until {local_time(link['expires_at'])}. Send it privately.")
        if problem := link["problem"]:
            note(f"{problem['message']} {problem['hint']}")


def _tell(answer: object, sentence: str, *, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        say(sentence)
