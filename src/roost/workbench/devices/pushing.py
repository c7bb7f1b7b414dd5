"""One push for each thing that stays unanswered at the desk."""

import asyncio

from roost.model.devices import Device
from roost.model.errors import Refusal, Unreachable
from roost.model.inbox import Item, Mark
from roost.model.push import notice_of
from roost.model.settings import NOTIFY_MUTED, NOTIFY_PUSH, PUSH_DELAY, RETRY_DELAY, muted_kinds
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.roster import lapsed_before
from roost.workbench.devices.subscriptions import push
from roost.workbench.events import announce
from roost.workbench.inbox.audience import items_for
from roost.workbench.inbox.listing import inbox

# In units of RETRY_DELAY. A laptop that has just woken has no network yet.
_PAUSES = (0, 1, 5, 30, 150)


async def push_what_is_due(bench: Workbench, items: list[Item]) -> list[float]:
    """Returns the seconds until each of the others is due."""
    devices = [each for each in bench.read.devices.seen_since(lapsed_before(bench)) if each.subscription]
    if not devices:
        return []
    marks, waits = bench.read.marks.by_item(), []
    for item in items:
        mark = marks.get(item.id, Mark(item.id))
        if mark.pushed or mark.dismissed or not (item.is_news or mark.snoozed_until):
            continue
        settings = bench.settings_in_background(item.project_id)
        typed_at = bench.typed_at.get(item.session.id, 0) if item.session else 0
        due = max(max(item.since, typed_at) + settings[PUSH_DELAY], mark.snoozed_until or 0)
        if (wait := due - bench.now()) > 0:
            waits.append(wait)
            continue
        is_wanted = settings[NOTIFY_PUSH] and item.kind not in muted_kinds(settings[NOTIFY_MUTED])
        told = [each for each in devices if is_wanted and _hears_of(bench, each, item, due)]
        async with bench.store.write() as db:  # first: after a crash, none is better than two
            db.marks.put(item.id, pushed=True)
            if about := db.projects.find(id=item.project_id):
                ids = [each.id for each in told]
                what = "inbox.pushed" if told else "inbox.not_pushed"
                announce(db, bench.now(), "roost", what, item.session or about, item=item.id, devices=ids)
        for device in told:
            bench.in_background(_push_while_needed(bench, device.id, item))
    return waits


def _hears_of(bench: Workbench, device: Device, item: Item, due: float) -> bool:
    """Turning push on brings no backlog."""
    is_theirs = bool(items_for(bench, bench.read.users.get(id=device.owner_id), [item]))
    return is_theirs and device.subscription is not None and device.subscription.since <= due


async def _push_while_needed(bench: Workbench, device_id: str, item: Item) -> None:
    for pause in _PAUSES:
        await asyncio.sleep(pause * bench.settings.usable()[RETRY_DELAY])
        if not (device := bench.read.devices.find(id=device_id)):
            return
        owner = bench.read.users.get(id=device.owner_id)
        if all(each.id != item.id for each in inbox(bench, owner, None, hidden_too=False)):
            return
        try:
            await push(bench, device, notice_of(item))
            return
        except Refusal as refusal:
            log.warning("Can't push to device %s: %s", device.id, refusal.message)
            if not isinstance(refusal, Unreachable):
                return
