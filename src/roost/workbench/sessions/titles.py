"""A title that the user gives a session. Nothing else changes a title after the launch."""

from roost.model.errors import Invalid
from roost.model.records import Session, User
from roost.model.text import one_line
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce

_LONGEST = 200


def checked_title(given: str) -> str:
    if not 0 < len(title := one_line(given)) <= _LONGEST:
        raise Invalid("The title is empty, or too long.", hint=f"Give 1 to {_LONGEST} characters.")
    return title


async def rename(bench: Workbench, actor: User, session: Session, given: str) -> Session:
    authorize_steering(bench, actor, session)
    title = checked_title(given)
    async with bench.store.write() as db:
        if (session := db.sessions.get(id=session.id)).title != title:
            announce(db, bench.now(), actor, "session.renamed", session, title=title)
        return db.sessions.change(session, title=title)
