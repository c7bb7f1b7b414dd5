"""Services as the API shows them."""

from roost.model.records import Worktree
from roost.model.services import Failure, Service
from roost.wire import services as wire
from roost.workbench.bench import Workbench
from roost.workbench.services.find import url_of


def service_view(bench: Workbench, worktree: Worktree, service: Service) -> wire.Service:
    definition = service.definition
    return {
        "name": service.name,
        "run": definition.run,
        "protocol": definition.protocol,
        "ready": definition.ready,
        "dir": definition.dir,
        "after": list(definition.after),
        "timeout": definition.timeout,
        "autostart": definition.autostart,
        "restart": definition.restart,
        "project": bench.read.projects.get(id=worktree.project_id).name,
        "worktree": worktree.name,
        "worktree_id": worktree.id,
        "added": service.is_added,
        "state": service.state,
        "port": service.port if service.protocol else None,
        "url": url_of(bench, worktree, service),
        "process": service.process_id,
        "restarts": service.restarts,
        "failure": _failure_view(service.failure) if service.failure else None,
    }


def _failure_view(failure: Failure) -> wire.ServiceFailure:
    return {
        "message": failure.message,
        "hint": failure.hint,
        "last_lines": list(failure.last_lines),
        "port_taken": failure.port_taken,
    }
