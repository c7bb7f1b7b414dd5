"""Linking Slack users, and the routes of the process that talks to Slack."""

import json

from fastapi import Response

from roost.model.slack import Aside, Member, Post
from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.server.streams import Stream
from roost.server.views.slack import link_view, member_view, thread_view
from roost.wire import slack as wire
from roost.workbench.access import authorize
from roost.workbench.slack import acting, hearing, links, threads

router = api_router("slack", "/slack")


@router.get("/links")
async def list_slack_links(bench: Bench, actor: Actor) -> list[wire.SlackLink]:
    return [link_view(bench, link) for link in links.list_links(bench, actor)]


@router.post("/links/preview")
async def preview_slack_link(bench: Bench, body: wire.SlackLinkRequest) -> wire.SlackMember:
    """Whom a link was sent to. This doesn't use it up."""
    return member_view(links.invitation_for(bench, body["link"]).member)


@router.post("/links", status_code=201)
async def redeem_slack_link(bench: Bench, actor: Actor, body: wire.SlackLinkRequest) -> wire.SlackLink:
    """From now on, the Slack user whom it was sent to acts as the caller."""
    return link_view(bench, await links.redeem(bench, actor, body["link"]))


@router.delete("/links/{member:path}")
async def remove_slack_link(bench: Bench, actor: Actor, member: str) -> wire.SlackLink:
    """By id or name."""
    return link_view(bench, await links.unlink(bench, actor, member))


@router.post("/invitations", status_code=201)
async def invite_slack_member(bench: Bench, actor: Actor, body: wire.SlackMember) -> wire.SlackInvitation:
    return {"url": await links.invite(bench, actor, Member(**body))}


@router.post("/mentions")
async def hear_slack_mention(bench: Bench, actor: Actor, body: wire.SlackMention) -> wire.SlackReception:
    """Stores it, once."""
    where = (body["team"], body["channel"], body["thread_ts"], body["ts"])
    said = hearing.Said(*where, body["user"], body["text"], body.get("button"), body.get("files", ()))
    return {"outcome": await hearing.hear(bench, actor, said), "thread": said.thread_id}


@router.get("/channels")
async def list_slack_channels(bench: Bench, actor: Actor, team: str) -> list[wire.SlackChannel]:
    """Those in which a linked user has had a thread."""
    channels = threads.known_channels(bench, actor, team)
    return [{"id": key, "listens_since": linked_at} for key, linked_at in channels.items()]


@router.get("/threads")
async def list_slack_threads(bench: Bench, actor: Actor, team: str) -> list[str]:
    """The ids of those that were active lately."""
    return [thread.id for thread in threads.recent_threads(bench, actor, team)]


@router.get("/threads/stream", response_class=Response)
async def follow_slack_threads(bench: Bench, actor: Actor, team: str) -> Stream:
    """Server-sent events: the ids of the recent ones, and then of those whose session has changed."""
    authorize(actor, "operate", None)
    changes = threads.follow_threads(bench, actor, team)
    return Stream(
        bench, (f"id: 0\ndata: {json.dumps(ids)}\n\n" async for ids in changes), "text/event-stream"
    )


@router.get("/threads/{thread_id}")
async def get_slack_thread(bench: Bench, actor: Actor, view: View, thread_id: str) -> wire.SlackThread:
    return thread_view(view, threads.find_thread(bench, actor, thread_id))


@router.post("/threads/{thread_id}/act", status_code=204)
async def act_in_slack_thread(bench: Bench, actor: Actor, thread_id: str, body: wire.SlackActRequest) -> None:
    """On its next mention, as the user whom its member is linked to. A repeat does nothing."""
    asides = None if body["asides"] is None else [Aside(**each) for each in body["asides"]]
    await acting.act(bench, actor, thread_id, body["ts"], asides, body.get("environment"))


@router.put("/threads/{thread_id}/posts", status_code=204)
async def note_slack_post(bench: Bench, actor: Actor, thread_id: str, body: wire.SlackPost) -> None:
    await threads.note_post(bench, actor, Post(threads.find_thread(bench, actor, thread_id).id, **body))
