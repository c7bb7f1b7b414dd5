"""Services of one worktree, which no file declares."""

from collections.abc import Mapping
from typing import Any

from roost.model.errors import Refusal
from roost.model.records import User, Worktree
from roost.model.service_text import definition_of
from roost.model.services import Service
from roost.model.text import listed
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.services.changes import change, lock_of, stop_service
from roost.workbench.services.find import definitions_of, find_service, list_services
from roost.workbench.services.ports import give_ports
from roost.workbench.worktrees.workspace import open_workspace


async def add_service(
    bench: Workbench, actor: User, worktree: Worktree, name: str, table: Mapping[str, Any]
) -> Service:
    """`table` has the keys of `[service.NAME]`. It is given its port, and is not started."""
    authorize_steering(bench, actor, worktree)
    async with lock_of(bench, worktree.id, name), open_workspace(bench, worktree.id) as workspace:
        for other in list_services(bench, actor, worktree):
            if other.name == name:
                remedy = f"run `roost service rm {name}` first" if other.is_added else "change its table"
                raise Refusal(
                    f"{worktree.name} already has a Service named {name}.",
                    f"Choose another name, or {remedy}.",
                )
        definition = definition_of(name, table, definitions_of(bench, worktree))
        async with bench.store.write() as db:
            give_ports(db, workspace.settings, worktree.id, {name: definition})
            service = db.services.get(worktree_id=worktree.id, name=name)
            fresh = {"state": "stopped", "failure": None}  # the row may be of one that was declared once
            return change(bench, db, actor, service, definition=definition, is_added=True, **fresh)


async def remove_service(bench: Workbench, actor: User, worktree: Worktree, name: str) -> Service:
    """It is stopped first."""
    authorize_steering(bench, actor, worktree)
    async with lock_of(bench, worktree.id, name):
        service = find_service(bench, actor, worktree, name)
        if not service.is_added:
            raise Refusal(
                f"The Service {name} is declared for the whole project.",
                hint="Take its table out and run `roost trust`, or give it enabled = false.",
            )
        if needing := [each.name for each in definitions_of(bench, worktree).values() if name in each.after]:
            raise Refusal(f"{listed(needing)} can't start without {name}.", hint="Remove that first.")
        service = await stop_service(bench, actor, service)
        async with bench.store.write() as db:
            db.services.remove(service)
            announce(db, bench.now(), actor, "service.removed", worktree, name=name)
        return service
