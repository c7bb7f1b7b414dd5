"""A worktree's set-up, and the steps of a launch."""

import json
from collections.abc import AsyncIterator, Sequence

from fastapi import Response, WebSocket

from roost.model.records import User, Worktree
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.context import Actor, Bench, TheWorktree
from roost.server.routing import api_router
from roost.server.streams import Stream, stream_to_socket
from roost.wire import setups as wire
from roost.workbench.bench import Workbench
from roost.workbench.setup import remedies

router = api_router("setups")


@router.get("/worktrees/{worktree_id}/setup")
async def get_setup(bench: Bench, actor: Actor, worktree: TheWorktree) -> wire.WorktreeSetup:
    return _setup_view(bench, actor, worktree)


@router.post("/worktrees/{worktree_id}/setup/retry")
async def retry_setup(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.SetupRequest
) -> wire.WorktreeSetup:
    """Answers once it is over."""
    notices = await remedies.retry(bench, actor, worktree, body.get("environment"))
    return _setup_view(bench, actor, worktree, notices)


@router.post("/worktrees/{worktree_id}/setup/skip")
async def skip_setup(bench: Bench, actor: Actor, worktree: TheWorktree) -> wire.WorktreeSetup:
    await remedies.skip(bench, actor, worktree)
    return _setup_view(bench, actor, worktree)


@router.get("/steps/{key}", response_class=Response, responses={200: {"model": list[wire.LaunchStep]}})
async def follow_steps(bench: Bench, actor: Actor, key: str) -> Stream:
    """Of your request with the header `Roost-Steps: KEY`: all so far, as a line of JSON for each change."""
    lines = (f"{json.dumps(steps)}\n" async for steps in _step_views(bench, actor, key))
    return Stream(bench, lines, "application/x-ndjson")


@router.websocket("/steps/{key}")
async def follow_steps_on_socket(bench: Bench, actor: Actor, client: WebSocket, key: str) -> None:
    await stream_to_socket(client, _step_views(bench, actor, key))


async def _step_views(bench: Workbench, actor: User, key: str) -> AsyncIterator[list[wire.LaunchStep]]:
    async for steps in bench.steps(actor.id, key).follow():
        yield [
            {
                "name": step.name,
                "detail": as_unicode(step.detail),
                "state": step.state,
                "last_line": step.last_line,
                "skippable_in": step.skippable_in,
            }
            for step in steps
        ]


def _setup_view(
    bench: Workbench, actor: User, worktree: Worktree, notices: Sequence[str] = ()
) -> wire.WorktreeSetup:
    run = remedies.last_run(bench, actor, worktree)
    return {
        "worktree": worktree.name,
        "state": run.state if run else "none",
        "command": run.command if run else None,
        "copied": list(run.received) if run else [],
        "lock_files": sorted(run.locks or ()) if run else [],
        "process": run.process_id if run else None,
        "problem": run.problem if run else None,
        "at": moment(run.at) if run else None,
        "notices": list(notices),
    }
