"""Going on with a session in a new process: the same conversation and options, unless they are changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from roost.agents.registry import adapter_of
from roost.model.errors import Refusal
from roost.model.happenings import UserSpoke
from roost.model.records import Session, User
from roost.model.settings import FOREGROUND, PROBE_TIMEOUT
from roost.model.transcript import Picture
from roost.model.workspaces import NoWorkspace
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering, require_fence
from roost.workbench.accounts.signing_in import if_signed_out
from roost.workbench.bench import Workbench, log
from roost.workbench.elsewhere.arrival import arrive
from roost.workbench.events import announce, until
from roost.workbench.happenings import happen
from roost.workbench.harnesses.preflight import preflight, require_sign_in
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.homes.lodger import Lodger
from roost.workbench.incarnations.changes import trouble
from roost.workbench.incarnations.copies import has_lost_its_conversation
from roost.workbench.incarnations.opening import give_up_if_unreachable, require_open
from roost.workbench.processes.environment import environment_to_resume, in_place, kept_part
from roost.workbench.processes.start import Connection
from roost.workbench.profiles import variables_of
from roost.workbench.references import find_session, still_there
from roost.workbench.services.lifetime import autostart
from roost.workbench.sessions.changes import Change, changed, store_change
from roost.workbench.sessions.handoff import Carried, carry_history
from roost.workbench.sessions.run import Started, expect_pickup, prepare_run, start_run
from roost.workbench.sessions.succession import making_way, require_unoccupied
from roost.workbench.setup.ready import make_ready
from roost.workbench.transcripts.outline import add_notice
from roost.workbench.worktrees.workspace import Workspace, open_workspace


@dataclass(frozen=True)
class Resumption:
    prompt: str | None = None
    environment: Mapping[str, str] | None = None  # the caller's
    connection: Connection = field(default_factory=Connection)
    foreground: bool | None = False  # None leaves it to the setting
    change: Change = field(default_factory=Change)
    fresh: bool = False  # it begins another conversation, and knows nothing of this one
    with_start: Callable[[Queries], None] | None = None
    force: bool = False  # even if its conversation is open outside roost, or its workspace is out of reach
    retold: bool = False  # its harness can't load the conversation, and gets roost's transcript of it
    by_hand: bool = False  # the user has asked for just this


async def resume(bench: Workbench, actor: User, session: Session, how: Resumption) -> Started:
    """A live one is refused unless something changes. A plain command is run again."""
    async with bench.lock(session.id):
        return await resume_with_lock(bench, actor, session, how)


async def start_now(bench: Workbench, actor: User, session: Session) -> Started:
    authorize_steering(bench, actor, session)
    async with bench.lock(session.id):
        if not (session := find_session(bench, actor, session.id)).course.queued:
            raise Refusal(f"The session {session.id} is not queued.", hint=f"See `roost show {session.id}`.")
        return await resume_with_lock(bench, actor, session, Resumption())


async def resume_with_lock(bench: Workbench, actor: User, session: Session, how: Resumption) -> Started:
    """For a caller that holds the session's."""
    project = authorize_steering(bench, actor, session)
    settings, change = bench.settings.checked(project.name), how.change
    leashed = settings[FOREGROUND] if how.foreground is None else how.foreground
    how = replace(how, connection=replace(how.connection, leashed=leashed))
    notices: list[str] = []
    if change != Change() and not change.now:  # one that is only starting may be about to rest
        key = session.id
        await until(
            bench,
            lambda: bench.read.sessions.get(id=key).status.activity != "starting",
            settings[PROBE_TIMEOUT],
        )
    if (session := find_session(bench, actor, session.id)).outside and session.harness:
        come = await arrive(bench, actor, session, how.prompt, how.environment, notices, force=how.force)
        session, how = come.session, replace(how, prompt=come.prompt, retold=come.retold)
    await _open_its_workspace(bench, actor, session, how)
    if await has_lost_its_conversation(bench, session):
        how = replace(how, retold=True)
    async with open_workspace(bench, session.worktree_id) as workspace:
        was = find_session(bench, actor, session.id)
        session = changed(bench, actor, was, change)
        _require_resumable(bench, was, session, how)
        session, own = await _after_preflight(bench, workspace, was, session, how, notices)
        environment = {**own, **variables_of(bench, session)}
        if was.live:  # what the harness would refuse must not cost the agent that runs
            await prepare_run(bench, workspace, session, None, environment, how.connection, [])
    if not was.live:
        await make_ready(bench, actor, session.worktree_id, own, notices)
    async with (
        making_way(bench, actor, was, now=change.now),
        open_workspace(bench, session.worktree_id) as workspace,
    ):
        started = await _start(bench, actor, workspace, session, how, environment, notices)
    bench.environments[session.id] = own
    autostart(bench, session, own)
    if started.session.conversation and (how.retold or _is_a_stranger(was, session, environment)):
        bench.in_background(_brief_it_if_it_cannot_start(bench, actor, started.session, how.prompt))
    return started


async def rehearse(
    bench: Workbench, was: Session, session: Session, how: Resumption, notices: list[str]
) -> Session:
    """Returns it with the options that a resume would use, and starts nothing."""
    async with open_workspace(bench, session.worktree_id) as workspace:
        session, own = await _after_preflight(bench, workspace, was, session, how, notices)
        environment = {**own, **variables_of(bench, session)}
        await prepare_run(bench, workspace, session, None, environment, how.connection, notices)
    return session


def in_its_own_environment(
    bench: Workbench, session: Session, callers: Mapping[str, str] | None
) -> Resumption:
    """For a restart that the user doesn't think of as one, which shouldn't depend on their shell."""
    return Resumption(environment=None if session.id in bench.environments else callers)


async def _open_its_workspace(bench: Workbench, actor: User, session: Session, how: Resumption) -> None:
    worktree = still_there(bench.read.worktrees.find(id=session.worktree_id))
    await give_up_if_unreachable(
        bench, actor, worktree, force=how.force, command=f"roost resume {session.id}"
    )
    try:
        await require_open(bench, worktree, how.environment)
    except NoWorkspace as refusal:
        async with bench.store.write() as db:
            trouble(bench, db, session.id, refusal.message)
        raise


def _require_resumable(bench: Workbench, was: Session, session: Session, how: Resumption) -> None:
    key = session.id
    if session.outside and not session.harness:
        raise Refusal(
            f"The session {key} was started outside roost, by an agent that roost can't run.",
            hint=f"Go on where it runs, or run `roost close {key}` and start another.",
        )
    if how.prompt and not session.harness:
        raise Refusal(f"The session {key} is a command, which takes no prompt.", hint="Leave it out.")
    if was.live and session == was and not how.change.why_a_brief:
        instead = f"send {key} TEXT" if how.prompt else f"attach {key}"
        raise Refusal(f"The session {key} is live.", hint=f"Run `roost {instead}`.")
    if was.live and not how.change.now:
        require_unoccupied(bench.read, was)


async def _after_preflight(
    bench: Workbench,
    workspace: Workspace,
    was: Session,
    session: Session,
    how: Resumption,
    notices: list[str],
) -> tuple[Session, Mapping[str, str]]:
    """And its environment, without its Agent's variables."""
    require_fence(bench, workspace.worktree.place)
    await workspace.require_folder()
    variables = variables_of(bench, session)
    own = await environment_to_resume(bench, session, how.environment, variables)
    await workspace.place.get_ready(own)
    if not session.harness:
        return session, own
    harness = adapter_of(session.harness)
    there = in_place(bench, workspace.project, workspace.place, own, variables)
    there = await Lodger.of(bench, workspace, harness, session, own).move_in(there, notices)
    is_idle = not (session.chat or how.prompt or session.unheard_prompt)
    refusal = if_signed_out(
        session.owner_id, harness.facts, fenced=not workspace.place.local, is_idle=is_idle
    )
    around = await surroundings_for(
        harness, workspace.steward, workspace.settings, workspace.worktree.path, there, bench.masks.of_all
    )
    if (session.harness, session.options) == (was.harness, was.options):
        await require_sign_in(harness, around, session.options, refusal)
        return session, own
    return replace(session, options=await preflight(harness, around, session.options, notices, refusal)), own


async def _start(
    bench: Workbench,
    actor: User,
    workspace: Workspace,
    session: Session,
    how: Resumption,
    environment: Mapping[str, str],
    notices: list[str],
) -> Started:
    was = find_session(bench, actor, session.id)  # with its last process's last words
    prompt, pictures = _opening(bench.read, was, how.prompt, notices)
    carried = Carried(None if how.fresh else was.conversation, prompt, "")
    why_a_brief = how.change.why_a_brief or _why_it_has_forgotten(was, session)
    is_a_stranger = how.retold or _is_a_stranger(was, session, environment)
    if not how.fresh and (is_a_stranger or why_a_brief):
        carried = await carry_history(bench, workspace, session, prompt, environment, why_a_brief)
        notices.append(carried.account)
    session = replace(session, conversation=carried.conversation)
    run = await prepare_run(
        bench, workspace, session, carried.prompt, environment, how.connection, notices, pictures=pictures
    )

    def store(db: Queries) -> None:
        store_change(bench, db, actor, was, session)
        if how.fresh or carried.account:
            unheard = None if carried.conversation else carried.prompt
            db.sessions.change(session, conversation=carried.conversation, unheard_prompt=unheard)
        if carried.account:
            add_notice(db, bench.now(), session, carried.account)
            about = {"account": carried.account, "conversation": carried.conversation}
            announce(db, bench.now(), actor, "session.handed_over", session, **about)
        if was.outside or is_a_stranger or session.agent != was.agent:
            db.sessions.change(session, environment=kept_part(environment))
        if how.by_hand:
            happen(db, bench.now(), actor, session.id, UserSpoke())
        if how.with_start:
            how.with_start(db)
        elif was.unheard_prompt:
            expect_pickup(bench, db, session)

    return await start_run(bench, actor, workspace, session, replace(run, with_start=store), notices)


def _opening(
    db: Queries, was: Session, prompt: str | None, notices: list[str]
) -> tuple[str | None, tuple[Picture, ...]]:
    """A first message that was never heard is part of it, unless it is in the queue."""
    if not (unheard := was.unheard_prompt):
        return prompt, ()
    copies = [message for message in db.messages.of(was.id) if message.text == unheard]
    if any(message.state == "queued" for message in copies):
        return prompt, ()
    if not was.course.queued:
        notices.append("The agent never got its first message, so it gets it now.")
    both = unheard if prompt in (None, "", unheard) else f"{unheard}\n\n{prompt}"
    return both, copies[0].pictures if copies else was.course.first_pictures


def _is_a_stranger(was: Session, session: Session, environment: Mapping[str, str]) -> bool:
    """Whether the next agent lacks the conversation. A harness keeps those with its settings."""
    if session.harness != was.harness:
        return True
    folders = adapter_of(was.harness).facts.config_variables if was.harness and not was.outside else ()
    return any(environment.get(name) != was.environment.values.get(name) for name in folders)


def _why_it_has_forgotten(was: Session, session: Session) -> str | None:
    """In a terminal, a user may have cleared the conversation on purpose."""
    if not was.harness or was.harness != session.harness or was.conversation or was.unheard_prompt:
        return None
    is_new = was.course.queued
    return (
        None
        if is_new or adapter_of(was.harness).facts.has_terminal
        else "It can't load an earlier conversation."
    )


async def _brief_it_if_it_cannot_start(
    bench: Workbench, actor: User, session: Session, prompt: str | None
) -> None:
    """No harness promises its format, so a version that is new to roost may reject what roost wrote."""

    def now() -> Session:
        return bench.read.sessions.get(id=session.id)

    def last_run() -> list[str]:
        return [passage.key for passage in bench.read.passages.last_of_kind(session.id, "summary", 1)]

    before = last_run()
    await until(bench, lambda: now().own_status.activity != "starting")
    ended, waiting = now().status.ended, now().status.waiting
    has_failed = (ended and ended.how == "exited" and ended.code) or (waiting and waiting.kind == "error")
    if has_failed and last_run() == before and now().process_id == session.process_id:
        if any(
            message.text == prompt
            for message in bench.read.messages.in_state("sending", session_id=session.id)
        ):
            prompt = None  # it stays in the queue
        change = Change(why_a_brief="It failed to start with that history.", now=True)
        try:
            await resume(bench, actor, session, Resumption(prompt=prompt, change=change))
        except Refusal as refusal:
            log.warning("Can't brief the agent of %s: %s", session.id, refusal.message)
