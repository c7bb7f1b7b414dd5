"""Finding out what was written in granted folders.

A folder has one survey, however many sessions have it. Each look replaces that, and its findings commit
with the new one, so none is lost or told twice.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from roost.model.errors import Invalid, Refusal
from roost.model.records import Session, Worktree, new_id
from roost.model.scope import Grant, Granted
from roost.model.settings import RETRY_DELAY, SURVEY_WAIT
from roost.model.vaults import overlap
from roost.model.writes import FileChange, Survey, Watch
from roost.store.queries import Queries
from roost.workbench.bench import Workbench, log
from roost.workbench.scope.findings import findings, runs_of, tell
from roost.workbench.transcripts.outline import add_notice

_OUT_OF_DATE = ""  # in place of a listing, while roost itself writes in the folder


async def take_stock(bench: Workbench, grants: Sequence[Grant]) -> None:
    """Before a process starts. One that takes long goes on beside the agent."""

    async def look(folder: str) -> None:
        with suppress(Refusal):  # the next look then goes by the files' times
            await _look(bench, folder)

    if looks := [bench.in_background(look(grant.path)) for grant in grants if not grant.copy_of]:
        await asyncio.wait(looks, timeout=bench.settings.usable()[SURVEY_WAIT])


def start_watching(db: Queries, session: Session, granted: Granted, since: float) -> None:
    for grant in granted.grants:
        if not grant.copy_of and not db.watches.find(session_id=session.id, path=grant.path):
            db.watches.add(Watch(session.id, grant.path, grant, since))
    for omission in granted.omissions:  # roost may be resuming it of its own accord, with nobody to tell
        add_notice(db, since, session, omission)


@asynccontextmanager
async def written_by_roost(bench: Workbench, folder: str) -> AsyncIterator[None]:
    """What changes in `folder` inside it is put down to no session."""
    async with bench.lock(_key(folder)):
        if not bench.read.surveys.find(path=folder):
            yield
            return
        with suppress(Refusal):  # a false report is better than a landing that fails for this
            await _compare(bench, folder, then_outdate=True)
        try:
            yield
        finally:
            with suppress(Refusal):
                await _compare(bench, folder)


@asynccontextmanager
async def landing_in(bench: Workbench, worktree: Worktree) -> AsyncIterator[None]:
    """Moving a base changes the user's checkout. A session may have that, or a folder around or inside it."""
    checkout = bench.read.projects.get(id=worktree.project_id).path
    touched = {checkout, *(each.path for each in bench.read.watches.all() if overlap(each.path, checkout))}
    async with AsyncExitStack() as stack:
        for folder in sorted(touched):  # each takes a lock
            await stack.enter_async_context(written_by_roost(bench, folder))
        yield


async def keep_watching(bench: Workbench) -> None:
    """Look at a session's folders after each of its runs, and after its end."""
    await _forget_the_unwatched(bench)
    last_runs: dict[Watch, float] = {}
    while True:
        next_round = bench.rounds.next()
        ends = {watch: _last_end(bench, watch) for watch in bench.read.watches.all()}
        try:
            for path in {watch.path for watch, end in ends.items() if end != last_runs.get(watch, 0)}:
                await _look(bench, path)
        except Exception as error:
            log.error("Looking for writes: %s", error, exc_info=not isinstance(error, Refusal))
            await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
        else:
            last_runs = ends
            await next_round.wait()


def _last_end(bench: Workbench, watch: Watch) -> float:
    session = bench.read.sessions.get(id=watch.session_id)
    if not session.live:
        return math.inf
    return max((end for _, end in runs_of(bench.read, session, watch.since, 1) if end < math.inf), default=0)


async def _look(bench: Workbench, folder: str) -> None:
    async with bench.lock(_key(folder)):
        await _compare(bench, folder)


async def _compare(bench: Workbench, folder: str, *, then_outdate: bool = False) -> None:
    read, began = bench.read, bench.now()
    earlier, watches = read.surveys.find(path=folder), read.watches.all(path=folder)
    over = [session for each in watches if not (session := read.sessions.get(id=each.session_id)).live]
    since = earlier.taken_at if earlier else min((watch.since for watch in watches), default=began)
    survey = Survey(folder, bench.home.path("surveys", new_id()), began)
    try:
        changes = await _changes(bench, earlier, survey, since)
    except Invalid as refusal:
        await _give_up(bench, folder, refusal)
        return
    found = await findings(bench, folder, changes, since)
    async with bench.store.write() as db:
        if earlier:
            db.surveys.remove(earlier)
        db.surveys.add(Survey(folder, _OUT_OF_DATE, began) if then_outdate else survey)
        for write in found:
            tell(db, write)
        for session in over:
            now = db.sessions.find(id=session.id, process_id=session.process_id)  # unless it was resumed
            if now and (watch := db.watches.find(session_id=session.id, path=folder)):
                db.watches.remove(watch)
    await _remove_listing(bench, earlier)
    await _remove_listing(bench, survey if then_outdate else None)


async def _changes(
    bench: Workbench, earlier: Survey | None, survey: Survey, since: float
) -> list[FileChange]:
    is_project = bool(bench.read.projects.find(path=survey.path))
    changes = await bench.host.steward.survey(
        survey.path, earlier.listing if earlier else None, survey.listing, since, skips_ignored=is_project
    )
    return [] if earlier and earlier.listing == _OUT_OF_DATE else changes


async def _give_up(bench: Workbench, folder: str, refusal: Refusal) -> None:
    async with bench.store.write() as db:
        for watch in db.watches.all(path=folder):
            text = f"roost can't tell what is written in the {watch.grant.kind} {watch.grant.name}."
            add_notice(db, bench.now(), db.sessions.get(id=watch.session_id), f"{text} {refusal.message}")
            db.watches.remove(watch)


async def _forget_the_unwatched(bench: Workbench) -> None:
    for path in [survey.path for survey in bench.read.surveys.all()]:
        async with bench.lock(_key(path)):
            if not bench.read.watches.find(path=path):
                async with bench.store.write() as db:
                    db.surveys.remove(survey := db.surveys.get(path=path))
                await _remove_listing(bench, survey)


async def _remove_listing(bench: Workbench, survey: Survey | None) -> None:
    if survey and survey.listing != _OUT_OF_DATE:
        await bench.host.steward.remove_folder(survey.listing)


def _key(folder: str) -> str:
    return f"survey {folder}"
