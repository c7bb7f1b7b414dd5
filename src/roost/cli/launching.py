"""From a launch's flags to a session."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import Misuse, absolute, connect, current_folder, read_file, require_current_folder
from roost.cli.attendance import Attendance
from roost.cli.launch_flags import (
    TakesPrompt,
    agent_flags,
    approvals_given,
    attendance_flags,
    open_flag,
    passed_on,
    prompt_file_flag,
    read_prompt,
    together,
    worktree_flags,
)
from roost.cli.opening import offering_to_connect
from roost.cli.output import note
from roost.cli.scope_flags import scope_flags, scope_request
from roost.cli.steps import showing_steps
from roost.client.conversations import encoded

if TYPE_CHECKING:
    from collections.abc import Mapping

    from roost.model.opening import Connect
    from roost.wire.launches import LaunchRequest, Started

_CHOOSE_THE_WORKTREE = ("worktree", "here", "branch", "pr")

all_launch_flags = together(worktree_flags, agent_flags, open_flag, scope_flags, attendance_flags)


def harness_command(harness: str, title: str, examples: list[str]) -> click.Command:
    """The command that is named for a harness."""

    @click.command(
        harness,
        cls=TakesPrompt,
        help=f"Start {title} in a worktree.\n\n"
        f"PROMPT is its first message and the session's title. Arguments after -- reach {title}. "
        "Ctrl+] detaches, and the agent works on.\n\n"
        "\b\nExamples:\n" + "".join(f"  roost {harness} {example}\n" for example in examples),
    )
    @click.argument("prompt", metavar="[PROMPT] [-- ARGUMENTS]", required=False)
    @prompt_file_flag
    @all_launch_flags
    def command(**flags: Any) -> int:
        return launch_agent(harness, flags)

    return command


def launch_agent(harness: str, flags: Mapping[str, Any]) -> int:
    request, attendance = agent_request(harness, flags), Attendance.of(flags, is_agent=True)
    if attendance.attaches and not any(flags[name] for name in ("name", *_CHOOSE_THE_WORKTREE)):
        request["name"] = _ask_for_name()
    return launch(request, attendance, connect_app=flags["connect_app"])


def agent_request(harness: str | None, flags: Mapping[str, Any]) -> LaunchRequest:
    approvals, request = approvals_given(flags), worktree_request(flags)
    request |= {
        "harness": harness,
        "prompt": read_prompt(flags["prompt"], flags["prompt_file"]),
        "arguments": passed_on(),
        "model": flags["model"],
        "effort": flags["effort"],
        "fast": flags["fast"],
        "approvals": approvals,
        "readonly": flags["readonly"],
        "chat": flags["chat"],
        "land": flags["land"],
        "now": flags["now"],
        "open": flags.get("open"),
        "scope": scope_request(flags),
        "images": encoded(map(read_file, flags["images"])),
    }
    return request


def launch(request: LaunchRequest, attendance: Attendance, *, connect_app: bool | None = None) -> int:
    client = connect()

    def start(connect: Connect) -> Started:
        with showing_steps(client, "Preparing the worktree"):
            return client.launch(
                **cast("LaunchRequest", {**request, **attendance.request(), "connect": connect})
            )

    try:
        started = offering_to_connect(start, connect_app, as_json=attendance.as_json)
    except KeyboardInterrupt:
        note("Interrupted, but the session may still start. `roost sessions` shows it; `roost stop` ends it.")
        raise
    return attendance.attend(client, started)


def worktree_request(flags: Mapping[str, Any]) -> LaunchRequest:
    for name in ("project", "name", "worktree", "base", "branch", "place", "model"):
        if flags.get(name) is not None and not flags[name].strip():
            raise Misuse(f"--{name} is empty.", hint="Give it a value, or leave it out.")
    given = [name for name in _CHOOSE_THE_WORKTREE if flags[name]]
    given += ["name"] if flags["name"] and flags["worktree"] else []
    if len(given) > 1:
        names = " and ".join(f"--{name}" for name in given)
        raise Misuse(f"{names} each choose the worktree.", hint="Give only one of them.")
    branch = flags["branch"]
    if branch and os.path.isfile(os.path.join(branch, ".git")):  # a linked worktree's folder
        branch = absolute(branch)
    return {
        "title": flags["title"],
        "project": flags["project"],
        "folder": current_folder() if flags["project"] else require_current_folder(),
        "name": flags["name"],
        "worktree": flags["worktree"],
        "here": flags["here"],
        "base": flags["base"],
        "branch": branch,
        "pr": flags["pr"],
        "place": flags["place"],
    }


def _ask_for_name() -> str | None:
    print("Worktree name (Enter for an automatic one): ", end="", flush=True)
    if not (line := sys.stdin.buffer.readline()):
        print()
        raise click.Abort
    return line.decode(errors="replace").strip() or None
