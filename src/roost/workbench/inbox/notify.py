"""One notification for each thing that comes to need the user."""

import asyncio
import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from subprocess import DEVNULL
from typing import TypeAlias

from roost.model.access import LOCAL_USER_ID
from roost.model.errors import Refusal
from roost.model.inbox import Item, Mark
from roost.model.push import notice_of
from roost.model.setting_types import Settings
from roost.model.settings import (
    NOTIFY_COMMAND,
    NOTIFY_DELAY,
    NOTIFY_DESKTOP,
    NOTIFY_MUTED,
    NOTIFY_TIMEOUT,
    NOTIFY_TYPING,
    RETRY_DELAY,
    muted_kinds,
)
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.pushing import push_what_is_due
from roost.workbench.events import announce, wait_at_most
from roost.workbench.inbox.audience import items_for
from roost.workbench.inbox.desktop import show_on_desktop
from roost.workbench.inbox.listing import all_items
from roost.workbench.opening.desk import OF_THE_DESKTOP

_TIME_TO_QUIT = 5  # seconds from the keys that quit an agent to its exit
_LONGEST_WAIT = 60  # seconds; the clock jumps when a laptop wakes

_OnShow: TypeAlias = dict[str, asyncio.Task[None]]  # by item


async def keep_notifying(bench: Workbench) -> None:
    on_show: _OnShow = {}
    while True:
        committed = bench.store.next_commit()
        try:
            items = all_items(bench, [project.id for project in bench.read.projects.all()])
            for passed in on_show.keys() - {item.id for item in items}:
                on_show.pop(passed).cancel()
            at_the_desk = bench.read.users.get(id=LOCAL_USER_ID)
            theirs = items_for(bench, at_the_desk, items)
            waits = [
                *await _notify_what_is_due(bench, theirs, on_show),
                *await push_what_is_due(bench, items),
            ]
            patience = min(*waits, _LONGEST_WAIT) if waits else None
        except Refusal as refusal:
            log.warning("Can't notify: %s", refusal.message)
            patience = bench.settings.usable()[RETRY_DELAY]
            await asyncio.sleep(patience)
        await wait_at_most(committed, patience)
        await asyncio.sleep(bench.settings.usable()[NOTIFY_DELAY] / 4)  # one look serves a burst of commits


async def _notify_what_is_due(bench: Workbench, items: list[Item], on_show: _OnShow) -> list[float]:
    """Returns the seconds until each of the others is due."""
    marks, waits = bench.read.marks.by_item(), []
    for item in items:
        mark = marks.get(item.id, Mark(item.id))
        if mark.notified or not (item.is_news or mark.snoozed_until):
            continue
        settings = bench.settings_in_background(item.project_id)
        typed_at = bench.typed_at.get(item.session.id, 0) if item.session else 0
        due = max(
            item.since + settings[NOTIFY_DELAY], typed_at + settings[NOTIFY_TYPING], mark.snoozed_until or 0
        )
        if (wait := due - bench.now()) > 0:
            waits.append(wait)
            continue
        # One who typed before it came may have walked away. One who typed afterwards has seen it.
        seen_from = item.since - (_TIME_TO_QUIT if item.kind == "exited" else 0)
        has_seen_it = typed_at > seen_from and not mark.snoozed_until
        is_shown = not has_seen_it and item.kind not in muted_kinds(settings[NOTIFY_MUTED])
        async with bench.store.write() as db:  # first: after a crash, none is better than two
            db.marks.put(item.id, notified=True)
            about = item.session or db.projects.get(id=item.project_id)
            what = "inbox.notified" if is_shown else "inbox.not_notified"
            announce(
                db, bench.now(), "roost", what, about, item=item.id, kind=item.kind, headline=item.headline
            )
        if is_shown:
            _show(bench, item, settings, on_show)
    return waits


def _show(bench: Workbench, item: Item, settings: Settings, on_show: _OnShow) -> None:
    # The server may have been started before the desktop was.
    launched_in = bench.environments.get(item.session.id, {}) if item.session else {}
    environment = {
        **os.environ,
        **{name: launched_in[name] for name in OF_THE_DESKTOP if name in launched_in},
    }
    if settings[NOTIFY_DESKTOP]:
        if snoozed := on_show.get(item.id):
            snoozed.cancel()
        on_show[item.id] = bench.in_background(show_on_desktop(bench, item, environment))
    if command := settings[NOTIFY_COMMAND]:
        notice, patience = notice_of(item), settings[NOTIFY_TIMEOUT]
        about = {
            "ROOST_TITLE": notice.title,
            "ROOST_BODY": notice.body,
            "ROOST_KIND": item.kind,
            "ROOST_SESSION": item.session.id if item.session else "",
            "ROOST_TASK": item.task.key if item.task else "",
        }
        bench.in_background(_run(["/bin/sh", "-c", command], environment | about, patience))


async def _run(argv: list[str], environment: Mapping[str, str], patience: float) -> None:
    try:
        process = await asyncio.create_subprocess_exec(
            *argv, env=environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        )
    except OSError as error:
        log.warning("Can't notify with %s: %s", argv[0], error.strerror)
        return
    try:
        if status := await asyncio.wait_for(process.wait(), patience):
            log.warning("Notifying with %s failed with status %d", argv[0], status)
    except TimeoutError:
        log.warning("Notifying with %s took too long", argv[0])
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
