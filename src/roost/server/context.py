"""What a route can ask for: the workbench, the caller, and the things that its path names."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query
from starlette.requests import HTTPConnection

from roost.model.devices import Device
from roost.model.records import Session, User, Worktree
from roost.server.views.records import Views
from roost.workbench.access import owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.references import find_session, find_worktree

LARGEST_NUMBER = 2**63 - 1  # that SQLite takes
Number = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]
After = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]

# Each is `async`, or FastAPI would call it in a thread, and the database belongs to the event loop.


@dataclass(frozen=True)
class Serving:
    bench: Workbench
    url: str


async def _serving(connection: HTTPConnection) -> Serving:
    serving: Serving = connection.app.state.serving
    return serving


ThisServer = Annotated[Serving, Depends(_serving)]


async def _bench(serving: ThisServer) -> Workbench:
    return serving.bench


async def _actor(connection: HTTPConnection) -> User:
    actor: User = connection.scope["user"]
    return actor


async def _device(connection: HTTPConnection) -> Device | None:
    return connection.scope.get("device")


CallingDevice = Annotated[Device | None, Depends(_device)]


async def _at_desk(connection: HTTPConnection, device: CallingDevice) -> bool:
    return owns_the_machine(connection.scope["user"]) and (device is None or device.kind == "desk")


AtDesk = Annotated[bool, Depends(_at_desk)]
Bench = Annotated[Workbench, Depends(_bench)]
Actor = Annotated[User, Depends(_actor)]


async def _views(bench: Bench) -> Views:
    return Views(bench)


async def _session(bench: Bench, actor: Actor, session_id: str) -> Session:
    return find_session(bench, actor, session_id)


async def _worktree(bench: Bench, actor: Actor, worktree_id: str) -> Worktree:
    return find_worktree(bench, actor, worktree_id)


View = Annotated[Views, Depends(_views)]
TheSession = Annotated[Session, Depends(_session)]
TheWorktree = Annotated[Worktree, Depends(_worktree)]
