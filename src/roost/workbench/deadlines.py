"""What happens because nothing else did: a question expires, or a task isn't picked up."""

import asyncio

from roost.model.course import Evidence
from roost.model.errors import Refusal
from roost.model.happenings import PickupOverdue
from roost.model.settings import RETRY_DELAY
from roost.workbench.bench import Workbench, log
from roost.workbench.events import announce, wait_at_most
from roost.workbench.happenings import Grounds, happen, show_question

_LONGEST_WAIT = 60  # seconds; the clock jumps when a laptop wakes


async def meet_deadlines(bench: Workbench) -> None:
    while True:
        next_round = bench.rounds.next()
        dues = [question.expires_at for question in bench.read.questions.pending()]
        dues += (
            due for session in bench.read.sessions.expected_to_pick_up() if (due := session.course.pickup_due)
        )
        if dues and min(dues) <= bench.now():
            try:
                await pass_deadlines(bench)
            except Refusal as refusal:
                log.warning("Can't note a deadline: %s", refusal.message)
                await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
        else:
            await wait_at_most(next_round, min(min(dues) - bench.now(), _LONGEST_WAIT) if dues else None)


async def pass_deadlines(bench: Workbench) -> None:
    async with bench.store.write() as db:
        now = bench.now()
        for question in db.questions.pending():
            if question.expires_at <= now:
                db.questions.change(question, state="expired")
                session = show_question(db, now, "roost", question.session_id, "the question expired")
                announce(db, now, "roost", "question.expired", session, question=question.id)
        for session in bench.read.sessions.expected_to_pick_up():
            evidence = Evidence("roost", "It was told to call start_task, and no call has come")
            happen(db, now, "roost", session.id, PickupOverdue(), Grounds(evidence))
