"""Stopping a session's agent so that another process can go on with it. The session stays live."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from roost.model.activity import Exited
from roost.model.course import Evidence
from roost.model.errors import InATurn, Refusal
from roost.model.happenings import ProcessShowed
from roost.model.records import Process, Session, User
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.happenings import Grounds, happen
from roost.workbench.messages.queueing import stir
from roost.workbench.messages.states import fail_unsent
from roost.workbench.sessions.interrupt import interrupt
from roost.workbench.sessions.stop import stop_process


def require_unoccupied(db: Queries, session: Session) -> None:
    if session.is_in_turn or any(m.sent_at for m in db.messages.in_state("sending", session_id=session.id)):
        doing = "still starting" if session.status.activity == "starting" else "in the middle of a turn"
        raise InATurn(
            f"The session {session.id} is {doing}.",
            hint="Try again once that is over, or cut it off with --now.",
        )


@asynccontextmanager
async def making_way(bench: Workbench, actor: User, session: Session, *, now: bool) -> AsyncIterator[None]:
    """Inside it the agent and its descendants have gone, so two never write to one conversation.

    The caller holds the session's lock, and starts the successor.
    """
    if not session.live:
        yield
        return
    async with bench.store.write() as db:
        if not now:
            require_unoccupied(db, session := db.sessions.get(id=session.id))
        process = db.processes.change(db.processes.get(id=session.process_id), stopped_for="successor")
    try:
        with suppress(Refusal):  # it leaves the harness's record in better order than a signal does
            await interrupt(bench, actor, session)
        await stop_process(bench, process)
        yield
    except Exception:
        await give_up_on_successor(bench, process)
        raise


async def give_up_on_successor(bench: Workbench, process: Process) -> None:
    """After a failure or a crash. The agent goes on if it still can, and else the session has stopped."""
    async with bench.store.write() as db:
        session, process = db.sessions.get(id=process.session_id), db.processes.get(id=process.id)
        if session.process_id != process.id:
            return
        db.processes.change(process, stopped_for=None)
        if process.ended:
            fail_unsent(db, bench.now(), session)
            grounds = Grounds(Evidence("roost", "It was stopped for another process, which did not start"))
            happen(
                db,
                bench.now(),
                "roost",
                session.id,
                ProcessShowed(process.id, Exited(process.ended)),
                grounds,
            )
    stir(bench, session)
