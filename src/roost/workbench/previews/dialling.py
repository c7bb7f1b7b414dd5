"""Connecting to a Service or an editor, through its place."""

from dataclasses import dataclass

from roost.model.errors import Invalid, Refusal, Unreachable
from roost.model.previews import Preview
from roost.model.records import User, Worktree
from roost.model.services import Service
from roost.places.place import Stream
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.previews.editor import dial_editor
from roost.workbench.references import still_there
from roost.workbench.services.find import find_service
from roost.workbench.services.readiness import accepting_any_certificate


@dataclass(frozen=True)
class Upstream:
    """An open connection that takes HTTP."""

    stream: Stream
    origin: str  # that what answers takes for its own

    @property
    def host(self) -> str:
        return self.origin.partition("://")[2]


async def dial_service(
    bench: Workbench, actor: User, worktree: Worktree, name: str
) -> tuple[Service, Stream]:
    authorize_steering(bench, actor, worktree)
    # The stored one first: a page makes hundreds of requests, and finding any other reads files.
    service = bench.read.services.find(worktree_id=worktree.id, name=name, state="ready")
    service = service or find_service(bench, actor, worktree, name)
    which = f"The Service {name} of {worktree.name}"
    if not service.protocol:
        raise Invalid(f"{which} has no port.", hint="`roost services` shows those that have one.")
    if service.is_up and service.state != "ready":
        raise Unreachable(f"{which} is {service.state}.", hint="Wait a moment.")
    if not (service.is_up and service.port):  # what answers on its port now is something else
        raise Refusal(
            f"{which} is not running.", hint=f"Run `roost service start {name} --worktree {worktree.name}`."
        )
    try:
        return service, await bench.place_for(worktree).connect(service.port)
    except OSError:
        raise Unreachable(
            f"{which} does not answer on its port {service.port}.",
            hint=f"See `roost service logs {name} --worktree {worktree.name}`.",
        ) from None


async def dial_preview(bench: Workbench, actor: User, preview: Preview) -> Upstream:
    worktree = still_there(bench.read.worktrees.find(id=preview.worktree_id))
    if preview.service is None:
        return Upstream(await dial_editor(bench, actor, worktree), f"http://{preview.host}")
    service, (reader, writer) = await dial_service(bench, actor, worktree, preview.service)
    if service.protocol == "https":
        try:
            await writer.start_tls(accepting_any_certificate(), server_hostname="localhost")
        except OSError:
            writer.close()
            raise Refusal(
                f"The Service {service.name} does not speak HTTPS.", hint="Declare it with `http = true`."
            ) from None
    # Dev servers answer only to the names that they know.
    scheme = "https" if service.protocol == "https" else "http"
    return Upstream((reader, writer), f"{scheme}://localhost:{service.port}")
