"""What the digest tells of a piece of work, and under which heading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from roost.model.board import badge_of
from roost.model.changes import Size
from roost.model.comparisons import Comparison
from roost.model.inbox import Item, Need
from roost.model.records import Session
from roost.model.reports import Report
from roost.model.tasks import Task
from roost.model.text import counted
from roost.model.trials import Standing

Heading: TypeAlias = Literal["decisions", "failed", "passed", "unchecked", "landed", "running", "waiting"]

# Whatever else the inbox has is a decision, so a new kind of item is never left out.
_FAILURES: tuple[Need, ...] = (
    *("error", "checkpoint", "setup", "unstarted", "stage", "checks", "landing"),
    *("exited", "workspace", "lost", "stalled", "budget", "capacity", "limit", "ci_failed"),
)
_NOT_JUDGED = {
    "none": "No check has judged it.",
    "stale": "Its checks passed, but its files or its checks have changed since.",
}
_UNFINISHED = {
    "partial": "Its agent says that it is partly done.",
    "blocked": "Its agent says that it is blocked.",
}


@dataclass(frozen=True)
class HandBack:
    """A session's latest."""

    session: Session
    task: Task | None
    report: Report | None
    checks: Standing
    size: Size | None
    waits: bool  # for review
    landed: bool

    @property
    def at(self) -> float:
        return self.report.created_at if self.report else self.session.updated_at

    @property
    def open_question(self) -> str | None:
        """What its report leaves to the user. A landing, which may be roost's, doesn't settle that."""
        if not self.report or not self.waits:
            return None
        claim = self.report.claim
        asks = f"It has {counted(len(claim.questions), 'question')} for you." if claim.questions else None
        return " ".join(filter(None, [_UNFINISHED.get(claim.outcome), asks])) or None

    @property
    def obstacle(self) -> str | None:
        """To landing it."""
        by_checks = {"failed": "Its checks fail.", "running": "Its checks are still running."}
        return by_checks.get(self.checks) or self.open_question

    @property
    def doubt(self) -> str | None:
        return _NOT_JUDGED.get(self.checks)


@dataclass(frozen=True)
class Entry:
    heading: Heading
    project_id: str
    worktree_id: str | None
    session: Session | None
    task: Task | None
    at: float
    why: str
    item: Item | None = None  # of the inbox
    hand_back: HandBack | None = None
    comparison: Comparison | None = None  # that is under way


def entry_for_item(item: Item) -> Entry:
    heading: Heading = "failed" if item.kind in _FAILURES else "decisions"
    worktree_id = item.session.worktree_id if item.session else item.worktree_id
    return Entry(
        heading, item.project_id, worktree_id, item.session, item.task, item.since, item.reason, item
    )


def entries_for_hand_back(work: HandBack, item: Item | None) -> Iterator[Entry]:
    """One for roost's result, and one for what it asks. Work that is not finished has passed nothing."""
    session, claim = work.session, work.report.claim if work.report else None
    entry = Entry(
        "passed", session.project_id, session.worktree_id, session, work.task, work.at, "", item, work
    )
    if asked := work.open_question:
        yield replace(entry, heading="decisions", why=asked)
    if work.checks == "failed":
        yield replace(entry, heading="failed", why=session.course.failed_checks or "Its checks failed.")
    elif work.checks == "running":
        yield replace(entry, heading="running", why="Its checks are running.")
    elif not (asked and claim and claim.outcome != "done"):
        yield replace(entry, heading="unchecked", why=work.doubt) if work.doubt else entry


def entry_for_session(session: Session, task: Task | None, since: float) -> Entry | None:
    """For one that neither the inbox nor a hand-back speaks for."""
    status, course = session.status, session.course
    about = (session.project_id, session.worktree_id, session, task, course.since or session.updated_at)
    # roost sees to this wait, as at a usage limit, and may have stopped its agent meanwhile.
    if (wait := session.wait) and session.stage == "open":
        return Entry("running", *about, wait.waiting.reason)
    if status.ended:
        badge = badge_of(session, None)
        is_news = session.updated_at >= since and session.stage == "open" and not (task and task.is_settled)
        if badge.kind != "failed" or not is_news:
            return None
        cause = course.evidence.text if course.evidence and status.ended.how == "failed" else ""
        return Entry("failed", *about, cause or f"{badge.label}.")
    is_on_its_way = session.stage == "open" and (session.live or session.cloud or task)
    if not (session.is_in_turn or is_on_its_way):
        return None
    doing = course.note.text if course.note else next((s.text for s in course.plan if not s.done), "")
    return Entry("running", *about, doing)
