"""Records as an agent is told of them. Empty fields are left out, since each costs tokens."""

from dataclasses import asdict

from roost.model.records import Session
from roost.model.reports import Report
from roost.model.tasks import Task
from roost.model.usage import Usage
from roost.store.queries import Queries
from roost.workbench.tools.call import Result


def task_line(db: Queries, task: Task) -> Result:
    details = task.details
    waits_for = [earlier.key for earlier in db.tasks.waits_for(task.id)]
    more = {
        "assignee": details.assignee,
        "labels": details.labels,
        "due": details.due,
        "waits_for": waits_for,
    }
    line = {"key": task.key, "title": details.title, "status": task.status, "priority": details.priority}
    return line | {"blocked": bool(waits_for)} | _filled(more)


def whole_task(db: Queries, task: Task) -> Result:
    details, report = task.details, db.reports.latest(task_id=task.id)
    more = {
        "description": details.description,
        "done_when": [
            _filled({"item": number, "text": text, "roost_checks_it_with": details.command_for(text)})
            for number, text in enumerate(details.done_when, 1)
        ],
        "subtasks": [{"number": number, **asdict(step)} for number, step in enumerate(details.subtasks, 1)],
        "planned": details.planned,
        "estimate_minutes": details.estimate,
        "place": details.place,
        "folder": details.folder,
        "mcp_servers": details.mcp_servers,
        "after": [_neighbour(db, each) for each in db.tasks.predecessors(task.id)],
        "before": [_neighbour(db, each) for each in db.tasks.dependants(task.id)],
        "latest_report": report and _report(report),
    }
    return task_line(db, task) | _filled(more)


def session_line(db: Queries, session: Session, usage: Usage) -> Result:
    task, status = db.tasks.find(id=session.task_id), session.status
    line = {
        "id": session.id,
        "title": session.title,
        "task": task and task.key,
        "harness": session.harness,
        "activity": status.activity,
        "waiting": status.waiting and status.waiting.kind,
        "ended": status.ended and status.ended.how,
        "stage": session.stage,
        "outside": session.outside,
    }
    return _filled(line) | {"usage": usage_brief(usage)}


def usage_brief(usage: Usage) -> Result:
    figures: Result = {
        "tokens": usage.tokens,
        "input": usage.input,
        "cached": usage.cached,
        "output": usage.output,
    }
    seconds = usage.working_seconds and round(usage.working_seconds, 1)
    figures |= {"cost": usage.dollars, "working_seconds": seconds}
    return {name: "not reported" if value is None else value for name, value in figures.items()} | {
        "models": usage.models
    }


def _neighbour(db: Queries, task: Task) -> Result:
    report = db.reports.latest(task_id=task.id)
    line = {"key": task.key, "title": task.details.title, "status": task.status}
    return line | _filled({"outcome": task.outcome, "summary": report and report.claim.summary})


def _report(report: Report) -> Result:
    more = {
        "files": [file.path for file in report.files or ()],
        "user_said": [each.text for each in report.feedback],
    }
    return _filled(asdict(report.claim) | more)


def _filled(fields: Result) -> Result:
    return {name: value for name, value in fields.items() if value}
