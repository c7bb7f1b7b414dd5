"""The status and the trophies, in the API's shapes."""

from collections import Counter

from roost.model.deeds import Deed
from roost.model.health import WORDS
from roost.model.text import as_unicode, shortened
from roost.model.times import moment
from roost.server.views.records import Views
from roost.server.views.usage import total_view
from roost.wire import progress as wire
from roost.workbench.bench import Workbench
from roost.workbench.progress.status import Standing, Status
from roost.workbench.progress.trophies import Trophies

_MOST_DEEDS = 20  # of a goal
_OF_A_DETAIL = 400  # characters


def status_view(bench: Workbench, view: Views, status: Status) -> wire.Status:
    doing = Counter(each.status.activity for each in status.live)
    return {
        "harnesses": list(map(_harness, status.harnesses)),
        "looked_at": moment(status.looked_at) if status.looked_at else None,
        "look_due": status.is_look_due,
        "live": {
            "total": len(status.live),
            "working": doing["starting"] + doing["working"],
            "waiting": doing["waiting"],
        },
        "today": total_view(view, status.today),
        "silent": status.silent,
        "good_for": status.good_until - bench.now(),
    }


def _harness(standing: Standing) -> wire.HarnessHealth:
    health = standing.health
    return {
        "name": standing.facts.name,
        "title": standing.facts.title,
        "version": standing.version,
        "state": health.state,
        "words": WORDS[health.state],
        "detail": shortened(as_unicode(health.detail), _OF_A_DETAIL),
        "remedy": health.remedy,
        "resets_at": moment(health.resets_at) if health.resets_at else None,
        "live": standing.live,
        "held_up": [{"id": each.id, "number": each.number, "title": each.title} for each in health.held_up],
    }


def trophies_view(bench: Workbench, view: Views, trophies: Trophies) -> wire.Trophies:
    def deed(done: Deed) -> wire.Deed:
        worktree = bench.read.worktrees.get(id=done.worktree_id)
        # A landing names no session. Its worktree's first is the one that the work began with.
        session = bench.read.sessions.find(id=done.session_id, deleted=False) or (
            None if done.session_id else bench.read.sessions.find(worktree_id=worktree.id, deleted=False)
        )
        return {
            "at": moment(done.at),
            "how": done.how,
            "title": session.title if session else worktree.name,
            "project": view.project_name(worktree.project_id),
            "session": session.id if session else None,
        }

    return {
        "day": str(trophies.today.last),
        "good_for": trophies.today.end - bench.now(),
        "goals": [
            {
                "kind": goal.track.kind,
                "title": goal.track.title,
                "rule": goal.track.rule,
                "target": goal.target,
                "count": len(goal.deeds),
                "deeds": [deed(each) for each in reversed(goal.deeds[-_MOST_DEEDS:])],
            }
            for goal in trophies.goals
        ],
        "lifetimes": [
            {
                "kind": lifetime.track.kind,
                "title": lifetime.track.title,
                "rule": lifetime.track.rule,
                "count": lifetime.count,
                "milestones": [
                    {"target": each.target, "reached_by": deed(each.reached_by) if each.reached_by else None}
                    for each in lifetime.milestones
                ],
            }
            for lifetime in trophies.lifetimes
        ],
    }
