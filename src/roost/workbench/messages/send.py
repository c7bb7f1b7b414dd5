"""Giving an agent a message."""

from collections.abc import Callable, Mapping, Sequence

from roost.model.exchanges import Message
from roost.model.happenings import UserSpoke
from roost.model.records import Session, User
from roost.model.settings import EFFECT_WAIT, RECEIPT_TIMEOUT
from roost.model.transcript import PictureFile
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import until
from roost.workbench.happenings import happen
from roost.workbench.messages.courier import would_take
from roost.workbench.messages.queueing import queue, require_reachable
from roost.workbench.messages.states import next_to_go
from roost.workbench.sessions.idling import wake
from roost.workbench.transcripts.pictures import keep_pictures


async def send(
    bench: Workbench,
    actor: User,
    session: Session,
    text: str,
    *,
    now: bool,
    images: Sequence[PictureFile] = (),
    environment: Mapping[str, str] | None = None,
    with_message: Callable[[Queries], None] | None = None,  # more to store, in its transaction
) -> Message:
    """`environment` is for resuming a chat whose own the server no longer has."""
    authorize_steering(bench, actor, session)
    require_reachable(session)
    pictures = await keep_pictures(bench, session.id, images)
    async with bench.lock(session.id):
        async with bench.store.write() as db:
            session = db.sessions.get(id=session.id)
            message = queue(bench, db, actor, session, text, now=now, pictures=pictures)
            happen(db, bench.now(), actor, session.id, UserSpoke())
            if with_message:
                with_message(db)
        await wake(bench, session, environment)
    return await see_off(bench, message)


async def see_off(bench: Workbench, message: Message) -> Message:
    """If the agent can take it at once, this waits a moment for the receipt."""

    def stored() -> Message:
        return bench.read.messages.find(number=message.number) or message

    def session() -> Session:
        return bench.read.sessions.get(id=message.session_id)

    settings = bench.settings.usable()
    if session().chat:
        await until(bench, lambda: session().own_status.activity != "starting", settings[RECEIPT_TIMEOUT])
    if followed := bench.followed.get(session().process_id or ""):
        followed.stir()
        first = next_to_go(bench.read, message.session_id)
        if first and first.number == message.number and (first.sent_at or would_take(followed, first)):
            await until(bench, lambda: stored().state not in ("queued", "sending"), settings[EFFECT_WAIT])
    return stored()
