from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import (
    Misuse,
    absolute,
    complete_task,
    connect,
    current_folder,
    json_option,
    project_option,
    task_argument,
)
from roost.cli.launch_flags import together
from roost.cli.output import note, print_json, say
from roost.model.durations import minutes_in
from roost.model.opening import WAYS
from roost.model.tasks import PRIORITIES, STATUSES
from roost.model.text import as_unicode, listed

if TYPE_CHECKING:
    from roost.wire.tasks import DoneWhenCheck, NewTask, Task, TaskEdit

_LISTS = (
    *("done_when", "labels", "mcp_servers", "after", "not_after"),
    *("add_subtasks", "remove_subtasks", "tick", "untick"),
)
_detail_flags = together(
    click.option("--description", metavar="T", help="Markdown."),
    click.option("--done-when", metavar="T", multiple=True, help="What must be true in the end; repeat it."),
    click.option(
        "--check",
        "checks",
        metavar="N=COMMAND",
        multiple=True,
        help="A command that judges Done-when item N.",
    ),
    click.option("--subtask", "add_subtasks", metavar="T", multiple=True, help="Add a sub-task."),
    click.option(
        "--after", metavar="KEY", multiple=True, shell_complete=complete_task, help="Wait for that task."
    ),
    click.option("--autopilot/--no-autopilot", default=None, help="Let autopilot start it."),
    click.option("--status", type=click.Choice(STATUSES)),
    click.option("--priority", type=click.Choice(PRIORITIES)),
    click.option("--due", metavar="YYYY-MM-DD"),
    click.option("--planned", metavar="YYYY-MM-DD"),
    click.option("--estimate", metavar="TIME", help="Such as 90m or 2h."),
    click.option("--label", "labels", metavar="L", multiple=True),
    click.option(
        "--assignee", metavar="WHO", help="A harness, an Agent, or `me`: then no agent may take it."
    ),
    click.option("--place", metavar="PLACE", help="Where it runs."),
    click.option(
        "--open",
        type=click.Choice([*WAYS, ""]),
        metavar=f"[{'|'.join(WAYS)}]",
        help="Where its sessions open.",
    ),
    click.option("--folder", type=click.Path(readable=False), help="Work there, and not in a new worktree."),
    click.option("--mcp-server", "mcp_servers", metavar="NAME", multiple=True, help="One that it needs."),
)


@click.command()
@click.argument("title")
@_detail_flags
@project_option
@json_option
def add(project: str | None, as_json: bool, **flags: Any) -> None:
    """Add a task to this folder's project.

    \b
    Examples:
      roost task add "Fix the login test" --done-when "pytest passes" --priority high
      roost task add "Speed up" --done-when "It takes under 1 s" --check 1="./bench --limit 1"
      roost task add "Update the docs" --after APP-1
    """
    request = {**_given(flags), "project": project, "from_folder": current_folder()}
    _tell("Added", connect().add_task(**cast("NewTask", request)), as_json=as_json)


@click.command()
@task_argument
@click.option("--title", metavar="T")
@_detail_flags
@click.option("--not-after", metavar="KEY", multiple=True, help="No longer wait for that task.")
@click.option("--tick", metavar="N", multiple=True, help="Mark a sub-task done.")
@click.option("--untick", metavar="N", multiple=True)
@click.option("--remove-subtask", "remove_subtasks", metavar="N", multiple=True)
@json_option
def edit(key: str, as_json: bool, **flags: Any) -> None:
    """Change a task.

    --done-when, --label and --mcp-server replace the whole list. An empty value clears a field,
    and `--check N=` removes that item's command.

    \b
    Examples:
      roost task edit APP-1 --priority urgent --due ""
      roost task edit APP-1 --tick 2 --subtask "Add a test"
    """
    if not (given := _given(flags)):
        raise Misuse("Nothing is to be changed.", hint="`roost task edit --help` lists what can be.")
    client = connect()
    before = _commands(client.task(key)) if "done_when" in given else {}
    task = client.edit_task(key, **cast("TaskEdit", given))
    _tell("Changed", task, as_json=as_json)
    for item, command in before.items():
        if item not in task["done_when"] and command not in _commands(task).values():
            note(f'`{command}` went with the item "{item}". `--check N=COMMAND` gives it to another.')


def _commands(task: Task) -> dict[str, str]:
    return {task["done_when"][check["item"] - 1]: check["run"] for check in task["done_when_checks"]}


def _check(text: str) -> DoneWhenCheck:
    if not (parts := re.fullmatch(r"\s*([0-9]{1,6})\s*=(.*)", as_unicode(text), re.DOTALL)):
        raise Misuse(
            f"--check {text} names no Done-when item.", hint="Put its number first: --check 1='make test'."
        )
    return {"item": int(parts[1]), "run": parts[2]}


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {
        name: list(map(as_unicode, value)) if name in _LISTS else as_unicode(value)
        for name, value in flags.items()
        if value not in (None, ()) and name not in ("checks", "autopilot")
    }
    if flags["autopilot"] is not None:
        given["autopilot"] = flags["autopilot"]
    if flags["checks"]:
        given["done_when_checks"] = list(map(_check, flags["checks"]))
        if len({check["item"] for check in given["done_when_checks"]}) < len(flags["checks"]):
            raise Misuse("--check names an item twice.", hint="Join its commands with &&.")
    if "estimate" in given:
        given["estimate"] = minutes_in(flags["estimate"]) if flags["estimate"] else None
    if "open" in given:
        given["open"] = flags["open"] or None
    if flags["folder"]:
        connect().require_local("--folder names a folder of this machine", "Leave it out.")
        given["folder"] = absolute(os.path.expanduser(flags["folder"]))
    return given


def _tell(verb: str, task: Task, *, as_json: bool) -> None:
    if as_json:
        print_json(task)
        return
    say(f"{verb} {task['key']}: {task['title']}")
    if task["blocked"]:
        note(f"It waits for {listed(task['waits_for'])}.")
