"""Picking a contender, or none, and taking that back."""

import asyncio

from roost.model.comparisons import Choice, Comparison
from roost.model.errors import Refusal
from roost.model.happenings import Judged
from roost.model.inbox_items import items_of
from roost.model.lifecycle import Case
from roost.model.picking import before_a_choice, with_pick, without_pick
from roost.model.records import Operation, Session, User
from roost.model.text import title_from
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checks.standing import as_one
from roost.workbench.compare.find import find_contender, sessions_of
from roost.workbench.events import announce
from roost.workbench.happenings import case_of, happen, keep
from roost.workbench.repos.members import with_members
from roost.workbench.services.lifetime import stop_services_if_deserted
from roost.workbench.sessions.stop import stop


async def pick(bench: Workbench, actor: User, comparison: Comparison, name: str | None) -> Comparison:
    """With no name, all are dropped. The others are stopped first, so a crash leaves it undecided."""
    authorize_steering(bench, actor, comparison)
    async with bench.lock(comparison.id):
        _require_undecided(comparison := bench.read.comparisons.get(id=comparison.id))
        chosen = None if name is None else find_contender(bench.read, comparison, name)
        if chosen:
            _require_its_files(bench.read, chosen)
        others = [each for each in sessions_of(bench.read, comparison) if not chosen or each.id != chosen.id]
        await asyncio.gather(*(stop(bench, actor, each) for each in others))
        async with bench.store.write() as db:
            if any(db.sessions.get(id=each.id).live for each in others):
                raise Refusal("A contender has just started again.", hint="Try once more.")
            comparison = _decide(bench, db, actor, comparison, chosen and db.sessions.get(id=chosen.id))
    for each in others:
        await stop_services_if_deserted(bench, each)
    return comparison


async def undo_pick(bench: Workbench, operation: Operation) -> None:
    """The agents that it stopped stay so, until they are resumed."""
    async with bench.store.write() as db:
        chosen, actor = db.sessions.find(id=operation.session_id), db.users.get(id=operation.owner_id)
        decided = db.comparisons.within([operation.project_id])
        comparison = next(e for e in decided if e.choice and e.choice.operation == operation.number)
        assert comparison.choice
        before = _case_of(db, comparison)
        reopened = without_pick(before, comparison.id, comparison.choice)
        if chosen:
            _require_unlanded(db, chosen, comparison.choice)
        _keep(bench, db, actor, before, reopened)
        for session in sessions_of(db, comparison):
            _file_reports(db, session, None)
            _catch_up_with_checks(bench, db, session)
        db.comparisons.change(comparison, choice=None)
        db.operations.change(operation, state="undone")
        about = chosen or db.projects.get(id=comparison.project_id)
        announce(db, bench.now(), actor, "comparison.reopened", about, comparison=comparison.id)


def _require_undecided(comparison: Comparison) -> None:
    if comparison.is_launching:
        raise Refusal("Its contenders are still being launched.", hint="Try again once they all have been.")
    if choice := comparison.choice:
        raise Refusal(
            f"{choice.letter} has been picked already." if choice.letter else "It has been dropped.",
            hint=f"`roost undo {choice.operation}` takes that back.",
        )


def _require_unlanded(db: Queries, chosen: Session, choice: Choice) -> None:
    """Or a second pick would land on top of the first."""
    for worktree in with_members(db, db.worktrees.get(id=chosen.worktree_id)):
        cause = f"{choice.letter} has since been landed, from {worktree.name}."
        if db.landings.under_way(worktree_id=worktree.id):
            raise Refusal(f"{choice.letter} is being landed.", hint="Try again once that is over.")
        landing = db.operations.find(worktree_id=worktree.id, kind="land", state="done")
        if landing and landing.created_at > choice.at:
            raise Refusal(cause, hint=f"Take that back first, with `roost undo {landing.number}`.")
        pull_request = db.pull_requests.latest(worktree.id)
        if pull_request and pull_request.state == "merged":
            raise Refusal(cause, hint="Its pull request is merged, so the pick stands.")


def _require_its_files(db: Queries, session: Session) -> None:
    if (worktree := db.worktrees.get(id=session.worktree_id)).state != "ready":
        raise Refusal(
            f"Its worktree, {worktree.name}, has been removed.",
            hint="`roost undo --list` shows what can be brought back.",
        )


def _decide(
    bench: Workbench, db: Queries, actor: User, comparison: Comparison, chosen: Session | None
) -> Comparison:
    before, sessions = _case_of(db, comparison), sessions_of(db, comparison)
    if not sessions:
        raise Refusal("All its sessions have been deleted.", hint="There is nothing left to drop.")
    task, entry = before.task, chosen.course.entry if chosen else None
    letter, subject = entry.letter if entry else None, task.key if task else title_from(comparison.title, 40)
    operation = db.operations.add(
        Operation(
            number=UNNUMBERED,
            owner_id=actor.id,
            project_id=comparison.project_id,
            worktree_id=(chosen or sessions[0]).worktree_id,
            kind="pick",
            summary=f"pick {letter} for {subject}" if letter else f"drop the comparison for {subject}",
            state="done",
            created_at=bench.now(),
            session_id=chosen.id if chosen else None,
        )
    )
    report = db.reports.latest(session_id=chosen.id) if chosen and chosen.course.has_report else None
    outcome = report.claim.outcome if report else None
    _keep(bench, db, actor, before, with_pick(before, comparison.id, chosen.id if chosen else None, outcome))
    if chosen:
        _file_reports(db, chosen, comparison.task_id)
        _count_as_told(db, db.sessions.get(id=chosen.id))
    what = "comparison.picked" if chosen else "comparison.dropped"
    about = chosen or db.projects.get(id=comparison.project_id)
    announce(db, bench.now(), actor, what, about, comparison=comparison.id, letter=letter)
    choice = Choice(
        letter=letter,
        operation=operation.number,
        at=bench.now(),
        sessions={each.id: before_a_choice(each) for each in sessions},
        task_status=task.status if task else None,
        assignee=task.details.assignee if task else None,
    )
    return db.comparisons.change(comparison, choice=choice)


def _case_of(db: Queries, comparison: Comparison) -> Case:
    task = db.tasks.find(id=comparison.task_id)
    return case_of(db, task) if task else Case(None, tuple(sessions_of(db, comparison)))


def _keep(bench: Workbench, db: Queries, actor: User, before: Case, now: Case) -> None:
    keep(db, bench.now(), actor, before, now)
    for was, session in zip(before.sessions, now.sessions, strict=True):
        if session.archived != was.archived:
            announce(db, bench.now(), actor, "session.archived", session, archived=session.archived)


def _file_reports(db: Queries, session: Session, task_id: str | None) -> None:
    """A contender's are no task's, so no other contender reads them."""
    for report in db.reports.of(session_id=session.id):
        db.reports.change(report, task_id=task_id)


def _count_as_told(db: Queries, session: Session) -> None:
    """The pick comes into the inbox, which is no news to the one who made it."""
    for item in items_of(session, db.tasks.find(id=session.task_id), None):
        db.marks.put(item.id, notified=True, pushed=True)


def _catch_up_with_checks(bench: Workbench, db: Queries, session: Session) -> None:
    """A verdict that came while it was passed over was not written down for it."""
    runs = (
        db.trials.of(session_id=session.id, purpose="hand_back") if session.course.checks == "running" else []
    )
    if runs and (last := as_one(db, (e for e in runs if e.created_at == runs[0].created_at))).is_settled:
        happen(db, bench.now(), "roost", session.id, Judged(last.verdict, last.account))
