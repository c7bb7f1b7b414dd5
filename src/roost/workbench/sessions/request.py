"""All that a launch is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from roost.model.comparisons import Entry
from roost.model.opening import Connect, Way
from roost.model.options import Options
from roost.model.proposals import Progress
from roost.model.records import Session
from roost.model.scope import Scope
from roost.model.tasks import Task
from roost.model.transcript import PictureFile
from roost.store.queries import Queries
from roost.workbench.processes.start import Connection
from roost.workbench.worktrees.wish import Wish


@dataclass(frozen=True)
class Request:
    harness: str | None  # or an Agent. None runs `options.arguments` as a command
    prompt: str | None
    options: Options
    project: str | None
    folder: str | None  # where the user stands
    wish: Wish
    environment: Mapping[str, str] | None
    connection: Connection
    foreground: bool | None  # None leaves it to the setting
    task: Task | None = None
    why: str | None = None  # for the session's first event
    chat: bool | None = None
    readonly: bool | None = None  # None leaves it to the Agent and the setting
    images: tuple[PictureFile, ...] = ()
    reviews: bool = False
    title: str | None = None
    scope: Scope = field(default_factory=Scope)
    proposal: Progress | None = None
    entry: Entry | None = None
    with_session: Callable[[Queries, Session], None] | None = None  # more to store, in its transaction
    open: Way | None = None  # for `open_session`
    at_desk: bool = False  # the user sits at this machine, so something may open on it unasked
    connect: Connect = "no"
    now: bool = False  # past the limits on live agents
    session_id: str | None = None  # of a seat that is held for it
    with_start: Callable[[Queries], None] | None = None  # more to store with its first process
