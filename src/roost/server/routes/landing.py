"""Checks and landings. Both answer at once, and go on in the background."""

from fastapi import Response, WebSocket

from roost.model import landings
from roost.model.errors import Guarded
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.context import Actor, Bench, Number, TheWorktree, View
from roost.server.routing import api_router
from roost.server.streams import Stream, stream_to_socket
from roost.server.views.records import Views
from roost.server.views.reports import check_run_view
from roost.wire.checks import CheckRequest, CheckRun
from roost.wire.landings import Cleaned, CleanRequest, Landing, LandingOutlook, LandRequest
from roost.workbench.checks import standing
from roost.workbench.landing import queue
from roost.workbench.landing.clean import clean, unsettled_tasks
from roost.workbench.landing.outlook import look_ahead
from roost.workbench.processes.output import find_process, read_output
from roost.workbench.references import find_worktree

router = api_router("landing")


@router.post("/worktrees/{worktree_id}/checks", status_code=201)
async def run_checks(bench: Bench, actor: Actor, worktree: TheWorktree, body: CheckRequest) -> CheckRun:
    return check_run_view(bench, await standing.check(bench, actor, worktree, body.get("environment")))


@router.get("/checks/{number}")
async def get_check_run(bench: Bench, actor: Actor, number: Number) -> CheckRun:
    return check_run_view(bench, standing.find_trial(bench, actor, number))


@router.get("/processes/{process_id}/logs", response_class=Response)
async def get_process_logs(bench: Bench, actor: Actor, process_id: str, follow: bool = False) -> Stream:
    process = find_process(bench, actor, process_id)
    return Stream(bench, read_output(bench, process, follow=follow), "text/plain")


@router.websocket("/processes/{process_id}/logs")
async def follow_process_logs(bench: Bench, actor: Actor, client: WebSocket, process_id: str) -> None:
    """Pieces of text, from the beginning."""
    process = find_process(bench, actor, process_id)
    await stream_to_socket(client, read_output(bench, process, follow=True))


@router.get("/worktrees/{worktree_id}/landing-outlook")
async def get_landing_outlook(bench: Bench, actor: Actor, worktree: TheWorktree) -> LandingOutlook:
    """What landing it now would do, and what would hold that up."""
    outlook = await look_ahead(bench, actor, worktree)
    return {
        "remote": outlook.remote,
        "local_base": outlook.local_base,
        "title": outlook.title,
        "message": outlook.message,
        "uncommitted": outlook.has_uncommitted_work,
        "obstacles": [
            {"reason": each.message, "hint": each.hint, "forcible": isinstance(each, Guarded)}
            for each in outlook.obstacles
        ],
        "notices": list(map(as_unicode, outlook.notices)),
    }


@router.post("/landings", status_code=201)
async def land(bench: Bench, actor: Actor, view: View, body: LandRequest) -> list[Landing]:
    title, message = (text and as_unicode(text) for text in (body.get("title"), body.get("message")))
    terms = landings.Terms(
        body.get("local", False), body.get("draft", False), title, message, body.get("force", False)
    )
    worktrees = [find_worktree(bench, actor, name) for name in body["worktrees"]]
    queued = await queue.land(
        bench, actor, worktrees, terms, body.get("environment"), alone=body.get("alone", False)
    )
    return [_view(view, each) for each in queued]


@router.get("/landings")
async def list_landings(bench: Bench, actor: Actor, view: View, project: str | None = None) -> list[Landing]:
    """Those under way and the last few, oldest first."""
    return [_view(view, each) for each in queue.list_landings(bench, actor, project)]


@router.get("/landings/{number}")
async def get_landing(bench: Bench, actor: Actor, view: View, number: Number) -> Landing:
    return _view(view, queue.find_landing(bench, actor, number))


@router.post("/clean")
async def clean_landed(bench: Bench, actor: Actor, view: View, body: CleanRequest) -> list[Cleaned]:
    cleaned = await clean(
        bench,
        actor,
        body.get("project"),
        body.get("environment"),
        dry_run=body.get("dry_run", False),
        only=body.get("only"),
    )
    return [
        {
            "worktree": each.worktree.name,
            "worktree_id": each.worktree.id,
            "project": view.project_name(each.worktree.project_id),
            "removed": each.operation is not None,
            "kept_because": each.kept_because,
            "open_tasks": unsettled_tasks(bench, each.worktree),
            "operation": each.operation.number if each.operation else None,
        }
        for each in cleaned
    ]


def _view(view: Views, landing: landings.Landing) -> Landing:
    read = view.bench.read
    trial = read.trials.find(number=landing.trial_number)
    operation = read.operations.find(landing=landing.number, state="done")
    return {
        "number": landing.number,
        "worktree": read.worktrees.get(id=landing.worktree_id).name,
        "worktree_id": landing.worktree_id,
        "project": view.project_name(landing.project_id),
        "local": landing.terms.local,
        "automatic": landing.automatic,
        "state": landing.state,
        "over": landing.is_over,
        "reason": landing.reason,
        "hint": landing.hint,
        "forcible": landing.forcible,
        "operation": operation.number if operation else None,
        "notices": list(map(as_unicode, landing.notices)),
        "base": landing.base,
        "commit": landing.commit,
        "merge": landing.base_after if landing.state in ("landed", "undone") else None,
        "url": landing.url,
        "checks": check_run_view(view.bench, trial) if trial else None,
        "created_at": moment(landing.created_at),
    }
