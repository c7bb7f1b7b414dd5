"""Carrying out the schedule. All that it goes by is stored, so a new server only looks again."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

from roost.model.course import Evidence
from roost.model.errors import Refusal
from roost.model.happenings import Closed, NotAdmitted
from roost.model.records import Session, new_id
from roost.model.scheduling import Situation, schedule
from roost.model.settings import RETRY_DELAY
from roost.store.queries import Queries
from roost.workbench.autopilot.seating import holding_a_seat
from roost.workbench.autopilot.situation import idle_from, look
from roost.workbench.autopilot.starting import take_on
from roost.workbench.bench import Workbench, log
from roost.workbench.events import announce, wait_at_most
from roost.workbench.happenings import Grounds, happen
from roost.workbench.minding.going_on import give_up
from roost.workbench.minding.ledger import answer_for_its_process
from roost.workbench.sessions.resume import Resumption, resume_with_lock
from roost.workbench.sessions.run import expect_pickup
from roost.workbench.sessions.stop import stop_process

_LONGEST_WAIT = 60  # seconds; days end, and the settings file is edited by hand


async def keep_flying(bench: Workbench) -> None:
    busy: set[str] = set()  # the sessions that are being stopped
    while True:
        next_round = bench.rounds.next()
        outlook = look(bench)
        _carry_out(bench, outlook.situation, busy)
        left = outlook.changes_at - bench.now() if outlook.changes_at else _LONGEST_WAIT
        await wait_at_most(next_round, min(left, _LONGEST_WAIT))


def _carry_out(bench: Workbench, situation: Situation, busy: set[str]) -> None:
    """It awaits nothing, so each seat is held before anything else can look."""
    plan, read = schedule(situation), bench.read
    for session in read.sessions.with_ids(plan.admit):
        if session.course.queued:  # the others are woken elsewhere
            held = ExitStack()
            held.enter_context(holding_a_seat(bench, session.id, session.harness or ""))
            bench.in_background(_errand(bench, held, partial(_admit, bench, session)))
    candidates = {each.task.id: each for each in situation.candidates}
    for candidate in map(candidates.__getitem__, plan.start):
        task, session_id, held = candidate.task, new_id(), ExitStack()
        held.enter_context(holding_a_seat(bench, session_id, candidate.harness))
        bench.being_started.add(task.id)
        held.callback(bench.being_started.discard, task.id)
        bench.in_background(_errand(bench, held, partial(take_on, bench, task, session_id)))
    for key in set(plan.stop) - busy:
        busy.add(key)
        (held := ExitStack()).callback(busy.discard, key)
        bench.in_background(_errand(bench, held, partial(_make_way, bench, key)))


async def _errand(bench: Workbench, held: ExitStack, work: Callable[[], Awaitable[None]]) -> None:
    """What fails even to write down its failure, as on a full disk, is tried again after a pause."""
    with held:
        try:
            await work()
        except Exception as error:
            log.error("Autopilot: %s", error, exc_info=not isinstance(error, Refusal))
            await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
    bench.store.wake()


async def _admit(bench: Workbench, session: Session) -> None:
    def with_start(db: Queries) -> None:
        answer_for_its_process(db, session.id)
        expect_pickup(bench, db, session)

    async with bench.lock(session.id):
        session = bench.read.sessions.get(id=session.id)
        if not session.course.queued:
            return
        if (task := bench.read.tasks.find(id=session.task_id)) and task.is_settled:
            async with bench.store.write() as db:
                happen(db, bench.now(), "roost", session.id, Closed())
            return
        owner = bench.read.users.get(id=session.owner_id)
        try:
            await resume_with_lock(bench, owner, session, Resumption(with_start=with_start))
        except Refusal as refusal:
            if (now := bench.read.sessions.get(id=session.id)).process_id:  # so it has left the queue
                await give_up(bench, now, str(refusal))
                return
            async with bench.store.write() as db:
                grounds = Grounds(Evidence("roost", "It got a seat, and could not start"))
                happen(db, bench.now(), "roost", session.id, NotAdmitted(str(refusal)), grounds)


async def _make_way(bench: Workbench, session_id: str) -> None:
    """As for a chat that is idle, so what it waited for stays in the inbox."""
    async with bench.lock(session_id):
        async with bench.store.write() as db:
            session = db.sessions.get(id=session_id)
            if (since := idle_from(bench, session)) is None or since > bench.now():
                return
            process = db.processes.change(db.processes.get(id=session.process_id), stopped_for="idle")
            db.sessions.change(session, course=session.on_course(idle_minutes=None).course)
            announce(db, bench.now(), "roost", "session.made_way", session)
        await stop_process(bench, process)
