"""The board as the API shows it."""

from collections.abc import Sequence

from roost.model.board import group_of, lane_of, type_of
from roost.model.records import Session
from roost.model.tasks import Step
from roost.model.text import as_unicode, title_from
from roost.model.times import moment
from roost.server.views.cloud import cloud_view
from roost.server.views.conflicts import conflict_view
from roost.server.views.proposals import progress_view
from roost.server.views.records import Views
from roost.server.views.repos import size_view
from roost.server.views.sessions import badge_view
from roost.server.views.tasks import item_views
from roost.wire import board as wire
from roost.wire.inbox import Item
from roost.workbench.board.cards import Card, cards_of
from roost.workbench.board.overview import Overview
from roost.workbench.board.recent import ChangedRepository, ChangedWorktree
from roost.workbench.board.sections import Board
from roost.workbench.board.sizes import last_size
from roost.workbench.board.worktrees import Page, latest_cards
from roost.workbench.opening.whereabouts import app_of


def overview_view(overview: Overview) -> wire.Overview:
    return {
        "needs_you": len(overview.items),
        "working": overview.working,
        "tokens_today": overview.tokens_today,
        "projects": [{"name": project.name, "sessions": count} for project, count in overview.projects],
    }


def board_view(view: Views, board: Board, *, measured: bool) -> wire.Board:
    cards, counts = cards_of(view.bench, board.sessions), board.counts
    shown = item_views(view, [item for key, item in board.items.items() if key in cards])
    items = {item["session"]: item for item in shown}
    return {
        "overview": overview_view(board.overview),
        "counts": {
            "review": counts["review"],
            "execution": counts["execution"],
            "needs_you": counts["needs_you"],
            "in_progress": counts["in_progress"],
            "archived": counts["archived"],
        },
        "sections": [
            {"name": name, "cards": [_card(view, cards[each.id], items.get(each.id)) for each in page]}
            for name, page in board.pages.items()
        ],
        "measured": measured,
    }


def worktree_page_view(view: Views, page: Page) -> wire.WorktreePage:
    latest = latest_cards(view.bench, page)
    return {
        "total": page.total,
        "worktrees": [
            {
                **view.worktree(each),
                "size": size_view(size) if (size := last_size(view.bench, each.id)) else None,
                "latest": [_card(view, card, None) for card in latest[each.id]],
            }
            for each in page.worktrees
        ],
    }


def repository_view(changed: ChangedRepository) -> wire.RecentRepository:
    return {
        "project": changed.project.name,
        "branch": as_unicode(changed.branch),
        "commit": changed.tip.id,
        "subject": title_from(as_unicode(changed.tip.subject)),
        "author": as_unicode(changed.tip.author),
        "at": moment(changed.tip.at),
    }


def changed_worktree_view(view: Views, changed: ChangedWorktree) -> wire.RecentWorktree:
    worktree, session = changed.worktree, changed.session
    return {
        "id": worktree.id,
        "name": worktree.name,
        "project": view.project_name(worktree.project_id),
        "session": session.id if session else None,
        "title": session.title if session else None,
        "size": size_view(changed.size),
        "at": moment(changed.at),
    }


def _card(view: Views, card: Card, item: Item | None) -> wire.Card:
    session, entry = card.session, card.session.course.entry
    project = view.project_name(session.project_id)
    return {
        "id": session.id,
        "number": session.number,
        "project": project,
        "owner": view.person(session.owner_id),
        "steerers": list(map(view.person, session.steerers)),
        "type": type_of(session),
        "title": session.title,
        "task": card.task.key if card.task else None,
        "harness": session.harness,
        "agent": session.agent,
        "worktree": card.worktree.name,
        "worktree_id": card.worktree.id,
        "lane": lane_of(session),
        "group": group_of(session, is_in_inbox=item is not None),
        "badge": badge_view(card.badge),
        "live": session.live,
        "queued": session.course.queued,
        "in_turn": session.is_in_turn,
        "attachable": session.is_attachable,
        "app": app_of(session),
        "cloud": cloud_view(view.bench.read, session),
        "line": title_from(as_unicode(item["reason"] if item else _line(session))) or None,
        "item": item,
        "plan": _progress(session.course.plan),
        "proposal": progress_view(session.proposal) if session.proposal else None,
        "contends_in": entry.comparison_id if entry and session.contends else None,
        "size": size_view(card.size) if card.size else None,
        "checks": card.checks,
        "conflicts": [conflict_view(each, project) for each in card.conflicts],
        "landed": card.landed,
        "changed_at": moment(card.changed_at),
    }


def _line(session: Session) -> str:
    if waiting := session.status.waiting:
        return waiting.reason
    return session.course.note.text if session.course.note and not session.status.ended else ""


def _progress(plan: Sequence[Step]) -> wire.PlanProgress | None:
    left = [step.text for step in plan if not step.done]
    return (
        {"done": len(plan) - len(left), "total": len(plan), "step": next(iter(left), None)} if plan else None
    )
