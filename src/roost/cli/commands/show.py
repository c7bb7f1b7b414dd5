from __future__ import annotations

import os
import shlex
from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import connect, json_option, session_argument, session_named
from roost.cli.output import note, print_json
from roost.cli.repos import print_repos
from roost.cli.scope_sheet import print_writes, scope_facts
from roost.cli.sheets import print_facts, print_report, print_section, print_steps
from roost.cli.tables import Cell, print_table
from roost.cli.variable_sheets import print_received
from roost.model.text import title_from

if TYPE_CHECKING:
    from roost.wire.sessions import Process, Session, SessionDetail


@click.command()
@session_argument
@json_option
def show(reference: str | None, as_json: bool) -> None:
    """Show one session, with its plan, messages, report and processes.

    \b
    Examples:
      roost show 12
      roost show b7e4 --json
    """
    client = connect()
    session = session_named(client, reference)
    if as_json:
        print_json(session)
        return
    print_facts(_facts(session) | scope_facts(session))
    if session["members"]:
        print()
        print_repos(client.repos(session["worktree_id"]))
    print_received(session["received"])
    print_steps("Plan", session["plan"])
    if said := session["note"]:
        print_section(f"Its last note: {said['kind']}", [said["text"]])
    print_section("Images", (f"{image['path']}  {image['caption']}" for image in session["images"]))
    print_section(
        "Messages",
        (
            f"{each['number']:<4} {each['state']:12} {title_from(each['text'])}"
            for each in session["messages"]
        ),
    )
    print_writes(session["writes"])
    if session["report"]:
        print_report(session["report"])
    if session["processes"]:
        print()
        print_table(
            ["PROCESS", "KIND", "PID", "STARTED", "STATE", "PROGRAM"], map(_row, session["processes"])
        )
    if session["proposal"]:
        note(f"`roost proposal show {session['id']}` shows its proposal.")


def _facts(session: SessionDetail) -> dict[str, Cell | None]:
    model, effort = describe.model_and_effort(session)
    flags = [
        flag for flag, given in (("--fast", session["fast"]), ("--readonly", session["readonly"])) if given
    ]
    flags += ["--approvals", session["approvals"]] if session["approvals"] else []
    flags += (
        ["(its harness can't enforce --readonly)"]
        if session["readonly"] and not session["enforces_readonly"]
        else []
    )
    is_agent = bool(session["harness"])
    return {
        "session": f"{session['id']} (#{session['number']})",
        "owner": None if session["owner"]["id"] == describe.LOCAL_USER else session["owner"]["name"],
        "shared with": ", ".join(each["name"] for each in session["steerers"]) or None,
        "title": session["title"],
        "activity": describe.activity(session),
        "reason": describe.reason(session),
        **describe.minding(session),
        "app": session["app"],
        "stage": session["stage"],
        "proposal": describe.proposal_stage(session["proposal"]) if session["proposal"] else None,
        "task": session["task"],
        "comparison": f"{entry['id']}, as {entry['letter']}: {entry['state'].replace('_', ' ')}"
        if (entry := session["comparison"])
        else None,
        "started": "outside roost" if describe.began_elsewhere(session) else None,
        **_cloud_facts(session),
        "project": session["project"],
        "worktree": session["worktree"],
        "branch": session["branch"],
        "stands on": ", ".join(f"{each['name']} ({each['task']})" for each in session["stands_on"]),
        "chain": (problem, "red") if (problem := session["chain_problem"]) else None,
        "path": session["path"],
        "agent": session["agent"],
        "harness": session["harness"],
        "mode": ("chat, picked up from a terminal" if session["picked_up"] else "chat")
        if session["mode"] == "chat"
        else None,
        "model": model if is_agent else None,
        "effort": effort if is_agent else None,
        "usage": describe.usage(session["usage"]) if is_agent or session["outside"] else None,
        "flags": " ".join(flags),
        "arguments" if is_agent else "command": shlex.join(session["arguments"]),
        "conversation": session["conversation"],
    }


def _cloud_facts(session: Session) -> dict[str, Cell | None]:
    if not (cloud := session["cloud"]):
        return {}
    return {
        "cloud": cloud["account"],
        "link": cloud["url"],
        "pull request": cloud["pull_request"],
        "problem": (cloud["problem"], "red") if cloud["problem"] else None,
    }


def _row(process: Process) -> list[Cell]:
    return [
        process["id"],
        process["kind"],
        str(process["pid"] or "-"),
        describe.local_time(process["started_at"]),
        describe.ending(process["ended"]) if process["ended"] else ("running", "green"),
        os.path.basename(process["program"]),
    ]
