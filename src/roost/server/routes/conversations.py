"""Talking to a session's agent, and reading what was said."""

import json
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Header, Query, Response, WebSocket
from fastapi.responses import FileResponse

from roost.model.times import moment
from roost.server.context import LARGEST_NUMBER, Actor, After, Bench, Number, TheSession, View
from roost.server.routing import api_router
from roost.server.streams import Stream, stream_to_socket
from roost.server.views.transcripts import part_view
from roost.wire import sessions as wire
from roost.wire.transcripts import Hit, Part
from roost.workbench.messages import queueing
from roost.workbench.messages.send import see_off, send
from roost.workbench.references import find_session
from roost.workbench.sessions.adjust import adjust
from roost.workbench.sessions.changes import Change
from roost.workbench.sessions.interrupt import interrupt
from roost.workbench.transcripts import reading
from roost.workbench.transcripts.pictures import decoded, picture_path

router = api_router("conversations")

Count = Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)]


@router.post("/sessions/{session_id}/messages", status_code=201)
async def send_message(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: wire.MessageRequest
) -> wire.Message:
    """A chat that has ended is resumed for it."""
    images, environment = decoded(body.get("images", ())), body.get("environment")
    now = body.get("now", False)
    return view.message(
        await send(bench, actor, session, body["text"], now=now, images=images, environment=environment)
    )


@router.patch("/messages/{number}")
async def edit_message(
    bench: Bench, actor: Actor, view: View, number: Number, body: wire.MessageEdit
) -> wire.Message:
    edited = await queueing.edit(bench, actor, number, body.get("text"), now=body.get("now"))
    return view.message(await see_off(bench, edited))


@router.delete("/messages/{number}")
async def withdraw_message(bench: Bench, actor: Actor, view: View, number: Number) -> wire.Message:
    """Returns it as it was."""
    return view.message(await queueing.withdraw(bench, actor, number))


@router.post("/sessions/{session_id}/interrupt")
async def interrupt_session(bench: Bench, actor: Actor, view: View, session: TheSession) -> wire.Interrupted:
    interrupted = await interrupt(bench, actor, session)
    return {"session": view.session(bench.read.sessions.get(id=session.id)), "interrupted": interrupted}


@router.patch("/sessions/{session_id}/options")
async def set_options(
    bench: Bench, actor: Actor, view: View, session: TheSession, body: wire.OptionsRequest
) -> wire.Adjusted:
    options = {name: value for name, value in body.items() if name not in ("now", "environment")}
    change = Change(options=options, now=body.get("now", False))
    session, notices = await adjust(bench, actor, session, change, body.get("environment"))
    return {"session": view.session(session), "notices": notices}


@router.get("/sessions/{session_id}/transcript")
async def get_transcript(
    bench: Bench,
    actor: Actor,
    session: TheSession,
    response: Response,
    last: Count = None,
    since: Count = None,
    before: Count = None,
    after: After = 0,
) -> list[Part]:
    """In order: all, or the `last` few; changed `after` a revision.

    They begin with the part numbered `since`, and end short of `before`.
    Follow from the header `Roost-Revision`.
    """
    response.headers["Roost-Revision"] = str(bench.read.passages.revision(session.id))
    found = reading.read_transcript(bench, actor, session, last=last, since=since, before=before, after=after)
    return list(map(part_view, found))


@router.get("/sessions/{session_id}/transcript/stream", response_class=Response)
async def follow_transcript(
    bench: Bench,
    actor: Actor,
    session: TheSession,
    after: After = 0,
    last_event_id: Annotated[int, Header(ge=0, le=LARGEST_NUMBER)] = 0,
) -> Stream:
    """Server-sent events, each an array of the parts that are new or changed since the revision `after`."""

    async def messages() -> AsyncIterator[str]:
        async for changed in reading.follow_transcript(bench, actor, session, max(after, last_event_id)):
            revision = max(passage.revision for passage in changed)
            yield f"id: {revision}\ndata: {json.dumps(list(map(part_view, changed)))}\n\n"

    return Stream(bench, messages(), "text/event-stream")


@router.websocket("/sessions/{session_id}/transcript/stream")
async def follow_transcript_on_socket(
    bench: Bench, actor: Actor, session: TheSession, client: WebSocket, after: After = 0
) -> None:
    batches = reading.follow_transcript(bench, actor, session, after)
    await stream_to_socket(client, (list(map(part_view, changed)) async for changed in batches))


@router.get("/sessions/{session_id}/pictures/{name}", response_class=FileResponse)
async def get_picture(bench: Bench, session: TheSession, name: str) -> FileResponse:
    path = picture_path(bench, session.id, name)
    return FileResponse(
        path, media_type=f"image/{path.suffix[1:]}", headers={"X-Content-Type-Options": "nosniff"}
    )


@router.get("/search")
async def search(
    bench: Bench,
    actor: Actor,
    view: View,
    text: str,
    project: str | None = None,
    session: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[Hit]:
    """The latest first."""
    named = find_session(bench, actor, session) if session else None
    return [
        {
            "session": hit.session.id,
            "number": hit.session.number,
            "title": hit.session.title,
            "project": view.project_name(hit.session.project_id),
            "archived": hit.session.archived,
            "part": hit.passage.number,
            "kind": hit.passage.kind,
            "at": moment(hit.passage.at),
            "excerpt": hit.excerpt,
        }
        for hit in reading.search(bench, actor, text, project=project, session=named, limit=limit)
    ]
