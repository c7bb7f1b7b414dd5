"""Tasks, and the review of what comes back."""

import base64
import binascii
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Annotated, Any

from fastapi import Depends

from roost.model import tasks
from roost.model.durations import minutes_in
from roost.model.errors import Invalid
from roost.server.context import Actor, AtDesk, Bench, TheSession, View
from roost.server.routes.sessions import launch_request
from roost.server.routing import api_router
from roost.server.views.tasks import (
    decision_view,
    related_task_view,
    reviewed_view,
    task_detail_view,
    task_view,
    task_views,
)
from roost.wire import tasks as wire
from roost.wire.launches import LaunchRequest, Started
from roost.wire.server import Event
from roost.wire.sessions import Session
from roost.workbench.projects.around import project_meant
from roost.workbench.references import find_session
from roost.workbench.review import decisions
from roost.workbench.sessions.stages import attach_to_task
from roost.workbench.tasks import bring_in, find, review, start, write

router = api_router("tasks")


async def _task(bench: Bench, actor: Actor, key: str) -> tasks.Task:
    return find.find_task(bench, actor, key)


TheTask = Annotated[tasks.Task, Depends(_task)]


@router.get("/tasks")
async def list_tasks(
    bench: Bench, actor: Actor, view: View, project: str | None = None, status: tasks.TaskStatus | None = None
) -> list[wire.Task]:
    found = find.list_tasks(bench, actor, project, [status] if status else tasks.STATUSES)
    return task_views(view, found)


@router.post("/tasks", status_code=201)
async def add_task(bench: Bench, actor: Actor, view: View, body: wire.NewTask) -> wire.Task:
    project = await project_meant(bench, actor, body.get("project"), body.get("from_folder"))
    steps = tuple(map(tasks.Step, body.get("add_subtasks", ())))
    details = replace(tasks.Details(**_details_in(body)), subtasks=steps)
    status, after, marked = body.get("status", "todo"), body.get("after", ()), body.get("autopilot", False)
    task = await write.add_task(
        bench, actor, project, details, status, after, _commands_in(body), autopilot=marked
    )
    return task_view(view, task)


@router.post("/tasks/import")
async def import_tasks(bench: Bench, actor: Actor, view: View, body: wire.ImportRequest) -> wire.Imported:
    try:
        content = base64.b64decode(body["content"], validate=True)
    except (binascii.Error, ValueError):
        raise Invalid("content is not base64.", hint="Send the file's bytes in base64.") from None
    project = await project_meant(bench, actor, body.get("project"), body.get("from_folder"))
    made = await bring_in.import_tasks(
        bench,
        actor,
        project,
        content,
        body["name"],
        dates=body.get("dates"),
        dry_run=body.get("dry_run", False),
    )
    return {"tasks": [related_task_view(view, *related) for related in made.tasks], "notices": made.notices}


@router.get("/tasks/{key}")
async def get_task(bench: Bench, view: View, task: TheTask) -> wire.TaskDetail:
    with bench.store.snapshot():
        return task_detail_view(view, bench.read.tasks.get(id=task.id))


@router.get("/tasks/{key}/events")
async def list_task_events(bench: Bench, actor: Actor, view: View, task: TheTask) -> list[Event]:
    """The latest of its own and of its sessions, oldest first."""
    return [view.event(event) for event in find.task_events(bench, actor, task)]


@router.patch("/tasks/{key}")
async def edit_task(bench: Bench, actor: Actor, view: View, task: TheTask, body: wire.TaskEdit) -> wire.Task:
    edit = write.Edit(
        details=_details_in(body),
        status=body.get("status"),
        add_subtasks=body.get("add_subtasks", ()),
        tick=body.get("tick", ()),
        untick=body.get("untick", ()),
        remove_subtasks=body.get("remove_subtasks", ()),
        after=body.get("after", ()),
        not_after=body.get("not_after", ()),
        commands=_commands_in(body),
        autopilot=body.get("autopilot"),
    )
    return task_view(view, await write.edit_task(bench, actor, task, edit))


@router.post("/tasks/{key}/sessions", status_code=201)
async def start_task(
    bench: Bench, actor: Actor, view: View, task: TheTask, at_desk: AtDesk, body: LaunchRequest
) -> Started:
    return view.started(await start.start_task(bench, actor, task, launch_request(body, at_desk=at_desk)))


@router.post("/tasks/{key}/attach")
async def attach_session(
    bench: Bench, actor: Actor, view: View, task: TheTask, body: wire.AttachRequest
) -> Session:
    return view.session(await attach_to_task(bench, actor, find_session(bench, actor, body["session"]), task))


@router.post("/tasks/{key}/done")
async def mark_done(bench: Bench, actor: Actor, view: View, task: TheTask) -> wire.Reviewed:
    return reviewed_view(view, await review.mark_done(bench, actor, task))


@router.post("/tasks/{key}/send-back")
async def send_back(
    bench: Bench, actor: Actor, view: View, task: TheTask, body: wire.SendBackRequest
) -> wire.Reviewed:
    return reviewed_view(view, await review.send_back(bench, actor, task, _reply_in(body)))


@router.post("/sessions/{session_id}/done")
async def mark_session_done(
    bench: Bench, actor: Actor, view: View, session: TheSession
) -> wire.SessionReviewed:
    """With its task, if it has one."""
    return decision_view(view, await decisions.accept(bench, actor, session))


@router.post("/sessions/{session_id}/send-back")
async def send_session_back(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: wire.SessionSendBackRequest
) -> wire.SessionReviewed:
    reply = _reply_in(body)
    sent = await decisions.send_back(bench, actor, session, reply, with_comments=body.get("comments", False))
    return decision_view(view, sent)


def _reply_in(body: wire.SendBackRequest) -> review.Reply:
    return review.Reply(body["kind"], body["text"], body.get("fresh", False), body.get("environment"))


def _details_in(body: Mapping[str, Any]) -> dict[str, Any]:
    given = {field.name: body[field.name] for field in fields(tasks.Details) if field.name in body}
    if isinstance(words := given.get("estimate"), str):
        given["estimate"] = minutes_in(words) if words.strip() else None
    return given


def _commands_in(body: wire.NewTask | wire.TaskEdit) -> dict[int, str]:
    return {check["item"]: check["run"] for check in body.get("done_when_checks", ())}
