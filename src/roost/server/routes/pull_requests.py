"""A worktree's pull request. What roost last heard of it is part of the worktree."""

from roost.server.context import Actor, Bench, TheWorktree
from roost.server.routing import api_router
from roost.server.views.pull_requests import pull_request_view
from roost.wire import pull_requests as wire
from roost.workbench.pull_requests.feedback import required, send_feedback
from roost.workbench.pull_requests.refresh import refresh

router = api_router("pull requests")


@router.post("/worktrees/{worktree_id}/pull-request/refresh")
async def refresh_pull_request(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.ForgeRequest
) -> wire.PullRequest:
    found = await refresh(bench, actor, worktree, body.get("environment"))
    return pull_request_view(bench.read, required(found, worktree))


@router.post("/worktrees/{worktree_id}/pull-request/send")
async def send_pull_request_feedback(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.ForgeRequest
) -> wire.SentFeedback:
    """Its pending comments and a failed CI result go to the worktree's agent, as one message."""
    sent = await send_feedback(bench, actor, worktree, body.get("environment"))
    numbers = [each.comment.number for each in sent.comments]
    return {"session": sent.session.id, "comments": numbers, "notices": sent.notices}
