"""Going on with a session that has ended: the same conversation and options, in a new process."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from roost.agents.registry import adapter_of
from roost.model.errors import Refusal
from roost.model.records import Session, User
from roost.model.settings import FOREGROUND
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.preflight import require_sign_in
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.processes.environment import environment_to_resume, fit_for_place, kept_part
from roost.workbench.processes.start import Connection
from roost.workbench.references import find_session
from roost.workbench.sessions.run import Started, expect_pickup, prepare_run, start_run
from roost.workbench.worktrees.workspace import open_workspace


async def resume(
    bench: Workbench,
    actor: User,
    session: Session,
    *,
    prompt: str | None,
    environment: Mapping[str, str] | None,
    connection: Connection,
    foreground: bool | None,
    fresh: bool = False,
    with_start: Callable[[Queries], None] | None = None,
) -> Started:
    """`fresh` begins another conversation. A plain command has none, and is run again."""
    project = authorize_in(bench, actor, "change", session.project_id)
    settings = bench.settings.checked(project.name)
    if session.outside and not session.harness:
        raise Refusal(
            f"The session {session.id} was started outside roost, by an agent that roost can't run.",
            hint=f"Go on where it runs, or run `roost close {session.id}` and start another.",
        )
    if prompt and not session.harness:
        raise Refusal(f"The session {session.id} is a command, which takes no prompt.", hint="Leave it out.")
    connection = replace(connection, leashed=settings[FOREGROUND] if foreground is None else foreground)
    notices: list[str] = []
    async with open_workspace(bench, session.worktree_id) as workspace:
        session = find_session(bench, actor, session.id)  # as it is now that no other resume can run
        if session.live:
            raise Refusal(f"The session {session.id} is live.", hint=f"Run `roost attach {session.id}`.")
        await workspace.require_folder()
        environment = await environment_to_resume(bench, session, environment)
        if session.harness:
            harness, there = (
                adapter_of(session.harness),
                fit_for_place(environment, local=workspace.place.local),
            )
            around = await surroundings_for(
                harness, workspace.steward, settings, workspace.worktree.path, there
            )
            await require_sign_in(harness, around, session.options)
        if session.unheard_prompt:
            notices.append("The agent never got its first message, so it gets it now.")
            prompt = "\n\n".join(filter(None, [session.unheard_prompt, prompt]))
        if fresh:
            session = replace(session, conversation=None)
        run = await prepare_run(bench, workspace, session, prompt, environment, connection, notices)

        def store(db: Queries) -> None:
            if fresh:
                db.sessions.change(session, conversation=None, unheard_prompt=prompt)
            if session.outside:
                db.sessions.change(session, environment=kept_part(environment or {}))
            if with_start:
                with_start(db)
            elif session.unheard_prompt:
                expect_pickup(bench, db, session)

        started = await start_run(bench, actor, workspace, session, replace(run, with_start=store), notices)
    bench.environments[session.id] = environment
    return started
