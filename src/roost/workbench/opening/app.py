"""A session in the agent's desktop app. roost makes its worktree, and hears of it only over MCP."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from roost.agents.desktop_app import DesktopApp
from roost.agents.registry import HARNESSES, adapter_of
from roost.model.activity import Status
from roost.model.errors import Invalid, NotConnected, NotFound
from roost.model.opening import Connect
from roost.model.options import Options
from roost.model.records import Session, User
from roost.model.scope import Scope
from roost.model.settings import READONLY
from roost.model.shown_status import UNSENT
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import checkpoint_members, watch
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.opening.apps import connect_app, find_app, is_connected
from roost.workbench.opening.asker import desk_of
from roost.workbench.opening.desk import Desk
from roost.workbench.opening.first_message import link_for
from roost.workbench.profiles import agent_named
from roost.workbench.sessions.beginning import store_session
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started, carry_setup, starting_folder
from roost.workbench.sessions.unstarted import forget_unstarted
from roost.workbench.worktrees.origin import Origin
from roost.workbench.worktrees.workspace import Workspace, open_workspace


@dataclass(frozen=True)
class _Ready:
    """An app that was found, and whose connection is settled."""

    bench: Workbench
    desk: Desk
    harness: str
    app: DesktopApp
    is_connected: bool

    async def show(self, workspace: Workspace, session: Session, notices: list[str]) -> None:
        folder = await starting_folder(workspace, session.subfolder, notices)
        link = await link_for(
            self.bench, self.desk, self.app, session, folder, is_connected=self.is_connected
        )
        await self.desk.open_link(link)
        notices.append(f"Send the first message in {self.app.title}.")
        if not self.is_connected:
            notices.append(
                f"It is not connected, so roost won't hear from it: mark the session finished, or close it. "
                f"`roost connect {self.harness}` connects it."
            )


async def launch_in_app(bench: Workbench, actor: User, request: Request, origin: Origin | None) -> Started:
    if request.images or request.foreground:
        raise Invalid(
            "A desktop app takes no images from roost, and can't be in its foreground.",
            hint="Leave those out, or give --open roost.",
        )
    name, profile = agent_named(bench, actor, request.harness) if request.harness else (None, None)
    if request.readonly or (request.readonly is None and profile and profile.options.readonly):
        raise Invalid("roost can't keep a desktop app from editing.", hint="Give --edit, or --open roost.")
    ready = await _get_ready(
        bench, actor, await desk_of(bench, actor, request.environment), name, request.connect
    )
    has_options = replace(request.options, land=None) != Options() or profile
    has_scope = replace(request.scope, repos=()) != Scope()

    async def begin(workspace: Workspace, session: Session, notices: list[str]) -> Started:
        await workspace.require_folder()
        if has_options or has_scope or (request.readonly is None and workspace.settings[READONLY]):
            notices.append(f"{ready.app.title} keeps its own model, permissions and other options.")
        session = replace(
            session, outside=True, chat=False, options=Options(), status=Status("waiting", UNSENT)
        ).on_course(own=Status("unknown"), in_app=True, awaits_first_message=True)
        await carry_setup(workspace, adapter_of(ready.harness))
        async with bench.store.write() as db:
            session = store_session(bench, db, actor, session, request)
        try:
            await checkpoint_members(bench, workspace.worktree.id, "launch", session.id)
            if workspace.checkouts:
                await take_checkpoint(bench, workspace, "launch", session.id)
            await watch(bench, workspace)
            await ready.show(workspace, session, notices)
        except Exception:
            await forget_unstarted(bench, session)
            raise
        return Started(bench.read.sessions.get(id=session.id), None, False, notices, "app")

    return await launch(bench, actor, request, origin, begin)


async def show_in_app(
    bench: Workbench, actor: User, desk: Desk, session: Session, connect: Connect
) -> Started:
    """Once more: the link may have been dismissed."""
    ready, notices = await _get_ready(bench, actor, desk, session.harness, connect), list[str]()
    async with open_workspace(bench, session.worktree_id) as workspace:
        await workspace.require_folder()
        await ready.show(workspace, session, notices)
    if not session.course.awaits_first_message:
        notices.append("That begins a new conversation. The earlier one is in the app's own list.")
    return Started(session, None, False, notices, "app")


async def has_app(bench: Workbench, actor: User, agent: str, environment: Mapping[str, str] | None) -> bool:
    app = adapter_of(agent_named(bench, actor, agent)[0]).facts.app
    return bool(app and await find_app(await desk_of(bench, actor, environment), app))


async def _get_ready(bench: Workbench, actor: User, desk: Desk, name: str | None, connect: Connect) -> _Ready:
    facts = adapter_of(name).facts if name else None
    if not facts or not (app := facts.app):
        with_one = listed(key for key, harness in HARNESSES.items() if harness.facts.app)
        raise Invalid(
            f"{facts.title if facts else 'A command'} has no desktop app that roost can open.",
            hint=f"These have one: {with_one}. Or give --open roost.",
        )
    if not await find_app(desk, app):
        raise NotFound(
            f"{app.title} was not found: nothing on this screen opens {app.scheme}:// links.",
            hint="Install it and start it once, or give --open roost.",
        )
    connected = await is_connected(actor, desk, facts.name)
    if not connected and connect == "offer":
        raise NotConnected(
            f"{app.title} is not connected to roost.",
            hint="Connecting adds roost's tools to its settings, after a backup, so that its agent can check "
            "in and hand back. Without that, you mark the session finished yourself.",
        )
    if not connected and connect == "yes":
        await connect_app(bench, actor, desk, facts.name)
    return _Ready(bench, desk, facts.name, app, connected or connect == "yes")
