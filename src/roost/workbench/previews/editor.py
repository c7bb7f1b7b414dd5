"""code-server on a worktree. It has no port and no password: the only way to it is a preview."""

import asyncio
from collections.abc import Mapping
from contextlib import closing, suppress

from roost.agents.harness import Command
from roost.model.errors import NotFound, Refusal
from roost.model.records import Process, User, Worktree, new_id
from roost.model.setting_types import split_command
from roost.model.workspace_settings import (
    EDITOR_IDLE,
    EDITOR_READY,
    EDITOR_SERVER,
    SANDBOX_READ,
    SERVICE_PROBE,
)
from roost.places.place import Stream
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_for_errands, for_process
from roost.workbench.processes.start import Connection, Run, start_process
from roost.workbench.services.logs import last_lines
from roost.workbench.sessions.stop import stop_process
from roost.workbench.setup.ready import make_ready_anew
from roost.workbench.worktrees.workspace import Workspace, open_workspace

_FLAGS = (
    "--config=/dev/null",  # the user's own may ask for a certificate, and a missing one would be written
    "--auth=none",
    "--socket-mode=600",
    "--disable-proxy",  # it would show Services at the editor's origin
    "--disable-telemetry",
    "--disable-update-check",
    "--ignore-last-opened",
)
# With these it would hand the folder to the editor whose terminal roost was run in, and exit.
_OF_ANOTHER_EDITOR = ("VSCODE_IPC_HOOK_CLI", "CODE_SERVER_PARENT_PID")


async def start_editor(
    bench: Workbench, actor: User, worktree: Worktree, callers: Mapping[str, str] | None
) -> Process:
    """Returns once it answers. One that runs already is returned to."""
    project = authorize_steering(bench, actor, worktree)
    settings = bench.settings.checked(project.name)
    callers = await environment_for_errands(bench, worktree.id, callers)
    await make_ready_anew(bench, actor, worktree, callers)
    async with open_workspace(bench, worktree.id) as workspace:
        process = _running(bench, worktree) or await _start(bench, actor, workspace, callers)
    why = f"did not answer within {settings[EDITOR_READY]:g} s"
    with suppress(TimeoutError):
        async with asyncio.timeout(settings[EDITOR_READY]):
            while not bench.read.processes.get(id=process.id).ended:
                if await _answers(bench, process):
                    return process
                await asyncio.sleep(settings[SERVICE_PROBE])
            why = "ended as it started"
    try:  # before the stop, to which a shell may have something to say
        said = " ".join(map(str.strip, await last_lines(bench, bench.read.processes.get(id=process.id), 15)))
    finally:
        await stop_editor(bench, actor, worktree)
    kind = bench.place_kind(worktree.place)
    is_fenced_here = kind.on_this_machine and not kind.local
    unseen = f" If it lacks files there, add them to {SANDBOX_READ.key}." * is_fenced_here
    raise Refusal(
        f"code-server {why}.{f' It said: {said}' if said else ''}",
        hint=f"Check that `{settings[EDITOR_SERVER]}` runs in `roost shell {worktree.name}`.{unseen}",
    )


async def stop_editor(bench: Workbench, actor: User, worktree: Worktree) -> bool:
    """Whether one ran."""
    authorize_steering(bench, actor, worktree)
    if process := _running(bench, worktree):
        await stop_process(bench, process)
    return process is not None


async def dial_editor(bench: Workbench, actor: User, worktree: Worktree) -> Stream:
    authorize_steering(bench, actor, worktree)
    if process := _running(bench, worktree):
        with suppress(OSError):
            return await _connect(bench, process)
    raise Refusal(
        f"code-server is not running in {worktree.name}.",
        hint=f"Choose Open Code Server in roost, or run `roost code {worktree.name} --server`.",
    )


def _running(bench: Workbench, worktree: Worktree) -> Process | None:
    return next(iter(bench.read.processes.live(worktree_id=worktree.id, kind="editor")), None)


async def _start(bench: Workbench, actor: User, workspace: Workspace, callers: Mapping[str, str]) -> Process:
    await workspace.require_folder()
    place, folder, key = workspace.place, workspace.worktree.path, new_id()
    environment = await for_process(bench, workspace, callers, folder)
    for name in _OF_ANOTHER_EDITOR:
        environment.pop(name, None)
    # Not the flag, which an older one would refuse.
    environment["CODE_SERVER_IDLE_TIMEOUT_SECONDS"] = str(workspace.settings[EDITOR_IDLE] * 60)
    name, *arguments = split_command(workspace.settings[EDITOR_SERVER])
    if not (program := await place.steward.which(name, folder=folder, environment=environment)):
        where = "" if place.local else f" in the {workspace.worktree.place} of {workspace.worktree.name}"
        raise NotFound(
            f"{name} is not installed{where}.",
            hint="Get it with `brew install code-server`, or as https://coder.com/docs/code-server/install "
            f"says. If it is not on the PATH, set {EDITOR_SERVER.key} to where it is.",
        )
    # A session socket of its own, or it would open the folder in another worktree's editor.
    sockets = (f"--socket={place.socket_path(key)}", f"--session-socket={place.socket_path(f'{key}-cli')}")
    # Not the folder's path, which conda's wrapper would split at a space.
    command = Command((program, *arguments, *_FLAGS, *sockets, "."), environment)
    return await start_process(
        bench, actor, workspace, None, Run(key, "editor", command, folder, Connection())
    )


async def _connect(bench: Workbench, process: Process) -> Stream:
    place = bench.place_of(process)
    return await place.connect(place.socket_path(process.id))


async def _answers(bench: Workbench, process: Process) -> bool:
    """It listens before it has routes."""
    with suppress(OSError):
        reader, writer = await _connect(bench, process)
        with closing(writer):
            writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            return (await reader.readline()).startswith(b"HTTP/1.1 200")
    return False
