from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from roost.cli.arguments import Misuse, connect, current_folder, json_option, project_option
from roost.cli.output import note, print_json, say
from roost.cli.trust_sheet import print_in_force, print_offer
from roost.model.errors import NotFound, Refusal

if TYPE_CHECKING:
    from roost.wire.server import Problem
    from roost.wire.trust import OfAProject, Trust


@click.command()
@click.option("-y", "--yes", is_flag=True, help="Approve without being asked.")
@click.option(
    "--force", is_flag=True, help="With --yes: though an agent in your checkout may have written it."
)
@click.option("--show", is_flag=True, help="Only show what is in force, and what waits for approval.")
@click.option("--revoke", is_flag=True, help="Forget the approved copy, so that none of it runs.")
@project_option
@json_option
def trust(yes: bool, force: bool, show: bool, revoke: bool, project: str | None, as_json: bool) -> int:
    """Approve the project's roost.toml, so that its set-up and checks may run.

    roost keeps a copy and runs only that. It reads the file in your checkout, or on the default
    branch of a project that was adopted by URL, and never in an agent's worktree.

    \b
    Examples:
      roost trust
      roost trust --yes --project app
      roost trust --revoke
    """
    if show and (yes or revoke):
        raise Misuse("--show changes nothing, so it goes without --yes and --revoke.", hint="Give one.")
    client = connect()
    where: OfAProject = {"project": project, "from_folder": current_folder()}
    if revoke:
        revoked = client.revoke_trust(**where)
        return _tell(
            revoked, f"The roost.toml of {revoked['project']} is no longer trusted.", as_json=as_json
        )
    offer = client.show_trust(**where, fetch=True)
    if as_json or offer["state"] not in ("untrusted", "changed"):  # else they stand beside the question
        for notice in offer["notices"]:
            note(notice)
    if show:
        return _show(offer, as_json=as_json)
    digest = _digest(offer)
    if offer["state"] == "trusted":
        return _tell(offer, f"{offer['source']} is trusted already, and has not changed.", as_json=as_json)
    if not as_json:
        print_offer(offer)
    if not yes and not _is_confirmed(as_json=as_json):
        note("Nothing was approved.")
        return 1
    approved = client.trust(**where, digest=digest, force=force or not yes)
    return _tell(approved, f"Trusted {approved['source']}.", as_json=as_json)


def _digest(offer: Trust) -> str:
    if offer["problem"]:
        raise _refusal(offer["problem"])
    if offer["digest"]:
        return offer["digest"]
    if offer["trusted_at"]:
        hint = "The trusted copy stays in force until `roost trust --revoke`."
    elif os.path.exists(offer["private_path"]):
        hint = "Your private file needs no trust. `roost trust --show` lists what is in force."
    else:
        hint = "Run `roost init` to draft one. One in an agent's worktree counts once it has landed."
    raise NotFound(f"There is no {offer['source']}.", hint)


def _is_confirmed(*, as_json: bool) -> bool:
    if as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        sys.stdout.flush()
        cause = "--json never asks" if as_json else "there is no terminal to ask on"
        raise Refusal(f"Nothing was approved, since {cause}.", hint="Add --yes to approve it.")
    return click.confirm("Trust it?", default=False)


def _show(offer: Trust, *, as_json: bool) -> int:
    if as_json:
        print_json(offer)
        return 0
    print_in_force(offer)
    if offer["state"] in ("untrusted", "changed"):
        print()
        print_offer(offer)
    if problem := offer["problem"] or offer["in_force"]["problem"]:
        sys.stdout.flush()
        raise _refusal(problem)
    return 0


def _refusal(problem: Problem) -> Refusal:
    return Refusal(problem["message"], problem["hint"])


def _tell(now: Trust, what: str, *, as_json: bool) -> int:
    if as_json:
        print_json(now)
        return 0
    say(what)
    if problem := now["in_force"]["problem"]:
        note(f"Nothing runs until the private file is mended. {problem['message']} {problem['hint']}")
    elif os.path.exists(now["private_path"]):
        note(f"{now['private_path']} applies too, and wins. `roost trust --show` lists what is in force.")
    return 0
