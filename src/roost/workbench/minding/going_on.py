"""Having a session go on: with its own agent, or with a fallback. The caller holds its lock.

Each act commits together with its message or its process, so no crash can double it.
"""

from collections.abc import Callable
from dataclasses import replace

from roost.model.errors import Refusal
from roost.model.minding import Fallback, Halt
from roost.model.next_step import Move, Prod
from roost.model.records import Session
from roost.store.queries import Queries
from roost.workbench.autopilot.seating import holding_a_seat, obstacle_to
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.messages.queueing import queue, stir
from roost.workbench.minding.halting import impose, rest, withdraw_prod
from roost.workbench.minding.ledger import answer_for_its_process, change_minding, has_moved_on
from roost.workbench.minding.quotas import quota_named
from roost.workbench.minding.wording import PRODS, on_taking_over
from roost.workbench.sessions.changes import Change
from roost.workbench.sessions.resume import Resumption, resume_with_lock


async def prod(bench: Workbench, session: Session, step: Prod) -> None:
    minding, text = session.course.minding, PRODS[step.cause]

    def record(db: Queries) -> None:
        change_minding(db, session.id, spell=_spell_of(session), excuse=None)
        if step.cause == "nudge":
            change_minding(db, session.id, was_nudged=True)
            announce(db, bench.now(), "roost", "session.nudged", session)
        elif step.cause == "retry":
            change_minding(db, session.id, retries=minding.retries + 1)
            announce(db, bench.now(), "roost", "session.retried", session, retry=minding.retries + 1)
        else:
            change_minding(db, session.id, limits=minding.limits + 1)
            announce(db, bench.now(), "roost", "session.waited_out", session)

    if session.live:
        async with bench.store.write() as db:
            if not has_moved_on(db, session):
                record(db)
                owner = db.users.get(id=session.owner_id)
                message = queue(bench, db, owner, session, text, now=False, doer="roost")
                change_minding(db, session.id, prod=message.number)
        stir(bench, session)
    elif session.harness and not obstacle_to(bench, session.id, session.harness):
        has_begun = not session.unheard_prompt and session.course.working_seconds is not None
        with holding_a_seat(bench, session.id, session.harness):
            refusal = await _resume(bench, session, Resumption(text if has_begun else None), record)
        if refusal:
            await give_up(bench, session, f"roost could not resume it. {refusal.message} {refusal.hint}")


async def move(bench: Workbench, session: Session, step: Move) -> None:
    """Its agent is stopped first, or that might go on by itself after the reset."""
    before, tried = session.agent or session.harness or "", session.course.minding.tried

    def record(db: Queries) -> None:
        left = Fallback(before, "It has hit its limit.")
        change_minding(db, session.id, spell=_spell_of(session), excuse=None, tried=(*tried, left))
        announce(db, bench.now(), "roost", "session.fell_back", session, agent=step.agent, before=before)

    harness = quota_named(bench, session.owner_id, step.agent).harness
    if obstacle_to(bench, session.id, harness):
        return
    with holding_a_seat(bench, session.id, harness):
        if session.live and not await rest(bench, session):
            return
        how = Resumption(on_taking_over(session), change=Change(step.agent))
        refusal = await _resume(bench, session, how, record)
    if refusal:
        async with bench.store.write() as db:
            change_minding(db, session.id, tried=(*tried, Fallback(step.agent, refusal.message)))
            about = {"agent": step.agent, "problem": refusal.message}
            announce(db, bench.now(), "roost", "session.fallback_failed", session, **about)


async def give_up(bench: Workbench, session: Session, excuse: str) -> None:
    if not session.wait:  # after a start that failed, it has none to leave to the user
        reason = f"Its agent could not be started. {excuse}"
        await impose(bench, session, Halt("error", reason, "Resume it to go on.", bench.now()))
        return
    async with bench.store.write() as db:
        if not has_moved_on(db, session):
            withdraw_prod(bench, db, session)
            change_minding(db, session.id, spell=session.wait.spell, excuse=excuse.strip(), prod=None)
            announce(db, bench.now(), "roost", "session.left_to_user", session, problem=excuse.strip())


async def _resume(
    bench: Workbench, session: Session, how: Resumption, record: Callable[[Queries], None]
) -> Refusal | None:
    """Returns why it was refused, unless that is on record as a process that failed."""

    def with_start(db: Queries) -> None:
        if bench.read.sessions.get(id=session.id).stage != session.stage:  # as it was before this start
            raise Refusal("The user has seen to it meanwhile.", hint="")
        record(db)
        _drop_what_is_sent_again(bench, db, session)
        answer_for_its_process(db, session.id)

    owner = bench.read.users.get(id=session.owner_id)
    try:
        await resume_with_lock(bench, owner, session, replace(how, with_start=with_start))
    except Refusal as refusal:
        now = bench.read.sessions.get(id=session.id)
        return refusal if (now.process_id, now.stage) == (session.process_id, session.stage) else None
    return None


def _drop_what_is_sent_again(bench: Workbench, db: Queries, session: Session) -> None:
    """The first message of a start that came to nothing would stay in the inbox as missed."""
    for message in db.messages.in_state("failed", session_id=session.id):
        if message.text in (session.unheard_prompt, *PRODS.values()):
            db.messages.remove(message)
            announce(db, bench.now(), "roost", "message.withdrawn", session, message=message.number)


def _spell_of(session: Session) -> int | None:
    return session.wait.spell if session.wait else None
