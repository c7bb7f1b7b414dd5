from __future__ import annotations

from typing import TYPE_CHECKING

import click

from roost.cli import describe
from roost.cli.arguments import complete_agent, connect, current_folder, json_option, project_option
from roost.cli.output import Style, note, print_json, say
from roost.cli.tables import Cell, print_table
from roost.model.text import counted, title_from

if TYPE_CHECKING:
    from roost.model.autopilot import TaskState
    from roost.wire.autopilot import Autopilot
    from roost.wire.sessions import Session

_STYLES: dict[TaskState, Style] = {
    "needs_you": "yellow",
    "running": "green",
    "waiting": "plain",
    "handed_back": "cyan",
    "unmarked": "dim",
}


@click.group(invoke_without_command=True)
@click.pass_context
def autopilot(context: click.Context) -> None:
    """Have marked tasks started, checked and kept going while you are away.

    \b
    Examples:
      roost task add "Fix the login test" --autopilot
      roost autopilot on --with claude
      roost autopilot status
    """
    if not context.invoked_subcommand:
        context.invoke(status)


@autopilot.command()
@click.option(
    "--with",
    "agent",
    metavar="HARNESS",
    shell_complete=complete_agent,
    help="A harness or an Agent, for tasks with no assignee.",
)
@click.option("--agents", type=click.IntRange(1), help="The most live agents, in all projects together.")
@project_option
@json_option
def on(agent: str | None, agents: int | None, project: str | None, as_json: bool) -> None:
    """Turn it on for this folder's project. Its agents get this shell's environment.

    Run again, it also tries the tasks that could not be started. `roost config` lists its other limits.

    \b
    Examples:
      roost autopilot on
      roost autopilot on --with codex --agents 2
    """
    shown = connect().switch_autopilot(
        on=True, project=project, from_folder=current_folder(), agent=agent, agents=agents
    )
    _tell(shown, as_json=as_json)


@autopilot.command()
@project_option
@json_option
def off(project: str | None, as_json: bool) -> None:
    """Turn it off. Agents that are at work go on, and no more are started.

    \b
    Examples:
      roost autopilot off
    """
    _tell(
        connect().switch_autopilot(on=False, project=project, from_folder=current_folder()), as_json=as_json
    )


@autopilot.command()
@project_option
@json_option
def status(project: str | None, as_json: bool) -> None:
    """Say for each task why it runs or waits.

    \b
    Examples:
      roost autopilot status
    """
    _tell(connect().autopilot(project, from_folder=current_folder()), as_json=as_json)


def _tell(shown: Autopilot, *, as_json: bool) -> None:
    if as_json:
        print_json(shown)
        return
    say(f"Autopilot is {'on' if shown['on'] else 'off'} for {shown['project']}. {' · '.join(_limits(shown))}")
    rows: list[list[Cell]] = [
        [
            each["key"],
            title_from(each["title"], 30),
            (each["state"].replace("_", " "), _STYLES[each["state"]]),
            each["reason"],
        ]
        for each in shown["tasks"]
    ]
    rows += (
        [each["id"], title_from(each["title"], 30), "queued", _why_queued(each)]
        for each in shown["queued"]
        if not each["task"]
    )
    if rows:
        print_table(["TASK", "TITLE", "STATE", "WHY"], rows, fit=None)
    else:
        note("There are no open tasks. `roost task add TITLE --autopilot` adds one.")
    for notice in shown["notices"]:
        note(notice)


def _why_queued(session: Session) -> str:
    resume = f"`roost resume {session['id']}`"
    if waiting := session["waiting"]:
        return f"It could not start. {title_from(waiting['reason'], 200)} {resume} tries again."
    return f"It waits for a seat. {resume} starts it now."


def _limits(shown: Autopilot) -> list[str]:
    limits, today = shown["limits"], shown["today"]
    words = [f"{shown['live']} of {counted(limits['agents'], 'agent')} live"]
    words += (
        f"{h['live']} of {h['most']} {h['harness']}" for h in shown["harnesses"] if h["most"] is not None
    )
    if most := limits["day_tokens"]:
        words.append(f"{today['tokens'] or 0:,} of {most:,} tokens today")
    if dollars := limits["day_dollars"]:
        spent = "no cost reported" if today["cost"] is None else describe.dollars(today["cost"])
        words.append(f"{spent} of {describe.dollars(dollars)} today")
    return words
