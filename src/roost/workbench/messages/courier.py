"""Hands an agent its messages, one at a time, at moments when they can do no harm."""

import asyncio

from roost.model.errors import Refusal
from roost.model.exchanges import Message, MessageState
from roost.model.records import Process
from roost.model.settings import RECEIPT_TIMEOUT, RETRY_DELAY
from roost.places.holder_link import MovedOn
from roost.workbench.bench import Workbench, log
from roost.workbench.events import wait_at_most
from roost.workbench.followed import Followed
from roost.workbench.messages.states import move


async def carry_messages(bench: Workbench, process: Process, followed: Followed) -> None:
    while True:
        stirred = followed.next_stir()
        try:
            patience = await _step(bench, process, followed) if followed.is_current else None
        except Refusal as refusal:  # the disk is full
            log.warning("Can't carry a message: %s", refusal.message)
            await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
            continue
        await wait_at_most(stirred, patience)


def next_to_go(bench: Workbench, session_id: str | None) -> Message | None:
    unsent = bench.read.messages.in_state("queued", "sending", session_id=session_id)
    return min(unsent, key=lambda message: (message.state != "sending", not message.now), default=None)


async def _step(bench: Workbench, process: Process, followed: Followed) -> float | None:
    """Returns the seconds after which to look again, if the journal stays quiet."""
    message = next_to_go(bench, process.session_id)
    if not message or not followed.reader:
        return None
    settings, key = bench.settings.usable(), f"message-{message.number}"
    if message.state == "sending" and key in followed.sent:
        if (left := (message.sent_at or 0) + settings[RECEIPT_TIMEOUT] - bench.now()) > 0:
            return left
        await _move(bench, message, "unconfirmed", problem="It was sent, and the agent has not confirmed it.")
        return 0
    # It is the session's next turn that would take a first message that is still on its way.
    is_starting = bench.read.sessions.get(id=message.session_id).own_status.activity == "starting"
    position = followed.position
    delivery = None if is_starting else followed.reader.deliver(message.text, now=message.now)
    if not delivery:
        if message.state == "sending":
            await _move(bench, message, "queued")
        return None
    await _move(bench, message, "sending", sent_at=bench.now())
    try:
        await followed.link.deliver(key, delivery, position)
    except MovedOn:
        await _move(bench, message, "queued", sent_at=None)
        return settings[RETRY_DELAY]
    except Refusal as refusal:
        await _move(bench, message, "failed", problem=refusal.message)
        return 0
    followed.sent.add(key)
    return 0


async def _move(bench: Workbench, message: Message, state: MessageState, **more: object) -> None:
    async with bench.store.write() as db:
        stored = db.messages.find(number=message.number)
        if stored and stored.state in ("queued", "sending"):  # or its receipt has come, or it was withdrawn
            move(db, bench.now(), db.sessions.get(id=message.session_id), message, state, **more)
