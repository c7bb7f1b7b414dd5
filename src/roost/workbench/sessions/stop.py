"""Stopping a session's process and all its descendants."""

from roost.model.course import Evidence
from roost.model.errors import Refusal
from roost.model.happenings import Dequeued
from roost.model.records import Process, Session, User
from roost.model.settings import CATCH_UP
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, until
from roost.workbench.happenings import Grounds, happen
from roost.workbench.minding.calling_off import call_off, would_come_back


async def stop(bench: Workbench, actor: User, session: Session, *, to_resume: bool = False) -> Session:
    """Returns once it has ended. Of one that had, it only calls off what would have brought it back."""
    authorize_steering(bench, actor, session)
    return await stop_session(bench, actor, session, to_resume=to_resume)


async def stop_session(bench: Workbench, doer: Doer, session: Session, *, to_resume: bool = False) -> Session:
    async with bench.lock(session.id):
        async with bench.lock(session.worktree_id):  # waits for a launch that is under way
            session = bench.read.sessions.get(id=session.id)
        if session.live:
            await stop_process(bench, bench.read.processes.get(id=session.process_id))
        elif session.course.queued:
            async with bench.store.write() as db:
                grounds = Grounds(Evidence("roost", "It was taken out of the queue"))
                happen(db, bench.now(), doer, session.id, Dequeued(), grounds)
        elif not to_resume and would_come_back(bench, session):
            async with bench.store.write() as db:
                call_off(bench, db, session)
        return bench.read.sessions.get(id=session.id)


async def stop_process(bench: Workbench, process: Process) -> None:
    # Nothing is written first: stopping an agent is how one keeps it from filling the disk.
    await bench.holder(process).stop()
    await until(
        bench, lambda: bench.read.processes.get(id=process.id).ended, bench.settings.usable()[CATCH_UP]
    )
    if not bench.read.processes.get(id=process.id).ended:
        raise Refusal(
            f"The session {process.session_id} has stopped, but roost could not write that down yet.",
            hint="Run `roost doctor`; the disk may be full.",
        )
