"""Putting a session out of sight. It can still be read, searched and resumed."""

from roost.model.errors import InATurn
from roost.model.records import Session, User
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.minding.calling_off import would_come_back
from roost.workbench.sessions.stop import stop


def mark_archived(bench: Workbench, db: Queries, actor: User, session: Session, *, archived: bool) -> Session:
    if session.archived != archived:
        announce(db, bench.now(), actor, "session.archived", session, archived=archived)
    return db.sessions.change(session, archived=archived)


async def set_archived(bench: Workbench, actor: User, session: Session, *, archived: bool) -> Session:
    """An agent that is between turns is stopped, since nobody would hear of it any more."""
    authorize_steering(bench, actor, session)
    if archived and session.live:
        if session.is_in_turn or not session.harness:
            raise InATurn(
                f"The session {session.id} is at work.", hint=f"Wait, or run `roost stop {session.id}`."
            )
        await stop(bench, actor, session)
    elif archived and (session.course.queued or would_come_back(bench, session)):
        await stop(bench, actor, session)
    async with bench.store.write() as db:
        return mark_archived(bench, db, actor, db.sessions.get(id=session.id), archived=archived)
