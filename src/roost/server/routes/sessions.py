"""Launching sessions, reading them, and ending them."""

import asyncio
import json
from collections.abc import Mapping

from fastapi import Response

from roost.model.options import Options
from roost.server.context import Actor, AtDesk, Bench, TheSession, View
from roost.server.routes.terminals import connection_of
from roost.server.routing import api_router
from roost.server.streams import Stream
from roost.server.views.scope import scope_of
from roost.wire import launches
from roost.wire import sessions as wire
from roost.wire.worktrees import Operation
from roost.workbench.cloud.looking import look_briefly
from roost.workbench.opening.again import open_again
from roost.workbench.opening.ways import open_session
from roost.workbench.opening.window import resume_in_window
from roost.workbench.processes.output import follow_screen, read_logs, read_screen
from roost.workbench.references import find_session
from roost.workbench.services.lifetime import keepers_of, stop_services_beside, stop_services_if_deserted
from roost.workbench.sessions import delete, listing, resume, stages, stop, titles
from roost.workbench.sessions.archive import set_archived
from roost.workbench.sessions.changes import Change
from roost.workbench.sessions.request import Request
from roost.workbench.transcripts.pictures import decoded
from roost.workbench.worktrees.wish import Wish

router = api_router("sessions")

_SHOWN_AT_ONCE = 250


@router.get("/sessions")
async def list_sessions(
    bench: Bench, actor: Actor, view: View, which: listing.Which = "current", project: str | None = None
) -> list[wire.Session]:
    found = listing.list_sessions(bench, actor, which, project)
    shown = view.sessions(found[:_SHOWN_AT_ONCE])
    while len(shown) < len(found):
        await asyncio.sleep(0)  # a long past must not hold up hooks and other requests
        shown += view.sessions(found[len(shown) : len(shown) + _SHOWN_AT_ONCE])
    return shown


@router.post("/sessions", status_code=201)
async def launch_session(
    bench: Bench, actor: Actor, view: View, at_desk: AtDesk, body: launches.LaunchRequest
) -> launches.Started:
    return view.started(await open_session(bench, actor, launch_request(body, at_desk=at_desk)))


def launch_request(body: launches.LaunchRequest, *, at_desk: bool = False) -> Request:
    options = Options(
        model=body.get("model"),
        effort=body.get("effort"),
        fast=body.get("fast", False),
        land=body.get("land"),
        approvals=body.get("approvals"),
        readonly=bool(body.get("readonly")),
        arguments=tuple(body.get("arguments", ())),
    )
    wish = Wish(
        name=body.get("name"),
        worktree=body.get("worktree"),
        here=body.get("here", False),
        base=body.get("base"),
        branch=body.get("branch"),
        pr=body.get("pr"),
        place=body.get("place"),
    )
    return Request(
        harness=body.get("harness"),
        title=body.get("title"),
        prompt=body.get("prompt"),
        options=options,
        project=body.get("project"),
        folder=body.get("folder"),
        wish=wish,
        environment=body.get("environment"),
        connection=connection_of(body),
        foreground=body.get("foreground"),
        chat=body.get("chat"),
        readonly=body.get("readonly"),
        images=tuple(decoded(body.get("images", ()))),
        scope=scope_of(body.get("scope")),
        open=body.get("open"),
        at_desk=at_desk,
        connect=body.get("connect", "no"),
        now=body.get("now", False),
    )


@router.get("/lookup/session")
async def look_up_session(
    bench: Bench, actor: Actor, view: View, reference: str | None = None, folder: str | None = None
) -> wire.SessionDetail:
    """By id, prefix, number or worktree; with no reference, by the folder that the user stands in."""
    return view.session_detail(
        await listing.once_started(bench, find_session(bench, actor, reference, folder))
    )


@router.get("/sessions/{session_id}")
async def get_session(
    bench: Bench, view: View, session: TheSession, delivered: bool = True
) -> wire.SessionDetail:
    """With `delivered=false`, `messages` leaves out those that the agent is known to have."""
    return view.session_detail(await listing.once_started(bench, session), delivered=delivered)


@router.patch("/sessions/{session_id}")
async def edit_session(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: wire.SessionEdit
) -> wire.Session:
    return view.session(await titles.rename(bench, actor, session, body["title"]))


@router.post("/sessions/{session_id}/stop")
async def stop_session(
    bench: Bench, actor: Actor, view: View, session: TheSession, services: bool = False
) -> wire.StoppedSession:
    """With `services`, those of its worktree end too."""
    session = await stop.stop(bench, actor, session)
    stopped = await stop_services_beside(bench, actor, session) if services else []
    keepers = keepers_of(bench, session)
    return {
        **view.session(session),
        "services_stopped": [each.name for each in stopped],
        "services_up": [each.name for each in keepers.services],
        "shells_open": keepers.shells,
        "editors_open": [each.name for each in keepers.editors],
    }


@router.post("/sessions/{session_id}/resume")
async def resume_session(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: launches.ResumeRequest
) -> launches.Started:
    options = {name: value for name in ("model", "effort") if (value := body.get(name))}
    why_a_brief = "You asked for one." if body.get("brief") else None
    change = Change(body.get("harness"), body.get("chat"), options, why_a_brief, body.get("now", False))
    environment: Mapping[str, str] | None = body.get("environment")
    if session.live and not change.agent:
        environment = resume.in_its_own_environment(bench, session, environment).environment
    how = resume.Resumption(
        body.get("prompt"),
        environment,
        connection_of(body),
        body.get("foreground"),
        change,
        force=body.get("force", False),
        by_hand=True,
    )
    session = await look_briefly(bench, actor, session)
    go_on = resume_in_window if body.get("open") == "window" else resume.resume
    return view.started(await go_on(bench, actor, session, how))


@router.post("/sessions/{session_id}/start-now")
async def start_session_now(bench: Bench, actor: Actor, view: View, session: TheSession) -> launches.Started:
    """A queued one, past the limits on live agents."""
    return view.started(await resume.start_now(bench, actor, session))


@router.post("/sessions/{session_id}/open")
async def reopen_session(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: launches.OpenRequest
) -> launches.Started:
    """In its desktop app, or else in a terminal window, after a resume if it has ended."""
    connect = body.get("connect", "no")
    return view.started(await open_again(bench, actor, session, body.get("environment"), connect))


@router.post("/sessions/{session_id}/finish")
async def finish_session(bench: Bench, actor: Actor, view: View, session: TheSession) -> wire.Session:
    return view.session(await stages.finish(bench, actor, await look_briefly(bench, actor, session)))


@router.post("/sessions/{session_id}/close")
async def close_session(bench: Bench, actor: Actor, view: View, session: TheSession) -> wire.Session:
    return view.session(await stages.close(bench, actor, session))


@router.post("/sessions/{session_id}/archive")
async def archive_session(
    bench: Bench, actor: Actor, view: View, session: TheSession
) -> wire.ArchivedSession:
    session = await set_archived(bench, actor, session, archived=True)
    stopped = await stop_services_if_deserted(bench, session)
    return {**view.session(session), "services_stopped": [each.name for each in stopped]}


@router.delete("/sessions/{session_id}/archive")
async def unarchive_session(bench: Bench, actor: Actor, view: View, session: TheSession) -> wire.Session:
    return view.session(await set_archived(bench, actor, session, archived=False))


@router.delete("/sessions/{session_id}")
async def delete_session(bench: Bench, actor: Actor, view: View, session: TheSession) -> Operation:
    return view.operation(await delete.delete_session(bench, actor, session))


@router.get("/sessions/{session_id}/logs", response_class=Response)
async def get_logs(bench: Bench, actor: Actor, session: TheSession, follow: bool = False) -> Stream:
    return Stream(bench, read_logs(bench, actor, session, follow=follow), "text/plain")


@router.get("/sessions/{session_id}/screen")
async def get_screen(bench: Bench, actor: Actor, session: TheSession) -> wire.Screen:
    return {"text": await read_screen(bench, actor, session)}


@router.get("/sessions/{session_id}/screen/stream", response_class=Response)
async def stream_screen(bench: Bench, actor: Actor, session: TheSession, styled: bool = False) -> Stream:
    """Server-sent events: the screen now, and whenever it differs. Unlike an attach, it resizes nothing.

    With `styled`, the text of a live terminal has its colours, as escape sequences.
    """
    screens = follow_screen(bench, actor, session, styled=styled)
    messages = (f"data: {json.dumps({'text': text})}\n\n" async for text in screens)
    return Stream(bench, messages, "text/event-stream")
