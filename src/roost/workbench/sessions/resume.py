"""Going on with a session in a new process: the same conversation and options, unless they are changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from roost.agents.registry import adapter_of
from roost.model.errors import Refusal
from roost.model.records import Session, User
from roost.model.settings import FOREGROUND
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench, log
from roost.workbench.events import announce, until
from roost.workbench.harnesses.preflight import preflight, require_sign_in
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.processes.environment import environment_to_resume, fit_for_place, kept_part
from roost.workbench.processes.start import Connection
from roost.workbench.profiles import variables_of
from roost.workbench.references import find_session
from roost.workbench.sessions.changes import Change, changed, store_change
from roost.workbench.sessions.handoff import Carried, carry_history
from roost.workbench.sessions.run import Started, expect_pickup, prepare_run, start_run
from roost.workbench.sessions.succession import making_way, require_unoccupied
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


async def resume(bench: Workbench, actor: User, session: Session, how: Resumption) -> Started:
    """A live one is refused unless something changes. A plain command is run again."""
    project = authorize_in(bench, actor, "change", session.project_id)
    settings, change = bench.settings.checked(project.name), how.change
    leashed = settings[FOREGROUND] if how.foreground is None else how.foreground
    how = replace(how, connection=replace(how.connection, leashed=leashed))
    notices: list[str] = []
    async with open_workspace(bench, session.worktree_id) as workspace:
        was = find_session(bench, actor, session.id)  # as it is now that no other resume can run
        session = changed(bench, actor, was, change)
        _require_resumable(bench, was, session, how)
        await workspace.require_folder()
        own = await environment_to_resume(bench, session, how.environment, variables_of(bench, session))
        environment = {**own, **variables_of(bench, session)}
        session = await _after_preflight(workspace, was, session, environment, notices)
        if was.live:  # what the harness would refuse must not cost the agent that runs
            await prepare_run(bench, workspace, session, None, environment, how.connection, [])
        async with making_way(bench, actor, was, now=change.now):
            started = await _start(bench, actor, workspace, session, how, environment, notices)
    bench.environments[session.id] = own
    if session.harness != was.harness and started.session.conversation:
        bench.in_background(_brief_it_if_it_cannot_start(bench, actor, started.session, how.prompt))
    return started


def in_its_own_environment(
    bench: Workbench, session: Session, callers: Mapping[str, str] | None
) -> Resumption:
    """For a restart that the user doesn't think of as one, which shouldn't depend on their shell."""
    return Resumption(environment=None if session.id in bench.environments else callers)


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
        raise Refusal(f"The session {key} is live.", hint=f"Run `roost attach {key}`.")
    if was.live and not how.change.now:
        require_unoccupied(bench.read, was)


async def _after_preflight(
    workspace: Workspace, was: Session, session: Session, environment: Mapping[str, str], notices: list[str]
) -> Session:
    if not session.harness:
        return session
    harness, there = adapter_of(session.harness), fit_for_place(environment, local=workspace.place.local)
    around = await surroundings_for(
        harness, workspace.steward, workspace.settings, workspace.worktree.path, there
    )
    if (session.harness, session.options) == (was.harness, was.options):
        await require_sign_in(harness, around, session.options)
        return session
    return replace(session, options=await preflight(harness, around, session.options, notices))


async def _start(
    bench: Workbench,
    actor: User,
    workspace: Workspace,
    session: Session,
    how: Resumption,
    environment: Mapping[str, str],
    notices: list[str],
) -> Started:
    was, prompt = bench.read.sessions.get(id=session.id), how.prompt  # with its last process's last words
    if was.unheard_prompt and not how.change.why_a_brief:
        notices.append("The agent never got its first message, so it gets it now.")
        prompt = "\n\n".join(filter(None, [was.unheard_prompt, prompt]))
    carried = Carried(None if how.fresh else was.conversation, prompt, "")
    why_a_brief = how.change.why_a_brief or _why_it_has_forgotten(was, session)
    if not how.fresh and (session.harness != was.harness or why_a_brief):
        carried = await carry_history(bench, workspace, session, prompt, environment, why_a_brief)
        notices.append(carried.account)
    session = replace(session, conversation=carried.conversation)
    run = await prepare_run(bench, workspace, session, carried.prompt, environment, how.connection, notices)

    def store(db: Queries) -> None:
        store_change(bench, db, actor, was, session)
        if how.fresh or carried.account:
            unheard = None if carried.conversation else carried.prompt
            db.sessions.change(session, conversation=carried.conversation, unheard_prompt=unheard)
        if carried.account:
            add_notice(db, bench.now(), session, carried.account)
            announce(db, bench.now(), actor, "session.handed_over", session, account=carried.account)
        if was.outside or (session.harness, session.agent) != (was.harness, was.agent):
            db.sessions.change(session, environment=kept_part(environment))
        if how.with_start:
            how.with_start(db)
        elif was.unheard_prompt:
            expect_pickup(bench, db, session)

    return await start_run(bench, actor, workspace, session, replace(run, with_start=store), notices)


def _why_it_has_forgotten(was: Session, session: Session) -> str | None:
    """In a terminal, a user may have cleared the conversation on purpose."""
    if not was.harness or was.harness != session.harness or was.conversation or was.unheard_prompt:
        return None
    return None if adapter_of(was.harness).facts.has_terminal else "It can't load an earlier conversation."


async def _brief_it_if_it_cannot_start(
    bench: Workbench, actor: User, session: Session, prompt: str | None
) -> None:
    """No harness promises its format, so a version that is new to roost may reject what roost wrote."""

    def now() -> Session:
        return bench.read.sessions.get(id=session.id)

    runs = bench.read.passages.last_of_kind(session.id, "summary", 1)
    await until(bench, lambda: now().own_status.activity != "starting")
    ended, waiting = now().status.ended, now().status.waiting
    has_failed = (ended and ended.how == "exited" and ended.code) or (waiting and waiting.kind == "error")
    has_run = [p.key for p in bench.read.passages.last_of_kind(session.id, "summary", 1)] != [
        p.key for p in runs
    ]
    if has_failed and not has_run and now().process_id == session.process_id:
        change = Change(why_a_brief="It failed to start with that history.", now=True)
        try:
            await resume(bench, actor, session, Resumption(prompt=prompt, change=change))
        except Refusal as refusal:
            log.warning("Can't brief the agent of %s: %s", session.id, refusal.message)
