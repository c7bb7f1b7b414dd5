"""The one place that starts a session in the way that was chosen for it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from roost.model.errors import Invalid, NotFound
from roost.model.opening import Way
from roost.model.records import User
from roost.workbench.bench import Workbench
from roost.workbench.cloud.sending import send_to_cloud
from roost.workbench.harnesses.surroundings import NotInstalled
from roost.workbench.opening.app import has_app, launch_in_app
from roost.workbench.opening.asker import desk_of
from roost.workbench.opening.terminals import find_terminal
from roost.workbench.opening.window import launch_in_window
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.worktrees.origin import Origin

# A task's request comes with its origin, and with a prompt that tells the agent to call `start_task`.
Opener: TypeAlias = Callable[[Workbench, User, Request, Origin | None], Awaitable[Started]]

_OPENERS: Mapping[Way, Opener] = {
    "window": launch_in_window,
    "app": launch_in_app,
    "roost": launch,
    "cloud": send_to_cloud,
}


async def open_session(
    bench: Workbench, actor: User, request: Request, origin: Origin | None = None
) -> Started:
    """Only a request from the desk, or one that names a way itself, opens anything on this machine."""
    way = request.open or (request.task and request.task.details.open)
    if not way:
        return await _where_it_is_installed(bench, actor, request, origin)
    if not request.open and (obstacle := await _obstacle_to(bench, actor, way, request)):
        started = await launch(bench, actor, request, origin)
        return replace(started, notices=[*started.notices, obstacle])
    return await _OPENERS[way](bench, actor, replace(request, open=way), origin)


async def _where_it_is_installed(
    bench: Workbench, actor: User, request: Request, origin: Origin | None
) -> Started:
    try:
        return await launch(bench, actor, request, origin)
    except NotInstalled as refusal:
        missing = refusal
        agent = request.harness
        if not (agent and request.at_desk and await has_app(bench, actor, agent, request.environment)):
            raise
    try:
        return await launch_in_app(bench, actor, request, origin)
    except Invalid as unfit:  # the user never asked for the app
        raise NotInstalled(f"{missing.message} {unfit.message}", missing.hint) from None


async def _obstacle_to(bench: Workbench, actor: User, way: Way, request: Request) -> str | None:
    """Why a task's setting doesn't hold for this start."""
    if way in ("window", "app") and not request.at_desk:
        return f"It was not started at the computer, so it runs in roost, and no {way} opened there."
    if way == "window":
        try:
            find_terminal(await desk_of(bench, actor, request.environment))
        except NotFound as refusal:
            return f"No window opened. {refusal}"
    return None
