"""Taking each step when it is due. That follows from what is stored, so a new server simply looks again."""

import asyncio
from typing import assert_never

from roost.model.errors import Refusal
from roost.model.minding_settings import STALL
from roost.model.next_step import GiveUp, Impose, Interrupt, Move, Prod, Retire, Step, Stop, Withdraw
from roost.model.records import Session
from roost.model.settings import RETRY_DELAY
from roost.workbench.autopilot.seating import obstacle_to
from roost.workbench.bench import Workbench, log
from roost.workbench.events import wait_at_most
from roost.workbench.minding import going_on, halting
from roost.workbench.minding.outlook import harness_to_start, minded_sessions, step_for
from roost.workbench.minding.progress import Progress

_LONGEST_WAIT = 60  # seconds; the clock jumps when a laptop wakes, and the settings file is edited by hand
_LOOKS_IN_A_STALL = 5  # a transcript grows without waking anyone


async def keep_minding(bench: Workbench) -> None:
    progress, unseated = Progress(bench), set[str]()
    errands: dict[str, asyncio.Task[None]] = {}  # by session id
    while True:
        next_round = bench.rounds.next()
        errands = {key: errand for key, errand in errands.items() if not errand.done()}
        sessions, waits = minded_sessions(bench), [float(_LONGEST_WAIT)]
        progress.keep_only({session.id for session in sessions})
        known, unseated = unseated, set()
        for session in (each for each in sessions if each.id not in errands):
            if not (step := step_for(bench, session, progress.quiet_since(session))):
                continue
            if (wait := _seconds_until_due(bench, session, step)) > 0:
                waits.append(wait)
            elif (harness := harness_to_start(bench, session, step)) and obstacle_to(
                bench, session.id, harness
            ):
                unseated.add(session.id)
            else:
                errands[session.id] = bench.in_background(_mind(bench, session.id, progress))
                errands[session.id].add_done_callback(lambda _: bench.store.wake())
        if unseated - known:
            bench.store.wake()  # the scheduler may be able to make room
        await wait_at_most(next_round, min(waits))


def _seconds_until_due(bench: Workbench, session: Session, step: Step) -> float:
    """Or until the next look."""
    settings = bench.settings_in_background(session.project_id)
    followed = bench.followed.get(session.process_id or "")
    if followed and not followed.is_current:  # it may have gone on while the server was down
        return settings[RETRY_DELAY]
    return min(step.at - bench.now(), settings[STALL] / _LOOKS_IN_A_STALL)


async def _mind(bench: Workbench, session_id: str, progress: Progress) -> None:
    try:
        async with bench.lock(session_id):
            if session := bench.read.sessions.find(id=session_id, deleted=False):
                step = step_for(bench, session, progress.quiet_since(session))
                if step and step.at <= bench.now():
                    await _take(bench, session, step)
    except Exception as error:
        log.error("Minding %s: %s", session_id, error, exc_info=not isinstance(error, Refusal))
        await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])


async def _take(bench: Workbench, session: Session, step: Step) -> None:
    match step:
        case Prod():
            await going_on.prod(bench, session, step)
        case Move():
            await going_on.move(bench, session, step)
        case GiveUp():
            await going_on.give_up(bench, session, step.excuse)
        case Withdraw():
            async with bench.store.write() as db:
                halting.withdraw_prod(bench, db, session)
        case Impose():
            await halting.impose(bench, session, step.halt)
        case Interrupt():
            await halting.interrupt_halted(bench, session)
        case Stop():
            await halting.stop_halted(bench, session)
        case Retire():
            await halting.retire(bench, session)
        case _:
            assert_never(step)
