"""Work that was handed back, with roost's own result for it."""

from collections.abc import Iterable

from roost.model.digest import HandBack
from roost.model.lifecycle import is_in_review
from roost.model.records import Session
from roost.model.trials import Standing
from roost.workbench.bench import Workbench
from roost.workbench.board.cards import Card, cards_of


def hand_backs_of(bench: Workbench, sessions: Iterable[Session]) -> list[HandBack]:
    """Oldest first. Those that went back to their agents, or that another has followed, are left out."""
    standing = [each for each in sessions if _has_a_standing_hand_back(each)]
    reports = bench.read.reports.latest_of_each([each.id for each in standing if each.course.has_report])
    found = [
        HandBack(
            session=card.session,
            task=card.task,
            report=reports.get(key),
            checks=_result(card),
            size=card.size,
            waits=_waits_for_review(card),
            landed=card.landed,
        )
        for key, card in cards_of(bench, standing).items()
    ]
    return sorted(found, key=lambda each: each.at)


def _has_a_standing_hand_back(session: Session) -> bool:
    if session.contends:  # its comparison's item speaks for it, and only the pick is to land
        return False
    course, proposal = session.course, session.proposal
    is_carried_out = not proposal or proposal.stage in ("execution_complete", "archived")
    return bool(course.hand_backs and session.stage != "open" and not course.is_superseded and is_carried_out)


def _is_at_hand(card: Card) -> bool:
    return not card.session.archived and card.worktree.state == "ready"


def _waits_for_review(card: Card) -> bool:
    task = card.task
    return _is_at_hand(card) and is_in_review(card.session, task) and (not task or task.status == "in_review")


def _result(card: Card) -> Standing:
    """A pass is for the files that were checked. While there are others to land, it doesn't count."""
    verdict = card.session.course.checks or "none"
    if verdict != "passed" or card.landed or not _is_at_hand(card):
        return verdict
    return "stale" if card.checks == "none" else card.checks
