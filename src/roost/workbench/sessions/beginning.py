"""The last step of a launch: storing its session, and starting or queueing that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from roost.model.course import Evidence
from roost.model.errors import Refusal
from roost.model.records import Session, User
from roost.store.queries import Queries
from roost.workbench.autopilot.charge import is_on
from roost.workbench.autopilot.seating import holding_a_seat, obstacle_to
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started, expect_pickup, prepare_run, start_run
from roost.workbench.sessions.stages import assign
from roost.workbench.sessions.unstarted import forget_unstarted
from roost.workbench.tasks.briefing import name_of
from roost.workbench.transcripts.pictures import keep_pictures
from roost.workbench.worktrees.workspace import Workspace


def store_session(bench: Workbench, db: Queries, actor: User, session: Session, request: Request) -> Session:
    session = db.sessions.add(session)
    why = request.why or f"It was launched {'with ' + session.harness if session.harness else 'as a command'}"
    about = {"title": session.title, "harness": session.harness, "why": why}
    announce(db, bench.now(), actor, "session.created", session, **about)
    if request.with_session:
        request.with_session(db, session)
    return assign(bench, db, actor, session, request.task) if request.task else session


@dataclass(frozen=True)
class Beginning:
    bench: Workbench
    actor: User
    workspace: Workspace
    session: Session  # not stored yet
    request: Request
    environment: Mapping[str, str]
    notices: list[str]

    async def start_or_queue(self) -> Started:
        """A proposal is never queued, since its stages take their agent for granted."""
        bench, session = self.bench, self.session
        if not session.harness:
            return await self._start()
        is_limited = is_on(bench, session.project_id) and not (self.request.now or self.request.proposal)
        if is_limited and (obstacle := obstacle_to(bench, session.id, session.harness)):
            return await self._queue(obstacle)
        with holding_a_seat(bench, session.id, session.harness):
            return await self._start()

    async def _queue(self, obstacle: str) -> Started:
        bench, request = self.bench, self.request
        if request.connection.leashed:
            raise Refusal(
                f"{obstacle} A session in the foreground can't be queued.",
                hint="Add --no-foreground to queue it, or --now to start it anyway.",
            )
        pictures = await keep_pictures(bench, self.session.id, request.images)
        evidence = Evidence("roost", obstacle)
        session = self.session.on_course(queued=True, first_pictures=pictures, evidence=evidence)
        async with bench.store.write() as db:
            session = store_session(bench, db, self.actor, session, request)
            announce(db, bench.now(), "roost", "session.queued", session, why=obstacle)
        return Started(session, None, False, [*self.notices, obstacle])

    async def _start(self) -> Started:
        bench, workspace, request, notices = self.bench, self.workspace, self.request, self.notices
        session, prompt, name = self.session, request.prompt, name_of(request.task) if request.task else None
        pictures = await keep_pictures(bench, session.id, request.images)
        run = await prepare_run(
            bench, workspace, session, prompt, self.environment, request.connection, notices, name, pictures
        )

        def with_start(db: Queries) -> None:
            if request.task:
                expect_pickup(bench, db, session)
            if request.with_start:
                request.with_start(db)

        run = replace(run, with_start=with_start)
        async with bench.store.write() as db:
            session = store_session(bench, db, self.actor, session, request)
        try:
            return await start_run(bench, self.actor, workspace, session, run, notices)
        except Exception:
            await forget_unstarted(bench, session)
            raise
