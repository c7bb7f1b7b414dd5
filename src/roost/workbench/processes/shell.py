"""A shell beside the agents, in their worktree and environment."""

from collections.abc import Mapping

from roost.agents.harness import Command
from roost.model.errors import Invalid
from roost.model.records import Process, Session, User, Worktree, new_id
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_of, for_process
from roost.workbench.processes.output import find_process
from roost.workbench.processes.start import Connection, Run, start_process
from roost.workbench.sessions.stop import stop_process
from roost.workbench.setup.ready import make_ready_anew
from roost.workbench.worktrees.workspace import open_workspace


async def open_shell(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    session: Session | None,
    callers: Mapping[str, str] | None,
    connection: Connection,
    *,
    new: bool,
) -> tuple[Process, bool]:
    """The shell, and whether it is new: one that was left open is returned to."""
    project = authorize_steering(bench, actor, worktree)
    bench.settings.checked(project.name)
    await make_ready_anew(bench, actor, worktree, callers)
    async with open_workspace(bench, worktree.id) as workspace:
        left_open = shells_left_open(bench, actor, worktree)
        if left_open and connection.terminal and not new:
            return left_open[-1], False
        await workspace.require_folder()
        if session:
            authorize_steering(bench, actor, bench.read.worktrees.get(id=session.worktree_id))
        session = session or next(iter(bench.read.sessions.of(worktree.id)), None)
        callers = await environment_of(bench, worktree.owner_id, callers)
        environment = callers
        if session:
            environment = bench.environments.get(session.id) or {**callers, **session.environment.values}
        await workspace.place.get_ready(callers_of(bench, worktree.owner_id, environment))
        environment = await for_process(bench, workspace, environment, worktree.path, session)
        shell = (callers if workspace.place.local else environment).get("SHELL")
        run = Run(new_id(), "shell", Command((shell or "/bin/sh",), environment), worktree.path, connection)
        return await start_process(bench, actor, workspace, session, run), True


def shells_left_open(bench: Workbench, actor: User, worktree: Worktree) -> list[Process]:
    """The actor's own, oldest first."""
    authorize_in(bench, actor, "see", worktree.project_id)
    return bench.read.processes.live(worktree_id=worktree.id, kind="shell", owner_id=actor.id, terminal=True)


async def stop_shell(bench: Workbench, actor: User, process_id: str) -> Process:
    """With all that it started. Stopping one that has ended changes nothing."""
    process = find_process(bench, actor, process_id, to_steer=True)
    if process.kind != "shell":
        raise Invalid(f"The process {process.id} is no shell.", hint="`roost stop ID` stops a session.")
    if not process.ended:
        await stop_process(bench, process)
    return bench.read.processes.get(id=process.id)
