"""Getting an answer or an interrupt through to an agent whose screen may be changing."""

from collections.abc import Callable
from contextlib import suppress

from roost.agents.harness import Reader
from roost.model.errors import Refusal
from roost.model.intents import Delivery
from roost.model.records import Session
from roost.model.settings import EFFECT_WAIT
from roost.places.holder_link import MovedOn
from roost.workbench.bench import Workbench
from roost.workbench.events import wait_at_most


async def insist(
    bench: Workbench,
    session: Session,
    key: str,
    worded: Callable[[Reader], Delivery | None],
    is_moot: Callable[[], bool],
) -> Delivery | None:
    """Returns what was delivered, or None. A dialog is drawn a moment after its hook has fired."""
    followed = bench.followed.get(session.process_id or "")
    if not followed or not followed.reader:
        raise Refusal(f"roost can't hear the session {session.id} just now.", hint="Try again in a moment.")
    patience = bench.settings.usable()[EFFECT_WAIT]
    deadline = bench.now() + patience
    while not is_moot() and bench.now() < deadline:
        stirred = followed.next_stir()
        with suppress(MovedOn):
            # `is_moot` asks the store, so a reader that is ahead of it may be at the next dialog or turn.
            if followed.is_current and not followed.is_ahead and (delivery := worded(followed.reader)):
                await followed.link.deliver(key, delivery, followed.position)
                return delivery
        await wait_at_most(stirred, min(patience / 10, deadline - bench.now()))
    return None
