"""A worktree's Services."""

from fastapi import Response

from roost.server.context import Actor, Bench, TheWorktree
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.server.streams import Stream
from roost.server.views.services import service_view
from roost.wire import services as wire
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.services import adding, control, find
from roost.workbench.services.logs import read_service_logs
from roost.workbench.worktrees.find import list_worktrees

router = api_router("services")


@router.get("/services")
async def list_services(bench: Bench, actor: Actor, project: str | None = None) -> list[wire.Service]:
    return [
        service_view(bench, worktree, service)
        for worktree in list_worktrees(bench, actor, project)
        for service in find.list_services(bench, actor, worktree)
    ]


@router.get("/worktrees/{worktree_id}/services")
async def get_worktree_services(bench: Bench, actor: Actor, worktree: TheWorktree) -> wire.WorktreeServices:
    services = [service_view(bench, worktree, each) for each in find.list_services(bench, actor, worktree)]
    _, fault = find.declared_services(bench, bench.read.projects.get(id=worktree.project_id))
    return {"services": services, "problem": problem_view(fault)}


@router.post("/worktrees/{worktree_id}/services", status_code=201)
async def add_service(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.AddServiceRequest
) -> wire.Service:
    table = {key: value for key, value in body.items() if key != "name"}
    return service_view(
        bench, worktree, await adding.add_service(bench, actor, worktree, body["name"], table)
    )


@router.post("/worktrees/{worktree_id}/services/start")
async def start_services(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.StartServicesRequest
) -> list[wire.Service]:
    """Answers once each is ready or will not be, with those that they need first. See each one's `state`."""
    names = body.get("names", [])
    callers = await environment_for_errands(bench, worktree.top_id, body.get("environment"))
    for name in names if body.get("new_port") else ():
        await control.give_new_port(bench, actor, worktree, name)
    start = control.restart_services if body.get("restart") else control.start_services
    return [
        service_view(bench, worktree, each) for each in await start(bench, actor, worktree, names, callers)
    ]


@router.post("/worktrees/{worktree_id}/services/stop")
async def stop_services(
    bench: Bench, actor: Actor, worktree: TheWorktree, body: wire.StopServicesRequest
) -> list[wire.Service]:
    stopped = await control.stop_services(bench, actor, worktree, body.get("names", []))
    return [service_view(bench, worktree, each) for each in stopped]


@router.delete("/worktrees/{worktree_id}/services/{name}")
async def remove_service(bench: Bench, actor: Actor, worktree: TheWorktree, name: str) -> wire.Service:
    return service_view(bench, worktree, await adding.remove_service(bench, actor, worktree, name))


@router.get("/worktrees/{worktree_id}/services/{name}/logs", response_class=Response)
async def get_service_logs(
    bench: Bench, actor: Actor, worktree: TheWorktree, name: str, follow: bool = False
) -> Stream:
    """Of its latest run."""
    return Stream(bench, read_service_logs(bench, actor, worktree, name, follow=follow), "text/plain")
