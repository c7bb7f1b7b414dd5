from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from roost.cli import describe, plan_sheet
from roost.cli import proposal_sheet as sheet
from roost.cli.arguments import Misuse, connect, json_option, project_option, timeout_option
from roost.cli.commands.proposal.naming import proposal_argument, proposal_named
from roost.cli.output import note, print_json
from roost.cli.proposal_watch import conclude, watch
from roost.cli.tables import Cell, print_table
from roost.client.proposals import is_at_rest
from roost.model.errors import Refusal
from roost.model.proposals import STAGES, ProposalStage

if TYPE_CHECKING:
    from roost.client import Client
    from roost.wire.proposals import Proposal, ProposalPlan


@click.command("list")
@click.option("-a", "--all", "archived_too", is_flag=True, help="Also those that are archived.")
@project_option
@json_option
def list_(archived_too: bool, project: str | None, as_json: bool) -> None:
    """List proposals.

    \b
    Examples:
      roost proposal list --all
    """
    found = connect().proposals(project=project, archived_too=archived_too)
    if as_json:
        print_json(found)
    elif found:
        print_table(["#", "ID", "STAGE", "FOR", "PROJECT", "NAME"], map(_row, found))
    else:
        none = "No proposals." if archived_too else "No open proposals; --all adds the archived ones."
        note(f'{none} Start one with `roost idea "What should change" --name NAME`.')


@click.command()
@proposal_argument
@click.option("--plan", "whole", is_flag=True, help="Print the plan's files, and mark them read.")
@click.option("--changes", is_flag=True, help="Print what changed since you read it, and mark that read.")
@click.option(
    "--round", "since", metavar="N", type=click.IntRange(1), help="Print what changed since round N."
)
@json_option
def show(reference: str | None, whole: bool, changes: bool, since: int | None, as_json: bool) -> None:
    """Show where a proposal stands, and what to do next.

    \b
    Examples:
      roost proposal show 12
      roost proposal show 12 --plan | less
      roost proposal show 12 --changes
    """
    if whole and (changes or since):
        raise Misuse("--plan prints all of it, and not what changed.", hint="Give only one of the flags.")
    client = connect()
    proposal = proposal_named(client, reference)
    key, is_reading = proposal["id"], whole or changes or since
    if not is_reading:
        if as_json:
            print_json(proposal)
        else:
            print_standing(client, proposal)
        return
    if since and since > len(proposal["rounds"]):
        raise Refusal(f"The plan has no round {since}.", hint=f"It has had {len(proposal['rounds'])}.")
    plan = client.plan(key, since=proposal["rounds"][since - 1]["checkpoint"] if since else None)
    if not plan["checkpoint"] or not plan["files"]:
        raise Refusal(f"{key} has no plan yet.", hint=f"`roost proposal show {key}` says what is next.")
    if as_json:
        print_json({**proposal, "plan": plan})
    else:
        _print_plan(proposal, plan, whole=whole)
    sys.stdout.flush()  # what could not be written has not been read
    client.mark_plan_read(key, plan["checkpoint"])


@click.command()
@proposal_argument
@click.option("--until", type=click.Choice(STAGES), help="Wait for this stage, or a later one.")
@timeout_option
@json_option
def wait(reference: str | None, until: ProposalStage | None, timeout: float | None, as_json: bool) -> None:
    """Follow a proposal until its stage is over.

    It exits 1 on a time-out, and if a stage stops short.

    \b
    Examples:
      roost proposal wait 12 && roost proposal show 12 --plan
      roost proposal wait 12 --until execution_complete --timeout 3600
    """

    def is_over(now: Proposal) -> bool:
        if not until:
            return is_at_rest(now)
        return bool(now["problem"]) or STAGES.index(now["stage"]) >= STAGES.index(until)

    client = connect()
    key = proposal_named(client, reference)["id"]
    conclude(client, watch(client, key, is_over, timeout), as_json=as_json)


def print_standing(client: Client, proposal: Proposal) -> None:
    sheet.print_proposal(proposal, client.plan(proposal["id"]), client.session(proposal["id"]))
    sheet.print_next(proposal)


def _print_plan(proposal: Proposal, plan: ProposalPlan, *, whole: bool) -> None:
    sheet.print_heading(proposal)
    if whole or not plan["since"]:  # on a first read, all of it is new
        for file in plan["files"]:
            plan_sheet.print_file(file)
    elif changed := [file for file in plan["files"] if file["change"]]:
        for file in changed:
            plan_sheet.print_changes(file)
    else:
        print(f"\nNothing has changed. `roost proposal show {proposal['id']} --plan` prints all of it.")
    sheet.print_faults(plan)
    sheet.print_next(proposal, has_read=True)


def _row(proposal: Proposal) -> list[Cell]:
    return [
        str(proposal["number"]),
        proposal["id"],
        describe.proposal_stage(proposal),
        describe.age(proposal["since"]),
        proposal["project"],
        proposal["name"],
    ]
