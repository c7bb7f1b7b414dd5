"""What agents have used."""

from typing import Annotated

from fastapi import Query

from roost.model.usage import Grouping, Measure
from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.server.views.usage import quota_view, total_view
from roost.wire import reports
from roost.wire.usage import Quota, UsageReport
from roost.workbench.minding.quotas import list_quotas
from roost.workbench.usage.report import report
from roost.workbench.usage.totals import totals

router = api_router("usage")

_DAYS = Query(ge=1, le=3660, description="So many calendar days where the server is, today among them.")


@router.get("/usage")
async def list_usage(
    bench: Bench,
    actor: Actor,
    view: View,
    by: Grouping = "session",
    project: str | None = None,
    days: Annotated[int | None, _DAYS] = None,
) -> list[reports.Total]:
    return [total_view(view, total) for total in await totals(bench, actor, by, project, days)]


@router.get("/usage/quotas")
async def get_quotas(bench: Bench, actor: Actor) -> list[Quota]:
    """Of each Agent whose harness has told of one."""
    return list(map(quota_view, list_quotas(bench, actor)))


@router.get("/usage/report")
async def get_usage_report(
    bench: Bench,
    actor: Actor,
    view: View,
    project: str | None = None,
    days: Annotated[int, _DAYS] = 30,
    rank: Measure = "cost",
) -> UsageReport:
    found = await report(bench, actor, project, days, rank)
    return {
        "total": total_view(view, found.total),
        "silent": found.silent,
        "days": [total_view(view, each) for each in found.days],
        "projects": [total_view(view, each) for each in found.projects],
        "models": [total_view(view, each) for each in found.models],
        "sessions": [total_view(view, each) for each in found.sessions],
        "tasks": [total_view(view, each) for each in found.tasks],
        "slices": [
            {
                "day": each.day,
                "project": view.project_name(each.project_id),
                "model": each.model,
                "tokens": each.usage.tokens,
                "cost": each.usage.dollars,
            }
            for each in found.slices
        ],
    }
