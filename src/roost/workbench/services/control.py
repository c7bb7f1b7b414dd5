"""Starting and stopping a worktree's Services."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from roost.model.errors import Refusal
from roost.model.records import User, Worktree
from roost.model.services import Service, in_order
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import until
from roost.workbench.services.changes import call_off, change, end_process, is_running, lock_of, stop_service
from roost.workbench.services.find import definitions_of, find_service, list_services, no_such_service
from roost.workbench.services.ports import free_port
from roost.workbench.services.running import run_service
from roost.workbench.setup.ready import make_ready


async def start_services(
    bench: Workbench, actor: User, worktree: Worktree, names: Sequence[str], callers: Mapping[str, str]
) -> list[Service]:
    """With what they need, and all if none is named. Returns once each is ready or will not be.

    One whose dependency does not become ready is left as it is. It goes on if its caller goes away.
    """
    authorize_steering(bench, actor, worktree)
    definitions = definitions_of(bench, worktree)
    if not (names or definitions):
        raise no_such_service(bench, worktree, None, {})
    order = in_order(names or definitions, definitions)
    for name in order:
        find_service(bench, actor, worktree, name)
    stops = {name: bench.service_stops[worktree.id, name] for name in order}
    starts: dict[str, asyncio.Task[None]] = {}
    refusals: list[Refusal] = []

    async def start(name: str) -> None:
        needs = definitions[name].after if name in definitions else ()
        await asyncio.gather(*(starts[need] for need in needs))
        try:
            if all(find_service(bench, actor, worktree, need).state == "ready" for need in needs):
                await _start(bench, actor, worktree, name, callers, stops[name])
        except Refusal as refusal:
            refusals.append(refusal)

    async def set_up_and_start() -> None:
        try:
            await make_ready(bench, actor, worktree.id, callers, [])  # the inbox tells of a failure
        except Refusal as refusal:
            refusals.append(refusal)
            return
        starts.update({name: bench.in_background(start(name)) for name in order})
        await asyncio.gather(*starts.values())

    await asyncio.shield(bench.in_background(set_up_and_start()))
    if refusals:
        raise refusals[0]
    return [find_service(bench, actor, worktree, name) for name in order]


async def _start(
    bench: Workbench, actor: User, worktree: Worktree, name: str, callers: Mapping[str, str], stops: int
) -> None:
    """Unless it has been stopped since it was asked for, when it had been stopped `stops` times."""

    def has_settled() -> bool:
        service = bench.read.services.find(worktree_id=worktree.id, name=name)
        return not service or service.state == "ready" or not (service.is_up or is_running(bench, service))

    async with lock_of(bench, worktree.id, name):
        service = find_service(bench, actor, worktree, name)
        is_wanted = bench.service_stops[worktree.id, name] == stops
        if is_wanted and not (service.state in ("starting", "ready") and is_running(bench, service)):
            await end_process(bench, service)
            await run_service(bench, actor, worktree, name, callers)
    await until(bench, has_settled)


async def stop_services(
    bench: Workbench, actor: User, worktree: Worktree, names: Sequence[str]
) -> list[Service]:
    """All if none is named, each before those that it needs. Returns once they have ended."""
    authorize_steering(bench, actor, worktree)
    named = [find_service(bench, actor, worktree, name) for name in names]
    services = {each.name: each for each in named or list_services(bench, actor, worktree)}
    call_off(bench, worktree.id, services)
    order, stopped = list(services), []
    with suppress(Refusal):
        order = in_order(services, definitions_of(bench, worktree))
    for name in reversed(order):
        if name in services:
            async with lock_of(bench, worktree.id, name):
                stopped.append(await stop_service(bench, actor, services[name]))
    return stopped


async def restart_services(
    bench: Workbench, actor: User, worktree: Worktree, names: Sequence[str], callers: Mapping[str, str]
) -> list[Service]:
    definitions = definitions_of(bench, worktree)
    for name in names:
        if name not in definitions:  # or it would be stopped, and stay so
            raise no_such_service(bench, worktree, name, definitions)
    await stop_services(bench, actor, worktree, names)
    return await start_services(bench, actor, worktree, names, callers)


async def give_new_port(bench: Workbench, actor: User, worktree: Worktree, name: str) -> None:
    """It is stopped for that."""
    project = authorize_steering(bench, actor, worktree)
    async with lock_of(bench, worktree.id, name):
        service = await stop_service(bench, actor, find_service(bench, actor, worktree, name))
        if service.port:
            async with bench.store.write() as db:
                port = free_port(bench.settings.usable(project.name), db.services.ports())
                change(bench, db, actor, service, port=port)
