"""Starting comparisons, reading them, and picking."""

from typing import Annotated, cast

from fastapi import Depends

from roost.model.comparisons import Comparison
from roost.server.context import Actor, Bench, View
from roost.server.routes.sessions import launch_request
from roost.server.routing import api_router
from roost.server.views.comparisons import comparison_view, difference_view, listed_view
from roost.wire import comparisons as wire
from roost.wire.launches import LaunchRequest
from roost.workbench.compare import find, pick, results, start
from roost.workbench.tasks.find import find_task

router = api_router("comparisons", under="/comparisons")


async def _comparison(bench: Bench, actor: Actor, reference: str) -> Comparison:
    return find.find_comparison(bench, actor, reference)


TheComparison = Annotated[Comparison, Depends(_comparison)]


@router.get("")
async def list_comparisons(
    bench: Bench, actor: Actor, view: View, project: str | None = None
) -> list[wire.ListedComparison]:
    """Newest first."""
    return [listed_view(view, each) for each in find.list_comparisons(bench, actor, project)]


@router.post("", status_code=201)
async def start_comparison(
    bench: Bench, actor: Actor, view: View, body: wire.CompareRequest
) -> wire.StartedComparison:
    """It answers once all have been launched. One that was refused after the first has a `problem`."""
    task = find_task(bench, actor, key) if (key := body.get("task")) else None
    request = launch_request(cast("LaunchRequest", body))
    comparison, notices = await start.start_comparison(bench, actor, body["agents"], task, request)
    return {**await get_comparison(bench, actor, view, comparison, fresh=False), "notices": notices}


@router.get("/{reference}")
async def get_comparison(
    bench: Bench, actor: Actor, view: View, comparison: TheComparison, fresh: bool = True
) -> wire.Comparison:
    """By its id, its task's key, or one of its sessions. Without `fresh`, no checkpoint is taken."""
    findings = await results.findings_of(bench, actor, comparison, fresh=fresh)
    return comparison_view(view, bench.read.comparisons.find(id=comparison.id) or comparison, findings)


@router.get("/{reference}/differences")
async def list_differences(
    bench: Bench,
    actor: Actor,
    comparison: TheComparison,
    new: str,
    old: str | None = None,
    fresh: bool = True,
) -> list[wire.Difference]:
    """From one contender's files to another's, for each repository. With no `old`, from its base."""
    found = await results.differences(bench, actor, comparison, old, new, fresh=fresh)
    return [await difference_view(each) for each in found]


@router.post("/{reference}/pick")
async def pick_contender(
    bench: Bench, actor: Actor, view: View, comparison: TheComparison, body: wire.PickRequest
) -> wire.Comparison:
    """The others are stopped and archived."""
    decided = await pick.pick(bench, actor, comparison, body["contender"])
    return await get_comparison(bench, actor, view, decided, fresh=False)


@router.post("/{reference}/drop")
async def drop_comparison(
    bench: Bench, actor: Actor, view: View, comparison: TheComparison
) -> wire.Comparison:
    """All are stopped and archived, and its task is free again."""
    decided = await pick.pick(bench, actor, comparison, None)
    return await get_comparison(bench, actor, view, decided, fresh=False)
