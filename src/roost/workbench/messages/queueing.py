"""A session's queue of messages. One that is still in it can be edited or withdrawn."""

from roost.model.cloud import out_of_reach
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.exchanges import Message
from roost.model.records import Session, User
from roost.model.text import as_unicode
from roost.model.transcript import Picture
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.opening.whereabouts import where_it_is
from roost.workbench.review.returning import return_comments


def queue(
    bench: Workbench,
    db: Queries,
    actor: User,
    session: Session,
    text: str,
    *,
    now: bool,
    pictures: tuple[Picture, ...] = (),
    doer: Doer | None = None,  # if it is not the user who has written it
) -> Message:
    require_reachable(session)
    message = db.messages.add(
        Message(
            UNNUMBERED, session.id, actor.id, _checked(text), now, "queued", bench.now(), pictures=pictures
        )
    )
    announce(
        db, bench.now(), doer or actor, "message.queued", session, message=message.number, text=message.text
    )
    return message


async def edit(bench: Workbench, actor: User, number: int, text: str | None, *, now: bool | None) -> Message:
    async with bench.store.write() as db:
        session, message = _queued(bench, db, actor, number)
        text = message.text if text is None else _checked(text)
        message = db.messages.change(message, text=text, now=message.now if now is None else now)
        announce(db, bench.now(), actor, "message.edited", session, message=number, text=text)
    stir(bench, session)
    return message


async def withdraw(bench: Workbench, actor: User, number: int) -> Message:
    async with bench.store.write() as db:
        session, message = _queued(bench, db, actor, number)
        db.messages.remove(message)
        return_comments(db, bench.now(), session, message)
        announce(db, bench.now(), actor, "message.withdrawn", session, message=number)
    stir(bench, session)
    return message


def stir(bench: Workbench, session: Session) -> None:
    """Have its courier look at the queue."""
    if followed := bench.followed.get(session.process_id or ""):
        followed.stir()


def require_reachable(session: Session) -> None:
    """A chat that has ended is resumed for the message."""
    key = session.id
    if session.cloud:
        raise Refusal(f"The session {key} takes no message here.", hint=out_of_reach(session.cloud))
    if session.outside:
        or_here = f", or go on here with `roost resume {key} TEXT`" if session.conversation else ""
        raise Refusal(where_it_is(session), hint=f"Tell its agent where it runs{or_here}.")
    if not session.harness:
        raise Refusal(
            f"The session {key} is a command, not an agent.", hint=f"Type to it with `roost attach {key}`."
        )
    if session.course.queued:
        raise Refusal(
            f"The session {key} is queued, and has no agent yet.",
            hint=f"Wait until it starts, or start it now with `roost resume {key} TEXT`.",
        )
    if not session.live and not session.chat:
        raise Refusal(f"The session {key} has ended.", hint=f"Continue it with `roost resume {key} TEXT`.")


def _checked(text: str) -> str:
    if not text.strip():
        raise Invalid("The message is empty.", hint="Give it some text.")
    return as_unicode(text)


def _queued(bench: Workbench, db: Queries, actor: User, number: int) -> tuple[Session, Message]:
    message = db.messages.find(number=number)
    session = db.sessions.find(id=message.session_id, deleted=False) if message else None
    if not message or not session or session.project_id not in visible_projects(bench, actor):
        raise NotFound(f"There is no message {number}.", hint="`roost show ID` lists a session's.")
    authorize_steering(bench, actor, session)
    if message.state != "queued":
        state = "on its way" if message.state == "sending" else message.state
        raise Refusal(
            f"The message {number} has left the queue: it is {state}.",
            hint=f"Send another with `roost send {session.id} TEXT`.",
        )
    return session, message
