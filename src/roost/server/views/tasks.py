"""Tasks and the inbox as the API shows them."""

from roost.model import inbox, tasks
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.views.records import Views
from roost.server.views.reports import report_view, step_views, usage_view
from roost.wire import tasks as wire
from roost.wire.inbox import Item
from roost.wire.persons import Keepers
from roost.workbench.access import keeper_of, marker_of
from roost.workbench.review.decisions import Decision
from roost.workbench.tasks.review import Reviewed
from roost.workbench.usage.totals import usage_of_task


def task_view(view: Views, task: tasks.Task) -> wire.Task:
    found = view.bench.read.tasks
    return related_task_view(view, task, found.predecessors(task.id), found.dependants(task.id))


def task_views(view: Views, listed: list[tasks.Task]) -> list[wire.Task]:
    """Most tasks have no dependencies, and need no queries for them."""
    graphs = [view.bench.read.tasks.graph(each) for each in {task.project_id for task in listed}]
    linked = {each for graph in graphs for later, earlier in graph.items() for each in (later, *earlier)}
    return [task_view(view, t) if t.id in linked else related_task_view(view, t, [], []) for t in listed]


def related_task_view(
    view: Views, task: tasks.Task, after: list[tasks.Task], before: list[tasks.Task]
) -> wire.Task:
    details = task.details
    waits_for = [earlier.key for earlier in after if not earlier.frees_dependants]
    return {
        "id": task.id,
        "key": task.key,
        "project": view.project_name(task.project_id),
        "title": details.title,
        "description": details.description,
        "done_when": list(details.done_when),
        "done_when_checks": [
            {"item": number, "run": run}
            for number, text in enumerate(details.done_when, 1)
            if (run := details.command_for(text))
        ],
        "subtasks": step_views(details.subtasks),
        "status": task.status,
        "outcome": task.outcome,
        "priority": details.priority,
        "due": details.due,
        "planned": details.planned,
        "estimate": details.estimate,
        "labels": list(details.labels),
        "assignee": details.assignee,
        "place": details.place,
        "folder": details.folder and as_unicode(details.folder),
        "open": details.open,
        "mcp_servers": list(details.mcp_servers),
        "after": [earlier.key for earlier in after],
        "before": [later.key for later in before],
        "waits_for": waits_for,
        "blocked": bool(waits_for),
        "autopilot": task.autopilot,
        "created_by": task.created_by,
        "created_at": moment(task.created_at),
        "updated_at": moment(task.updated_at),
    }


def task_detail_view(view: Views, task: tasks.Task) -> wire.TaskDetail:
    bench = view.bench
    reports = [report_view(bench, report) for report in bench.read.reports.of(task_id=task.id)]
    return {
        **task_view(view, task),
        "keepers": keepers_view(view, task),
        "sessions": view.sessions(bench.read.sessions.of_task(task.id)),
        "report": reports[0] if reports else None,
        "reports": reports,
        "usage": usage_view(usage_of_task(bench, task)),
    }


def keepers_view(view: Views, task: tasks.Task) -> Keepers | None:
    if session := keeper_of(view.bench, task):
        return {"owner": view.person(session.owner_id), "steerers": list(map(view.person, session.steerers))}
    marker = marker_of(view.bench, task)
    return {"owner": view.person(marker.id), "steerers": []} if marker else None


def reviewed_view(view: Views, reviewed: Reviewed) -> wire.Reviewed:
    return {
        **task_view(view, reviewed.task),
        "session": view.session(reviewed.session) if reviewed.session else None,
        "ready": [task_view(view, task) for task in reviewed.ready],
        "notices": reviewed.notices,
    }


def decision_view(view: Views, decision: Decision) -> wire.SessionReviewed:
    return {
        "session": view.session(decision.session),
        "ready": [task_view(view, task) for task in decision.ready],
        "notices": decision.notices,
    }


def item_views(view: Views, items: list[inbox.Item]) -> list[Item]:
    marks = view.bench.read.marks.by_item()
    return [_item(view, item, marks.get(item.id, inbox.Mark(item.id))) for item in items]


def _item(view: Views, item: inbox.Item, mark: inbox.Mark) -> Item:
    session = item.session
    waiting = session.wait.waiting if session and session.wait else None
    waiting = waiting if waiting and waiting.kind == item.kind else None
    return {
        "id": item.id,
        "kind": item.kind,
        "headline": item.headline,
        "reason": as_unicode(item.reason),
        "since": moment(item.since),
        "project": view.project_name(item.project_id),
        "session": session.id if session else None,
        "number": session.number if session else None,
        "worktree_id": session.worktree_id if session else item.worktree_id,
        "comparison": item.comparison_id,
        "task": item.task.key if item.task else None,
        "title": item.task.details.title if item.task else session.title if session else item.headline,
        "choices": list(map(as_unicode, waiting.choices)) if waiting else [],
        "resets_at": moment(waiting.resets_at) if waiting and waiting.resets_at else None,
        "attachable": bool(session and session.is_attachable),
        "dismissed": mark.dismissed,
        "snoozed_until": moment(mark.snoozed_until) if mark.snoozed_until else None,
    }
