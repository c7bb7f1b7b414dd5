"""Giving an agent a message."""

from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Message
from roost.model.records import Session, User
from roost.model.settings import EFFECT_WAIT
from roost.model.text import as_unicode
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.events import announce, until
from roost.workbench.messages.courier import next_to_go


async def send(bench: Workbench, actor: User, session: Session, text: str, *, now: bool) -> Message:
    """If the agent can take it at once, this waits a moment for the receipt."""
    authorize_in(bench, actor, "change", session.project_id)
    async with bench.store.write() as db:
        message = queue(bench, db, actor, db.sessions.get(id=session.id), text, now=now)
    return await see_off(bench, message)


def queue(bench: Workbench, db: Queries, actor: User, session: Session, text: str, *, now: bool) -> Message:
    if not text.strip():
        raise Invalid("The message is empty.", hint="Give it some text.")
    require_reachable(session)
    message = db.messages.add(
        Message(UNNUMBERED, session.id, actor.id, as_unicode(text), now, "queued", bench.now())
    )
    announce(db, bench.now(), actor, "message.queued", session, message=message.number, text=message.text)
    return message


async def see_off(bench: Workbench, message: Message) -> Message:
    def stored() -> Message:
        return bench.read.messages.find(number=message.number) or message

    session = bench.read.sessions.get(id=message.session_id)
    if (followed := bench.followed.get(session.process_id or "")) and followed.reader:
        followed.stir()
        is_next = (first := next_to_go(bench, session.id)) and first.number == message.number
        if is_next and followed.reader.deliver(message.text, now=message.now):
            patience = bench.settings.usable()[EFFECT_WAIT]
            await until(bench, lambda: stored().state not in ("queued", "sending"), patience)
    return stored()


def require_reachable(session: Session) -> None:
    key = session.id
    if session.outside:
        raise Refusal(f"The session {key} was started outside roost.", hint="Tell its agent where it runs.")
    if not session.harness:
        raise Refusal(
            f"The session {key} is a command, not an agent.", hint=f"Type to it with `roost attach {key}`."
        )
    if not session.live:
        raise Refusal(f"The session {key} has ended.", hint=f"Continue it with `roost resume {key} TEXT`.")
