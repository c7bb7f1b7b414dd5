"""Listings and attaching in a home with a long past, beside one with a tenth of everything."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

from bench.figures import Figure, side_by_side
from bench.rig import Rig, await_quiet, new_rig
from bench.window import Window
from roost.model.records import new_id
from roost.store.database import Store
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED

_SESSIONS, _WORKTREES, _MEGABYTES = 10_000, 200, 50
_EVENTS_EACH = 30
_FATES = ("stays", "archived", "removed", "removed")
_LAST_LINE = "THE-LAST-LINE"


def measure(rig: Rig, scale: float = 1) -> list[Figure]:
    with new_rig(rig.venv) as small:
        _give_a_past(rig, scale)
        _give_a_past(small, scale / 10)
        await_quiet()
        sessions = partial(rig.milliseconds, rig.roost, "sessions")
        pair = side_by_side(sessions, partial(rig.milliseconds, rig.python, "-c", "pass"), 51)
        figures = [Figure.at_most(6, f"`roost sessions`, {_SESSIONS:,} past", "ms", "`python -c pass`", pair)]
        cases: dict[str, Callable[[Rig], float]] = {
            f"`roost {words}`": partial(_command, words.split())
            for words in ("sessions", "sessions --all", "inbox", "worktrees", "show 1", "events 1")
        }
        for name, case in (cases | {"`roost attach`": _attach}).items():
            pair = side_by_side(partial(case, rig), partial(case, small), 15)
            figures.append(Figure.at_most(2, f"{name}, ten times everything", "ms", "a tenth", pair))
        return figures


def _command(words: list[str], rig: Rig) -> float:
    return rig.milliseconds(rig.roost, *words)


def _attach(rig: Rig) -> float:
    start = time.perf_counter()
    with closing(Window([rig.roost, "attach", "1"], rig.environment)) as window:
        window.read_until(_LAST_LINE.encode())
        return (time.perf_counter() - start) * 1000


def _give_a_past(rig: Rig, scale: float) -> None:
    rig.launch(
        f"yes compiling a module | head -c {int(_MEGABYTES * scale * 1e6)}; echo {_LAST_LINE}; exec cat"
    )
    originals = []
    for _ in range(int(_WORKTREES * scale)):
        started = rig.client.launch(
            arguments=["true"], folder=str(rig.folder / "app"), environment=rig.environment
        )
        originals.append(rig.client.wait(started["session"]["id"], "ended")["id"])
    _attach(rig)
    rig.client.stop_server()
    asyncio.run(_seed(rig, originals, int(_SESSIONS * scale) - len(originals)))
    rig.run(rig.roost, "server", "start")


async def _seed(rig: Rig, originals: list[str], count: int) -> None:
    store = Store(rig.client.home.database)
    async with store.write() as db:
        for _, original, fate in zip(range(count), cycle(originals), cycle(_FATES)):
            _copy(db, original, fate)
    await store.close()


def _copy(db: Queries, original: str, fate: str) -> None:
    """It shares its original's worktree, or had one of its own that has been removed."""
    session, key = db.sessions.get(id=original), new_id()
    copy = replace(session, id=new_id(), number=UNNUMBERED, process_id=key, archived=fate == "archived")
    if fate == "removed":
        worktree = db.worktrees.add(
            replace(db.worktrees.get(id=copy.worktree_id), id=new_id(), state="removed")
        )
        db.checkouts.add(replace(db.checkouts.of(copy.worktree_id)[0], id=new_id(), worktree_id=worktree.id))
        copy = replace(copy, worktree_id=worktree.id)
    db.sessions.add(copy)
    whose: dict[str, Any] = {"session_id": copy.id, "worktree_id": copy.worktree_id}
    db.processes.add(replace(db.processes.get(id=session.process_id), id=key, **whose))
    events = db.events.after(0, limit=_EVENTS_EACH, session_id=original)
    for _, event in zip(range(_EVENTS_EACH), cycle(events)):
        db.events.add(replace(event, number=UNNUMBERED, **whose))
