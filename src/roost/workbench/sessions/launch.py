"""Launching a session. If any step is refused, what the earlier ones made is taken back."""

import shlex
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from roost.agents.registry import adapter_of
from roost.model.activity import Ending, Status
from roost.model.course import Course, Evidence
from roost.model.errors import Invalid
from roost.model.options import Options
from roost.model.profiles import Profile
from roost.model.records import Session, User, Worktree, new_id
from roost.model.setting_types import Settings
from roost.model.settings import FOREGROUND, READONLY
from roost.model.shells import is_bare_shell
from roost.model.text import as_unicode, title_from
from roost.model.workspaces import NoWorkspace
from roost.places.registry import DEFAULT_PLACE
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize, owns_the_machine, require_fence
from roost.workbench.accounts.signing_in import require_account
from roost.workbench.bench import Workbench
from roost.workbench.incarnations.changes import trouble
from roost.workbench.incarnations.opening import require_open
from roost.workbench.processes.environment import environment_of, kept_part
from roost.workbench.profiles import agent_named
from roost.workbench.repos.children import Children, gather_children
from roost.workbench.repos.joining import add_lacking
from roost.workbench.repos.members import members_of, part_of, top_of
from roost.workbench.scope.grants import grants_of
from roost.workbench.services.lifetime import autostart
from roost.workbench.sessions.beginning import Beginning, store_session
from roost.workbench.sessions.changes import runs_as_chat
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.sessions.titles import checked_title
from roost.workbench.sessions.unstarted import discard_if_unused
from roost.workbench.sessions.vetting import Vetting, tell_of_the_sandbox
from roost.workbench.setup.ahead import tend_spare
from roost.workbench.setup.ready import make_ready
from roost.workbench.steps import taking_step
from roost.workbench.transcripts.pictures import keep_pictures, remove_pictures
from roost.workbench.worktrees.choose import Choosing
from roost.workbench.worktrees.find import worktree_named
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.workspace import Workspace, open_workspace

# Takes over once the worktree is ready, for an agent on this machine that roost doesn't run itself.
Handoff: TypeAlias = Callable[[Workspace, Session, list[str]], Awaitable[Started]]


async def launch(
    bench: Workbench,
    actor: User,
    request: Request,
    origin: Origin | None = None,
    handoff: Handoff | None = None,
) -> Started:
    bench.settings.checked()
    name, profile = agent_named(bench, actor, request.harness) if request.harness else (None, None)
    if not (harness := adapter_of(name) if name else None):
        _check_command(request)
    if request.images and not request.prompt:
        raise Invalid("There are images, and no message to go with them.", hint="Give a prompt too.")
    title = None if request.title is None else checked_title(request.title)
    chat = runs_as_chat(name, request.chat, usually=False) if name else False
    bench.require_place(request.wish.place or DEFAULT_PLACE)
    notices: list[str] = []
    own = await environment_of(bench, actor.id, request.environment)
    environment = {**own, **(profile.variables if profile else {})}
    origin, request = await _into_its_parent(bench, actor, origin, request)
    origin = origin or await find_origin(bench, actor, request.project, request.folder, notices)
    settings = bench.settings.checked(origin.project.name)
    await grants_of(bench, actor, origin.project, request.scope)
    leashed = settings[FOREGROUND] if request.foreground is None else request.foreground
    connection = replace(request.connection, leashed=leashed)
    subject = request.prompt if harness else shlex.join(request.options.arguments)
    subject = title or (request.task.details.title if request.task else subject)
    # The server's own git gets this, and an Agent's variables could have that run any command.
    for_git = environment if owns_the_machine(actor) else own
    choosing = Choosing(bench, actor, origin, request.wish, subject, for_git, notices)
    is_local = bench.place_kind(choosing.likely_place()).local
    vetting, options, servers = None, request.options, None
    if handoff and not is_local:
        raise Invalid(
            f"A desktop app works on the host, and not in a {choosing.likely_place()}.",
            hint="Give --place host and a worktree there, or --open roost.",
        )
    if harness and not handoff:
        wants_servers = bool(request.task and request.task.details.mcp_servers)
        options, variables = _options_of(request, profile, settings), profile.variables if profile else {}
        require_account(bench, actor.id, harness.facts, variables)
        is_idle = not (chat or request.prompt)
        vetting = Vetting(bench, origin.project, harness, options, own, variables, wants_servers, is_idle)
    if vetting and is_local:
        authorize(actor, "use_machine", None)  # they may have named someone else's worktree on the host
        require_fence(bench, choosing.likely_place())
        # The user's checkout stands in for the worktree, which is not made until this has passed.
        folder = origin.checkout.top if origin.checkout else origin.project.path
        options, servers = await vetting.carry_out(None, folder, notices)

    children, here = Children(), request.wish.here and not origin.within
    if not request.reviews:
        children = await gather_children(bench, actor, origin, request.scope, own, notices, here=here)
    async with bench.lock(origin.project.id):
        with taking_step("Worktree") as step:
            worktree, is_new = await replace(choosing, children=children).choose()
            step.detail = f"{worktree.name} ({worktree.place})"
    session = Session(
        id=request.session_id or new_id(),
        number=UNNUMBERED,
        project_id=origin.project.id,
        worktree_id=worktree.id,
        owner_id=actor.id,
        title=title_from(as_unicode(subject or "")) or worktree.name,
        harness=name,
        agent=profile.name if profile else None,
        chat=chat,
        options=options,
        subfolder=origin.subfolder,
        environment=kept_part(environment),
        status=Status("starting"),
        created_at=bench.now(),
        updated_at=bench.now(),
        unheard_prompt=request.prompt,
        scope=request.scope,
        proposal=request.proposal,
        course=Course(configured_servers=servers, reviews=request.reviews, entry=request.entry),
    )
    try:
        await _open_its_workspace(bench, actor, worktree, session, request, own)
        async with open_workspace(bench, worktree.id) as workspace:
            if not is_new:
                await workspace.place.get_ready(own)
            if vetting and not (is_local and workspace.place.local):
                options, servers = await vetting.carry_out(workspace, worktree.path, notices)
                session = replace(session, options=options).on_course(configured_servers=servers)
            added = await add_lacking(bench, actor, workspace, children.joiners, for_git, notices)
        new = members_of(bench.read, worktree.id) if is_new else added
        await make_ready(bench, actor, worktree.id, own, notices, again="if_failed", new_members=new)
        async with open_workspace(bench, worktree.id) as workspace:
            if handoff:
                started = await handoff(workspace, session, notices)
            else:
                workspace.is_as_checked_out = is_new and not new and _is_unused(bench, workspace)
                request = replace(request, connection=connection)
                beginning = Beginning(bench, actor, workspace, session, request, environment, notices)
                started = await beginning.start_or_queue()
    except Exception:
        if not bench.read.sessions.find(id=session.id):
            await remove_pictures(bench, session.id)
        if is_new:
            await discard_if_unused(bench, worktree)
        raise
    bench.environments[session.id] = own
    if is_new:
        tend_spare(bench, origin.project, own)
    if vetting and vetting.harness.facts.real and workspace.place.local and options.approvals != "none":
        tell_of_the_sandbox(bench, vetting.harness.facts, started.notices)
    if not started.session.course.queued:
        autostart(bench, session, own)
    return started


async def _open_its_workspace(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    session: Session,
    request: Request,
    environment: Mapping[str, str],
) -> None:
    """If none comes up, a launch by hand stays as a session that has failed, to be resumed."""
    try:
        await require_open(bench, worktree, environment)
    except NoWorkspace as refusal:
        if request.with_session or request.with_start or request.proposal or request.entry:
            raise
        pictures = await keep_pictures(bench, session.id, request.images)
        session = replace(session, status=Status("ended", ended=Ending("failed")))
        session = session.on_course(first_pictures=pictures, evidence=Evidence("roost", refusal.message))
        async with bench.store.write() as db:
            trouble(bench, db, store_session(bench, db, actor, session, request).id, refusal.message)
        raise NoWorkspace(refusal.message, f"See to that, then run `roost resume {session.id}`.") from None


async def _into_its_parent(
    bench: Workbench, actor: User, origin: Origin | None, request: Request
) -> tuple[Origin | None, Request]:
    """A launch in a member is one in its parent, which starts in the member's folder."""
    name = request.wish.worktree or ""
    member = worktree_named(bench, actor, name, request.folder) if "/" in name else None
    if not member or not member.parent_id:
        return origin, request
    parent = top_of(bench.read, member)
    if not origin:
        project = bench.read.projects.get(id=parent.project_id)
        origin = await find_origin(bench, actor, project.name, None, [])
    wish = replace(request.wish, worktree=parent.name)
    return replace(origin, subfolder=part_of(parent, member).folder), replace(request, wish=wish)


def _is_unused(bench: Workbench, workspace: Workspace) -> bool:
    read, key = bench.read, workspace.worktree.id
    is_used = read.processes.find(worktree_id=key) or read.setups.find(worktree_id=key)
    return workspace.place.local and not (workspace.worktree.borrowed or is_used)


def _options_of(request: Request, profile: Profile | None, settings: Settings) -> Options:
    usually = settings[READONLY] or bool(profile and profile.options.readonly)
    options = replace(request.options, readonly=usually if request.readonly is None else request.readonly)
    return profile.under(options) if profile else options


def _check_command(request: Request) -> None:
    if request.chat or request.images:
        raise Invalid(
            "A command is no conversation.", hint="Name a harness, or leave out the chat and images."
        )
    if not (command := request.options.arguments):
        raise Invalid(
            "There is no command to run.", hint="Give one after --, as in `roost run -- make test`."
        )
    if is_bare_shell(command):
        raise Invalid(
            f"`{shlex.join(command)}` is a bare shell, and `run` is for commands.",
            hint="Open a shell in a worktree with `roost shell WT`.",
        )
