"""The digest as the API shows it."""

import shlex

from roost.model.board import badge_of
from roost.model.digest import Entry, HandBack, Heading
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.views.records import Views
from roost.server.views.repos import size_view
from roost.server.views.sessions import badge_view
from roost.server.views.tasks import item_views
from roost.server.views.usage import total_view
from roost.wire import digest as wire
from roost.wire.inbox import Item
from roost.workbench.digest.compile import Digest
from roost.workbench.digest.lineup import Change, Lineup


def digest_view(view: Views, digest: Digest) -> wire.Digest:
    items = {each["id"]: each for each in item_views(view, [e.item for e in digest.entries if e.item])}

    def under(heading: Heading) -> list[wire.DigestEntry]:
        chosen = (each for each in digest.entries if each.heading == heading)
        return [_entry(view, each, items[each.item.id] if each.item else None) for each in chosen]

    return {
        "since": moment(min((each.since for each in digest.spans), default=digest.until)),
        "until": moment(digest.until),
        "decisions": under("decisions"),
        "failed": under("failed"),
        "passed": under("passed"),
        "unchecked": under("unchecked"),
        "landed": under("landed"),
        "running": under("running"),
        "waiting": under("waiting"),
        "put_aside": digest.put_aside,
        "landing_orders": [_order(each) for each in digest.lineups],
        "total": total_view(view, digest.total),
        "silent": digest.silent,
        "spans": [
            {"project": each.project.name, "since": moment(each.since), "total": total_view(view, each.total)}
            for each in digest.spans
        ],
    }


def _entry(view: Views, entry: Entry, item: Item | None) -> wire.DigestEntry:
    session, task, work = entry.session, entry.task, entry.hand_back
    worktree = view.bench.read.worktrees.find(id=entry.worktree_id)
    name = worktree.name if worktree else None
    outcome = work.report.claim.outcome if work and work.report else None
    own_title = task.details.title if task else session.title if session else name
    if comparison := entry.comparison:
        own_title = comparison.title
    contender = session.course.entry if session and session.contends else None
    return {
        "project": view.project_name(entry.project_id),
        "title": item["title"] if item else own_title or "",
        "task": task.key if task else None,
        "session": session.id if session else None,
        "number": session.number if session else None,
        "badge": badge_view(badge_of(session, outcome)) if session else None,
        "worktree": name,
        "worktree_id": entry.worktree_id,
        "at": moment(entry.at),
        "why": as_unicode(entry.why),
        "item": item,
        "hand_back": _hand_back(work) if work else None,
        "comparison": comparison.id if comparison else item["comparison"] if item else None,
        "contender": contender.letter if contender else None,
    }


def _hand_back(work: HandBack) -> wire.DigestHandBack:
    claim: wire.DigestClaim | None = None
    if work.report:
        said = work.report.claim
        questions = list(said.questions) if work.open_question else []
        claim = {"outcome": said.outcome, "summary": said.summary, "questions": questions}
    return {
        "claim": claim,
        "checks": work.checks,
        "size": size_view(work.size) if work.size else None,
        "waits": work.waits,
        "landed": work.landed,
    }


def _order(lineup: Lineup) -> wire.LandingOrder:
    words = ["roost", "land", *(change.name for change in lineup.at_once), *["--local"] * lineup.is_local]
    return {
        "project": lineup.project.name,
        "places": [_change(*each) for each in lineup.places],
        "held": [_change(*each) for each in lineup.held],
        "has_remote": lineup.has_remote,
        "local": lineup.is_local,
        "command": shlex.join(words) if lineup.places else None,
    }


def _change(change: Change, reason: str) -> wire.DigestChange:
    work = change.hand_backs[-1]
    return {
        "worktree": change.name,
        "worktree_id": change.worktree.id,
        "title": work.task.details.title if work.task else work.session.title,
        "task": work.task.key if work.task else None,
        "session": work.session.id,
        "size": size_view(work.size) if work.size else None,
        "stacked": bool(change.stands_on),
        "reason": as_unicode(reason),
    }
