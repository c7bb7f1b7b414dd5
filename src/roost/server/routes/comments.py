"""Comments on a change, sending them, and a second agent's review."""

from typing import cast

from roost.model.comments import CommentStep
from roost.server.context import Actor, Bench, Number, TheWorktree, View
from roost.server.routes.sessions import launch_request
from roost.server.routes.terminals import connection_of
from roost.server.routing import api_router
from roost.server.views.review import comment_view, comment_views
from roost.wire import review as wire
from roost.wire.launches import LaunchRequest, RunRequest, Started
from roost.wire.sessions import Session
from roost.workbench.review import comments, reviewer, sending
from roost.workbench.review.recipients import find_recipient
from roost.workbench.sessions.resume import Resumption

router = api_router("review")


@router.get("/worktrees/{worktree_id}/comments")
async def list_comments(
    bench: Bench, actor: Actor, worktree: TheWorktree, fresh: bool = True, members: bool = False
) -> list[wire.Comment]:
    """Oldest first. With `members`, theirs follow."""
    return comment_views(
        bench.read, await comments.list_comments(bench, actor, worktree, fresh=fresh, members=members)
    )


@router.post("/worktrees/{worktree_id}/comments", status_code=201)
async def add_comment(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.NewComment
) -> wire.Comment:
    """It is pending until it is sent."""
    spot = comments.spot_of(body.get("path"), body.get("side", "new"), body.get("line"), body.get("end_line"))
    placed = await comments.add_comment(bench, actor, worktree, body["text"], spot, body.get("tree"))
    return comment_view(bench.read, placed)


@router.patch("/comments/{number}")
async def edit_comment(bench: Bench, actor: Actor, number: Number, body: wire.CommentEdit) -> wire.Comment:
    return comment_view(bench.read, await comments.edit_comment(bench, actor, number, body["text"]))


@router.post("/comments/{step}")
async def move_comments(
    bench: Bench, actor: Actor, step: CommentStep, body: wire.CommentNumbers
) -> list[wire.Comment]:
    return comment_views(bench.read, await comments.move_comments(bench, actor, body["comments"], step))


@router.get("/lookup/recipient")
async def look_up_recipient(
    bench: Bench, actor: Actor, view: View, reference: str | None = None, folder: str | None = None
) -> Session:
    """The session that a worktree's comments go to."""
    return view.session(find_recipient(bench, actor, reference, folder))


@router.post("/sessions/{session_id}/continue")
async def send_comments(
    bench: Bench, actor: Actor, view: View, session_id: str, body: wire.SendRequest
) -> wire.Sent:
    """Send the pending comments as one message. A session that has ended is resumed with it."""
    session, connection = (
        find_recipient(bench, actor, session_id, None),
        connection_of(cast(RunRequest, body)),
    )
    how = Resumption(None, body.get("environment"), connection, body.get("foreground", False))
    sent = await sending.send_comments(bench, actor, session, body.get("comments"), how)
    return {
        "session": view.session(sent.session),
        "comments": comment_views(bench.read, sent.comments),
        "message": view.message(sent.message) if sent.message else None,
        "started": view.started(sent.started) if sent.started else None,
        "notices": sent.notices,
    }


@router.post("/worktrees/{worktree_id}/reviews", status_code=201)
async def start_review(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree, body: wire.ReviewRequest
) -> Started:
    request = launch_request(cast(LaunchRequest, body))
    return view.started(await reviewer.start_review(bench, actor, worktree, request))
