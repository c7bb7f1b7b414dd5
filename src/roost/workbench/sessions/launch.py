"""Launching a session. If any step is refused, what the earlier ones made is taken back."""

import shlex
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from roost.agents.registry import adapter_of
from roost.model.activity import Ending, Status
from roost.model.comparisons import Entry
from roost.model.course import Course, Evidence
from roost.model.errors import Invalid, Refusal
from roost.model.happenings import Closed
from roost.model.opening import Connect, Way
from roost.model.options import Options
from roost.model.profiles import Profile
from roost.model.proposals import Progress
from roost.model.records import Session, User, Worktree, new_id
from roost.model.scope import Scope
from roost.model.setting_types import Settings
from roost.model.settings import FOREGROUND, READONLY
from roost.model.shells import is_bare_shell
from roost.model.tasks import Task
from roost.model.text import as_unicode, title_from
from roost.model.transcript import PictureFile
from roost.model.workspaces import NoWorkspace
from roost.places.registry import DEFAULT_PLACE
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize, owns_the_machine, require_fence
from roost.workbench.accounts.signing_in import require_account
from roost.workbench.autopilot.charge import is_on
from roost.workbench.autopilot.seating import holding_a_seat, obstacle_to
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch
from roost.workbench.events import announce
from roost.workbench.happenings import happen
from roost.workbench.incarnations.changes import trouble
from roost.workbench.incarnations.copies import remove_record
from roost.workbench.incarnations.opening import require_open
from roost.workbench.loose_ends import tie_up_later
from roost.workbench.processes.environment import environment_of, kept_part
from roost.workbench.processes.start import Connection
from roost.workbench.profiles import agent_named
from roost.workbench.repos.children import Children, gather_children
from roost.workbench.repos.joining import add_lacking
from roost.workbench.repos.members import members_of, part_of, top_of
from roost.workbench.scope.grants import grants_of
from roost.workbench.services.lifetime import autostart
from roost.workbench.sessions.changes import runs_as_chat
from roost.workbench.sessions.run import Started, expect_pickup, prepare_run, start_run
from roost.workbench.sessions.stages import assign
from roost.workbench.sessions.titles import checked_title
from roost.workbench.sessions.vetting import Vetting, tell_of_the_sandbox
from roost.workbench.setup.ahead import tend_spare
from roost.workbench.setup.ready import make_ready
from roost.workbench.steps import taking_step
from roost.workbench.tasks.briefing import name_of
from roost.workbench.transcripts.pictures import keep_pictures, remove_pictures
from roost.workbench.worktrees.choose import Choosing, Wish
from roost.workbench.worktrees.create import take_back_worktree
from roost.workbench.worktrees.find import worktree_named
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.workspace import Workspace, open_workspace


@dataclass(frozen=True)
class Request:
    harness: str | None  # or an Agent. None runs `options.arguments` as a command
    prompt: str | None
    options: Options
    project: str | None
    folder: str | None  # where the user stands
    wish: Wish
    environment: Mapping[str, str] | None
    connection: Connection
    foreground: bool | None  # None leaves it to the setting
    task: Task | None = None
    why: str | None = None  # for the session's first event
    chat: bool | None = None
    readonly: bool | None = None  # None leaves it to the Agent and the setting
    images: tuple[PictureFile, ...] = ()
    reviews: bool = False
    title: str | None = None
    scope: Scope = field(default_factory=Scope)
    proposal: Progress | None = None
    entry: Entry | None = None
    with_session: Callable[[Queries, Session], None] | None = None  # more to store, in its transaction
    open: Way | None = None  # for `open_session`
    at_desk: bool = False  # the user sits at this machine, so something may open on it unasked
    connect: Connect = "no"
    now: bool = False  # past the limits on live agents
    session_id: str | None = None  # of a seat that is held for it
    with_start: Callable[[Queries], None] | None = None  # more to store with its first process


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
                started = await _begin_or_queue(
                    bench, actor, workspace, session, request, environment, notices
                )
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
        tell_of_the_sandbox(bench, started.notices)
    if not started.session.course.queued:
        autostart(bench, session, own)
    return started


def store_session(bench: Workbench, db: Queries, actor: User, session: Session, request: Request) -> Session:
    session = db.sessions.add(session)
    why = request.why or f"It was launched {'with ' + session.harness if session.harness else 'as a command'}"
    about = {"title": session.title, "harness": session.harness, "why": why}
    announce(db, bench.now(), actor, "session.created", session, **about)
    if request.with_session:
        request.with_session(db, session)
    return assign(bench, db, actor, session, request.task) if request.task else session


async def forget_unstarted(bench: Workbench, session: Session) -> None:
    """Take back a session whose first process never ran."""

    async def forget_later() -> None:
        if bench.read.sessions.find(id=session.id, process_id=None):  # with one, it reads `failed`
            await _forget(bench, session)

    try:
        await _forget(bench, session)
    except Refusal as refusal:
        tie_up_later(bench, "forget a session that never started", refusal, forget_later, session.worktree_id)


async def _forget(bench: Workbench, session: Session) -> None:
    for process in bench.read.processes.of(session.id):
        await remove_record(bench, process)
    async with bench.store.write() as db:
        happen(db, bench.now(), "roost", session.id, Closed())  # gives its task back
        db.sessions.remove(session)
        announce(db, bench.now(), "roost", "session.deleted", session)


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


async def _begin_or_queue(
    bench: Workbench,
    actor: User,
    workspace: Workspace,
    session: Session,
    request: Request,
    environment: Mapping[str, str],
    notices: list[str],
) -> Started:
    """A proposal is never queued, since its stages take their agent for granted."""
    if not session.harness:
        return await _begin(bench, actor, workspace, session, request, environment, notices)
    is_limited = is_on(bench, session.project_id) and not (request.now or request.proposal)
    if not is_limited or not (obstacle := obstacle_to(bench, session.id, session.harness)):
        with holding_a_seat(bench, session.id, session.harness):
            return await _begin(bench, actor, workspace, session, request, environment, notices)
    if request.connection.leashed:
        raise Refusal(
            f"{obstacle} A session in the foreground can't be queued.",
            hint="Add --no-foreground to queue it, or --now to start it anyway.",
        )
    pictures = await keep_pictures(bench, session.id, request.images)
    session = session.on_course(queued=True, first_pictures=pictures, evidence=Evidence("roost", obstacle))
    async with bench.store.write() as db:
        session = store_session(bench, db, actor, session, request)
        announce(db, bench.now(), "roost", "session.queued", session, why=obstacle)
    return Started(session, None, False, [*notices, obstacle])


async def _begin(
    bench: Workbench,
    actor: User,
    workspace: Workspace,
    session: Session,
    request: Request,
    environment: Mapping[str, str],
    notices: list[str],
) -> Started:
    task, name = request.task, name_of(request.task) if request.task else None
    pictures = await keep_pictures(bench, session.id, request.images)
    run = await prepare_run(
        bench, workspace, session, request.prompt, environment, request.connection, notices, name, pictures
    )

    def with_start(db: Queries) -> None:
        if task:
            expect_pickup(bench, db, session)
        if request.with_start:
            request.with_start(db)

    async with bench.store.write() as db:
        session = store_session(bench, db, actor, session, request)
    try:
        return await start_run(bench, actor, workspace, session, replace(run, with_start=with_start), notices)
    except Exception:
        await forget_unstarted(bench, session)
        raise


async def discard_if_unused(bench: Workbench, worktree: Worktree) -> None:
    async with bench.lock(worktree.project_id), open_workspace(bench, worktree.id) as workspace:
        joined = bench.read.sessions.find(worktree_id=worktree.id)
        if not joined and not bench.read.processes.live(worktree_id=worktree.id):
            for member in members_of(bench.read, worktree.id):
                async with open_workspace(bench, member.id) as inside:
                    await unwatch(inside)
                    await take_back_worktree(bench, member)
            await unwatch(workspace)
            await take_back_worktree(bench, workspace.worktree)
