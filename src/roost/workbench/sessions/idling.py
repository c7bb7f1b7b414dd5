"""Stopping chats that do nothing, and resuming them for their next message."""

import asyncio
from collections.abc import Mapping

from roost.model.errors import Refusal
from roost.model.records import Session
from roost.model.settings import IDLE_MINUTES, RETRY_DELAY
from roost.store.queries import Queries
from roost.workbench.autopilot.charge import task_in_charge
from roost.workbench.autopilot.seating import holding_a_seat, obstacle_to
from roost.workbench.bench import Workbench, log
from roost.workbench.events import wait_at_most
from roost.workbench.messages.states import fail_unsent, next_to_go
from roost.workbench.sessions.resume import in_its_own_environment, resume_with_lock
from roost.workbench.sessions.stop import stop_process

_LONGEST_WAIT = 60  # seconds; the clock jumps when a laptop wakes, and the settings file is edited by hand


async def wake(bench: Workbench, session: Session, callers: Mapping[str, str] | None) -> None:
    """If it has ended, for the messages in its queue, which fail if it can't start. Needs its lock."""
    try:
        process = bench.read.processes.find(id=session.process_id)
        if process and process.stopped_for == "idle" and not process.ended:
            await stop_process(bench, process)
        session = bench.read.sessions.get(id=session.id)
        if not session.live and next_to_go(bench.read, session.id) and not _lacks_a_seat(bench, session):
            owner = bench.read.users.get(id=session.owner_id)
            with holding_a_seat(bench, session.id, session.harness or ""):
                await resume_with_lock(bench, owner, session, in_its_own_environment(bench, session, callers))
    except Refusal as refusal:
        async with bench.store.write() as db:
            if not db.sessions.get(id=session.id).live:
                fail_unsent(db, bench.now(), session, f"{refusal.message} {refusal.hint}")


async def tend_chats(bench: Workbench) -> None:
    errands: dict[str, asyncio.Task[None]] = {}  # by session id
    while True:
        next_round = bench.rounds.next()
        errands = {key: errand for key, errand in errands.items() if not errand.done()}
        dues = [
            (s, due)
            for s in bench.read.sessions.live_chats()
            if (due := _due(bench, bench.read, s)) is not None
        ]
        overdue = [session for session, due in dues if due <= bench.now()]
        called = [
            each for each in bench.read.sessions.ended_with_messages() if not _lacks_a_seat(bench, each)
        ]
        for session in (*overdue, *called):
            if session.id not in errands:
                errands[session.id] = bench.in_background(_tend(bench, session))
                errands[session.id].add_done_callback(lambda _: bench.store.wake())
        waits = [due - bench.now() for session, due in dues if session.id not in errands]
        await wait_at_most(next_round, min([_LONGEST_WAIT, *waits]))


def _lacks_a_seat(bench: Workbench, session: Session) -> bool:
    """Only those in autopilot's charge wait for one."""
    return bool(task_in_charge(bench, session) and obstacle_to(bench, session.id, session.harness or ""))


async def _tend(bench: Workbench, session: Session) -> None:
    try:
        async with bench.lock(session.id):
            await _stop_if_idle(bench, session)
            await wake(bench, session, None)
    except Exception as error:
        log.error("Tending %s: %s", session.id, error, exc_info=not isinstance(error, Refusal))
        await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])


async def _stop_if_idle(bench: Workbench, session: Session) -> None:
    async with bench.store.write() as db:
        session = db.sessions.get(id=session.id)
        if (due := _due(bench, db, session)) is None or due > bench.now():
            return
        process = db.processes.change(db.processes.get(id=session.process_id), stopped_for="idle")
        minutes = bench.settings_in_background(session.project_id)[IDLE_MINUTES]
        db.sessions.change(session, course=session.on_course(idle_minutes=minutes).course)
    await stop_process(bench, process)


def _due(bench: Workbench, db: Queries, session: Session) -> float | None:
    """When it is to be stopped, if nothing happens until then."""
    if not session.chat or not session.live or not (process := db.processes.find(id=session.process_id)):
        return None
    if process.stopped_for == "idle":  # by a server that was killed before it could see that through
        return 0
    if session.is_in_turn or not session.status.is_at_rest or next_to_go(db, session.id):
        return None
    if not (minutes := bench.settings_in_background(session.project_id)[IDLE_MINUTES]):
        return None
    company = db.processes.beside_the_agents(session.worktree_id)
    if any(not each.ended for each in company):
        return None
    return (
        max([session.course.since or session.updated_at, *(each.ended_at or 0 for each in company)])
        + minutes * 60
    )
