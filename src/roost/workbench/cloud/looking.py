"""One look at a cloud session: its state, its branch and its pull request. What is new is handed back."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from roost.agents.registry import CLOUDS, adapter_of
from roost.forges.forge import Pull
from roost.model.cloud import CloudState, mark_of
from roost.model.cloud_settings import CLOUD_FINISH_WAIT
from roost.model.errors import Refusal
from roost.model.happenings import Closed, HandedBack
from roost.model.records import Session, User
from roost.model.settings import FETCH_TIMEOUT
from roost.model.text import as_unicode
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checks.plan import begin_trial, plan_for_hand_back, verdict_until_settled
from roost.workbench.cloud.launcher import await_receipt, note_work, printed_by, turn_to_look, work_of
from roost.workbench.conflicts.update import update
from roost.workbench.happenings import case_of, happen
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.profiles import variables_of
from roost.workbench.pull_requests import record
from roost.workbench.pull_requests.reach import Reach, reach


@dataclass(frozen=True)
class _News:
    """A push of the cloud's that the worktree has just got."""

    tip: str
    conflicts: tuple[str, ...]


async def look(bench: Workbench, session_id: str, environment: Mapping[str, str] | None = None) -> None:
    """What goes wrong is kept as its problem. One source that fails doesn't silence the others."""
    async with turn_to_look(bench, session_id):
        if not (session := watched(bench, session_id)):
            return
        if work_of(session).state == "starting" and not (session := await _take_up(bench, session)):
            return
        environment = await environment_for_errands(bench, session.worktree_id, environment)
        checkout, was = bench.read.checkouts.of(session.worktree_id)[0], work_of(session)
        for_the_forge = bench.forges.environments.get(session.project_id, environment)
        theirs = reach(bench, session.project_id, checkout.git_dir, was.remote, for_the_forge)
        problems, state, news = list[str](), was.state, None
        # The state comes first: what was pushed before it turned ready is then fetched with it.
        with _noting(problems):
            state = await _state(bench, session, environment) or state
        with _noting(problems):
            if not (was.pull_request and was.fetched) and (pull := await _pull_request(theirs, session)):
                session = await _adopt(bench, session, pull)
        with _noting(problems):
            news = await _fetch(bench, theirs, session)
        await _keep(bench, session, state, news, " ".join(dict.fromkeys(problems)) or None)


async def look_briefly(bench: Workbench, actor: User, session: Session) -> Session:
    """For a user who waits. A slow look goes on by itself."""
    authorize_steering(bench, actor, session)
    if not session.cloud:
        return session
    looking = bench.in_background(look(bench, session.id))
    await asyncio.wait([looking], timeout=bench.settings.usable()[CLOUD_FINISH_WAIT])
    return bench.read.sessions.get(id=session.id)


def watched(bench: Workbench, session_id: str) -> Session | None:
    return next(iter(bench.read.sessions.in_a_cloud(id=session_id)), None)


async def _take_up(bench: Workbench, session: Session) -> Session | None:
    """A launch that the last server didn't see through."""
    try:
        return await await_receipt(bench, session)
    except Refusal as refusal:
        async with bench.store.write() as db:
            note_work(bench, db, session.id, state="failed", problem=f"{refusal.message} {refusal.hint}")
            happen(db, bench.now(), "roost", session.id, Closed())
        return None


async def _state(bench: Workbench, session: Session, environment: Mapping[str, str]) -> CloudState | None:
    work = work_of(session)
    is_over = session.stage != "open" and work.state in ("ready", "failed")
    if not work.id or not session.harness or is_over:
        return None
    around = await surroundings_for(
        adapter_of(session.harness),
        bench.host.steward,
        bench.settings_in_background(session.project_id),
        bench.read.worktrees.get(id=session.worktree_id).path,
        {**environment, **variables_of(bench, session)},
        bench.masks.of_all,
    )
    printed = await printed_by(bench, bench.read.processes.get(id=work.launcher))
    return await CLOUDS[session.harness].state(around, work.id, printed)


async def _pull_request(theirs: Reach, session: Session) -> Pull | None:
    if not (site := await theirs.site()):
        return None
    work = work_of(session)
    marks = [mark_of(session.id), *([work.url.partition("?")[0]] if work.url else [])]
    async with theirs.forge(site, signed_in=False) as forge:
        # First, since a cloud that was given a branch with a pull request may still use one of its own.
        found = None if work.fetched else _first_own(await forge.newest_mentioning(marks))
        return found or (
            None if work.pull_request else _first_own(await forge.open_from(site.repository, work.branch))
        )


def _first_own(pulls: Iterable[Pull]) -> Pull | None:
    """Never a fork's: anyone can open one, and the checks would run its code."""
    return next((pull for pull in pulls if not pull.is_fork), None)


async def _adopt(bench: Workbench, session: Session, pull: Pull) -> Session:
    """As the worktree's, so that `update`, `pr` and `land` use its branch too."""
    worktree, work = bench.read.worktrees.get(id=session.worktree_id), work_of(session)
    async with record.turn_to_ask(bench, worktree), bench.store.write() as db:
        earlier = db.pull_requests.latest(worktree.id)
        ours = earlier.local_branch if earlier and earlier.branch == work.branch else work.branch
        known = record.add(
            db, bench.now(), "roost", worktree, pull, remote=work.remote, fork=None, branch=ours
        )
        return note_work(bench, db, session.id, branch=pull.branch, pull_request=known.url or None)


async def _fetch(bench: Workbench, theirs: Reach, session: Session) -> _News | None:
    """The branch's tip is merged as an update is, so the user's edits stay."""
    work, timeout = work_of(session), theirs.settings[FETCH_TIMEOUT]
    tip = (await theirs.git(lambda remote: remote.tips([work.branch], timeout))).commits.get(work.branch)
    if tip in (None, work.start, work.fetched):
        return None
    owner = bench.read.users.get(id=session.owner_id)
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    async with bench.store.write() as db:
        note_work(bench, db, session.id, merging=tip)
    updated = await update(
        bench, owner, worktree, from_remote=True, environment=theirs.remote.environment, remote=work.remote
    )
    if updated.plan or not work.fetched or work.merging == tip:
        return _News(tip, tuple(map(as_unicode, updated.plan.conflicted)) if updated.plan else ())
    async with bench.store.write() as db:  # the worktree had it: the user has pushed from there
        note_work(bench, db, session.id, fetched=tip, conflicts=())
    return None


async def _keep(
    bench: Workbench, session: Session, state: CloudState, news: _News | None, problem: str | None
) -> None:
    """Only a change hands back, so one that the user has sent back stays open until there is more."""
    was = work_of(bench.read.sessions.get(id=session.id))
    has_turned_ready = state == "ready" and was.state != "ready"
    has_work = bool(news or (has_turned_ready and was.fetched and session.stage == "open"))
    task = bench.read.tasks.find(id=session.task_id)
    trials = await plan_for_hand_back(bench, session, task) if has_work else []
    async with bench.store.write() as db:
        got = {"fetched": news.tip, "conflicts": news.conflicts} if news else {}
        session = note_work(bench, db, session.id, state=state, problem=problem, **got)
        case = case_of(db, session)
        is_due = news or (has_turned_ready and session.stage == "open")
        has_rival = any(each.stage == "open" and each.id != session.id for each in case.sessions)
        is_settled = case.task and case.task.is_settled
        if is_due and db.sessions.in_a_cloud(id=session.id) and not (has_rival or is_settled):
            happen(db, bench.now(), "roost", session.id, HandedBack(None, verdict_until_settled(trials)))
            for trial in trials:
                begin_trial(bench, db, "roost", trial)


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        problems.append(f"{refusal.message} {refusal.hint or ''}".strip())
