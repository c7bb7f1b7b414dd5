"""Ending an agent's turn, and leaving it ready for a message."""

from roost.model.errors import Refusal
from roost.model.records import Session, User, new_id
from roost.model.settings import EFFECT_WAIT
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce, until
from roost.workbench.happenings import show_question
from roost.workbench.messages.insist import insist
from roost.workbench.messages.queueing import require_reachable
from roost.workbench.minding.ledger import change_minding


async def interrupt(bench: Workbench, actor: User, session: Session) -> bool:
    """Returns whether there was a turn to end."""
    authorize_steering(bench, actor, session)
    return await end_turn(bench, actor, session)


async def end_turn(bench: Workbench, doer: Doer, session: Session) -> bool:
    if session.harness and not session.outside and not session.is_in_a_run:
        return False
    require_reachable(session)

    def is_over() -> bool:
        return bench.read.sessions.get(id=session.id).course.run_began != session.course.run_began

    if not await insist(bench, session, f"interrupt-{new_id()}", lambda reader: reader.interrupt(), is_over):
        if is_over():
            return False
        raise Refusal(
            f"The session {session.id} has no turn that roost can interrupt; it may have background work.",
            hint=f"`roost stop {session.id}` ends all that it runs.",
        )
    async with bench.store.write() as db:
        announce(db, bench.now(), doer, "session.interrupted", session)
        if not session.course.halt:  # not every harness tells an interrupt from a turn's own end
            change_minding(db, session.id, is_with_user=True)
        for question in db.questions.pending(session_id=session.id):
            db.questions.change(question, state="withdrawn")
        show_question(db, bench.now(), doer, session.id, "it was interrupted")
    await until(bench, is_over, bench.settings.usable()[EFFECT_WAIT])
    return True
