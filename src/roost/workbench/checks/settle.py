"""What follows from a verdict: the work goes back to its agent, or on to the user."""

from itertools import takewhile

from roost.model.errors import Refusal
from roost.model.happenings import Judged, SentBack
from roost.model.lifecycle import is_in_review
from roost.model.records import Session
from roost.model.reports import Feedback
from roost.model.settings import CHECK_RETURNS
from roost.model.trials import Trial, failure_message
from roost.store.queries import Queries
from roost.workbench.autopilot.charge import waits_for_a_seat
from roost.workbench.bench import Workbench, log
from roost.workbench.checks.plan import announce_trial
from roost.workbench.checks.standing import as_one, standing_of
from roost.workbench.events import announce
from roost.workbench.happenings import happen
from roost.workbench.messages.queueing import queue, stir
from roost.workbench.minding.budgets import budgets_reached
from roost.workbench.minding.ledger import change_minding
from roost.workbench.repos.changes import changed_members
from roost.workbench.repos.members import top_of
from roost.workbench.sessions.resume import Resumption, resume_with_lock
from roost.workbench.trust.in_force import in_force


async def settle(bench: Workbench, trial: Trial) -> None:
    """Work in several repositories is judged once, by all of them, when the last has its verdict."""
    async with bench.lock(f"settling {bench.read.worktrees.get(id=trial.worktree_id).top_id}"):
        others = await _beside(bench, trial)
        if all(each.is_settled for each in others):
            await _judge(bench, as_one(bench.read, [trial, *others]))
        else:
            async with bench.store.write() as db:
                _close(bench, db, trial)


async def _beside(bench: Workbench, trial: Trial) -> list[Trial]:
    """Those that speak for the other repositories of its worktree. A failure stands until a run mends it."""
    read = bench.read
    if trial.purpose == "hand_back":
        same = read.trials.of(session_id=trial.session_id, created_at=trial.created_at)
        return [each for each in same if each.worktree_id != trial.worktree_id]
    top, others = top_of(read, read.worktrees.get(id=trial.worktree_id)), []
    for worktree in (top, *await changed_members(bench, top.id)):
        if worktree.id != trial.worktree_id:
            found = in_force(bench, read.projects.get(id=worktree.project_id))
            others.append(standing_of(bench, worktree.id, found)[1])
    return list(filter(None, others))


async def _judge(bench: Workbench, trial: Trial) -> None:
    kept = ""
    if trial.session_id:
        async with bench.lock(trial.session_id):
            if _goes_back(bench, bench.read, trial) and not (kept := _kept_by_a_budget(bench, trial)):
                try:
                    await _send_back(bench, trial, bench.read.sessions.get(id=trial.session_id))
                    return
                except Refusal as refusal:
                    log.warning("Can't send %s back to its agent: %s", trial.session_id, refusal.message)
                    if bench.read.trials.get(number=trial.number).is_settled:
                        return  # that was written down, and then its agent failed to start
    async with bench.store.write() as db:
        for session in _judged_by(db, trial):
            happen(db, bench.now(), "roost", session.id, Judged(trial.verdict, trial.account + kept))
        _close(bench, db, trial)


def _kept_by_a_budget(bench: Workbench, trial: Trial) -> str:
    """Words to add to the account of its failure."""
    reached = budgets_reached(bench, bench.read.sessions.get(id=trial.session_id))
    return f" · It was not sent back. {reached[0].reason}" if reached else ""


def _judged_by(db: Queries, trial: Trial) -> list[Session]:
    """A later run counts too, so mending the work by hand and checking it frees the task's dependants."""
    sessions = db.sessions.of(trial.worktree_id)
    waiting = [each for each in sessions if is_in_review(each, db.tasks.find(id=each.task_id))]
    if trial.purpose == "hand_back":
        return [each for each in waiting if each.id == trial.session_id and _is_its_last(db, trial)]
    if not _speaks_for_its_files(db, trial):
        return []
    return [each for each in waiting if each.course.checks != "running" and not each.course.reviews]


def _speaks_for_its_files(db: Queries, trial: Trial) -> bool:
    """As they are now. A merge that fails may be the fault of the base."""
    if trial.purpose != "merge":
        tree: str | None = trial.tree
    else:
        landing = db.landings.find(trial_number=trial.number)
        tree = landing.tree if landing and trial.verdict == "passed" else None
    latest = db.checkpoints.latest(trial.worktree_id)
    return latest is not None and any(each.tree == tree for each in latest.snapshots.values())


def _is_its_last(db: Queries, trial: Trial) -> bool:
    ids = {trial.worktree_id, db.worktrees.get(id=trial.worktree_id).top_id}
    latest = (each for key in ids for each in db.trials.of(1, worktree_id=key, session_id=trial.session_id))
    return all(each.created_at == trial.created_at for each in latest)


def _goes_back(bench: Workbench, db: Queries, trial: Trial) -> bool:
    """Not work that the agent itself called unfinished, and not to an agent that the user has stopped."""
    session, report = next(iter(_judged_by(db, trial)), None), db.reports.find(number=trial.report_number)
    if not (session and report and trial.failures and report.claim.outcome == "done"):
        return False
    ended = session.status.ended
    if (
        session.stage != "finished"
        or session.outside
        or session.archived
        or session.course.is_superseded
        or (ended and ended.how == "stopped")
    ):
        return False
    earlier = db.reports.of(session_id=session.id)[1:]
    returns = takewhile(lambda each: {feedback.kind for feedback in each.feedback} == {"checks"}, earlier)
    return len(list(returns)) < bench.settings_in_background(session.project_id)[CHECK_RETURNS]


async def _send_back(bench: Workbench, trial: Trial, session: Session) -> None:
    feedback, owner = (
        Feedback("checks", failure_message(trial), bench.now()),
        bench.read.users.get(id=session.owner_id),
    )

    def record(db: Queries) -> None:
        if not _goes_back(bench, db, trial):
            raise Refusal("The user has seen to it meanwhile.", hint="")
        _close(bench, db, trial)
        happen(db, bench.now(), "roost", session.id, Judged("failed", trial.account))
        announce(db, bench.now(), "roost", "session.sent_back", session, kind="checks", text=feedback.text)
        happen(db, bench.now(), "roost", session.id, SentBack(feedback))
        report = db.reports.get(number=trial.report_number)
        db.reports.change(report, feedback=(*report.feedback, feedback))

    if not session.live and not waits_for_a_seat(bench, session):
        await resume_with_lock(bench, owner, session, Resumption(feedback.text, with_start=record))
        return
    async with bench.store.write() as db:
        record(db)
        message = queue(bench, db, owner, db.sessions.get(id=session.id), feedback.text, now=False)
        change_minding(db, session.id, returned=message.number)
    stir(bench, session)


def _close(bench: Workbench, db: Queries, trial: Trial) -> None:
    db.trials.change(trial, is_settled=True)
    own = db.trials.get(number=trial.number).verdict
    announce_trial(bench, db, "roost", "checks.finished", trial, verdict=own)
