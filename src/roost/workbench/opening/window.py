"""A terminal window that is attached to a session. Closing it only detaches."""

import asyncio
import os
import shlex
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from roost.agents.registry import adapter_of
from roost.model.errors import Invalid, Refusal, refusal_for
from roost.model.opening import TITLE_VARIABLE
from roost.model.records import Session, User, new_id
from roost.model.text import one_line, title_from
from roost.workbench.bench import Workbench
from roost.workbench.opening.asker import desk_of
from roost.workbench.opening.desk import Desk
from roost.workbench.opening.terminals import HOW_TO_CHOOSE, Window, find_terminal
from roost.workbench.processes.start import Connection
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.resume import Resumption, resume
from roost.workbench.sessions.run import Started
from roost.workbench.worktrees.origin import Origin

_FINDS_THE_HOME = ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")


async def launch_in_window(bench: Workbench, actor: User, request: Request, origin: Origin | None) -> Started:
    connection = _unattended(request.connection, request.foreground)
    detached = replace(request, foreground=False, connection=connection)
    desk = await desk_of(bench, actor, request.environment)
    return await _start_and_show(bench, desk, lambda: launch(bench, actor, detached, origin))


async def resume_in_window(bench: Workbench, actor: User, session: Session, how: Resumption) -> Started:
    """A chat goes on in its agent's TUI, unless `how` says otherwise or names another agent."""
    has_terminal = session.harness and adapter_of(session.harness).facts.has_terminal
    if session.chat and has_terminal and how.change.chat is None and not how.change.agent:
        how = replace(how, change=replace(how.change, chat=False))
    detached = replace(how, foreground=False, connection=_unattended(how.connection, how.foreground))
    desk = await desk_of(bench, actor, how.environment)
    return await _start_and_show(bench, desk, lambda: resume(bench, actor, session, detached))


async def show_in_window(bench: Workbench, desk: Desk, session: Session) -> None:
    terminal, title = find_terminal(desk), _title(bench, session)
    folder = bench.read.worktrees.get(id=session.worktree_id).path
    script = Path(bench.home.sockets, f"window-{new_id()}")
    try:
        await asyncio.to_thread(script.write_bytes, os.fsencode(_script(bench, session, title, folder)))
    except OSError as error:
        raise refusal_for(error, str(script)) from None
    try:
        await desk.start(terminal.command(Window(title, folder, ("/bin/sh", str(script)))), HOW_TO_CHOOSE)
    except Refusal:
        await asyncio.to_thread(script.unlink, missing_ok=True)
        raise


async def _start_and_show(bench: Workbench, desk: Desk, start: Callable[[], Awaitable[Started]]) -> Started:
    find_terminal(desk)  # refused before anything is made
    started = await start()
    try:
        await show_in_window(bench, desk, started.session)
    except Refusal as refusal:  # the agent is at work by now
        return replace(started, notices=[*started.notices, f"No window opened. {refusal}"])
    return replace(started, opened="window")


def _unattended(connection: Connection, foreground: bool | None) -> Connection:
    if foreground:
        raise Invalid(
            "A session in a window of its own can't be in this command's foreground.",
            hint="Leave out --foreground, or give --open roost.",
        )
    return replace(connection, terminal=True, awaits_reader=False)


def _title(bench: Workbench, session: Session) -> str:
    task = bench.read.tasks.find(id=session.task_id)
    subject = one_line(task.key if task else title_from(session.title, 60))
    return f"{subject} · {adapter_of(session.harness).facts.title}" if session.harness else subject


def _script(bench: Workbench, session: Session, title: str, folder: str) -> str:
    """A terminal has an environment of its own, in which roost may be on no PATH and have another home."""
    variables = {name: os.environ[name] for name in _FINDS_THE_HOME if name in os.environ}
    variables |= {**bench.home.variables(), TITLE_VARIABLE: title}
    roost = [sys.executable, "-P", "-m", "roost", *bench.home.staying_local()]
    lines = [
        'rm -f "$0"',
        "unset ROOST_HOME XDG_DATA_HOME XDG_CONFIG_HOME",
        *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()),
        f"printf '\\033]0;%s\\007' \"${TITLE_VARIABLE}\"",
        f"cd {shlex.quote(folder)} 2>/dev/null",
        f"{shlex.join([*roost, 'attach', session.id])} && exit",
        "printf 'Press Enter to close this window. '",
        "read -r _",
    ]
    return "\n".join(lines) + "\n"
