"""The forecast of conflicts, and bringing a worktree up to date."""

from roost.server.context import Actor, Bench, TheWorktree, View
from roost.server.routing import api_router
from roost.server.views.conflicts import conflict_view, updated_view
from roost.wire import conflicts as wire
from roost.workbench.chains.moving import bring_up_to_date
from roost.workbench.conflicts import forecast
from roost.workbench.references import find_worktree

router = api_router("conflicts")


@router.get("/conflicts")
async def list_conflicts(
    bench: Bench,
    actor: Actor,
    view: View,
    project: str | None = None,
    worktree: str | None = None,
    fresh: bool = False,
) -> list[wire.Conflict]:
    """As last worked out. `fresh` checkpoints the worktrees first, and waits for the answer."""
    chosen = find_worktree(bench, actor, worktree) if worktree else None
    found = await forecast.list_conflicts(bench, actor, project, chosen, fresh=fresh)
    return [conflict_view(each, view.project_name(each.worktrees[0].project_id)) for each in found]


@router.post("/worktrees/{worktree_id}/update")
async def update_worktree(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.UpdateRequest
) -> wire.Updated:
    from_remote, environment = body.get("from_remote", False), body.get("environment")
    updated = await bring_up_to_date(bench, actor, worktree, from_remote=from_remote, environment=environment)
    return updated_view(worktree, updated)
