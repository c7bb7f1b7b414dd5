"""What every use case works with."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable, Mapping
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from roost.forges.registry import Forges
from roost.git.forecasting import Forecaster
from roost.home import Home
from roost.model.changes import Size
from roost.model.conflicts import Forecast
from roost.model.deeds import Deeds
from roost.model.errors import NotFound, Unreachable
from roost.model.health import Look
from roost.model.processes import Revival
from roost.model.records import Process, Worktree
from roost.model.setting_types import Settings
from roost.model.workspaces import Incarnation
from roost.places.holder_link import HolderLink
from roost.places.place import Place, PlaceKind, Site, Stream
from roost.places.registry import DEFAULT_PLACE, Places
from roost.store.database import Store
from roost.store.key_file import KeyFile
from roost.workbench.devices.doorway import Doorway
from roost.workbench.followed import Followed
from roost.workbench.organization_settings import OrganizationSettings
from roost.workbench.rounds import Rounds
from roost.workbench.settings_catalogue import settings_file
from roost.workbench.steps import Steps
from roost.workbench.variables.masks import Masks

log = logging.getLogger("roost")


class Workbench:
    def __init__(
        self,
        home: Home,
        places: Places,
        revival: Revival | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.home = home
        self.revival = revival
        self.now = clock
        self.store = Store(home.database)
        self.read = self.store.read
        self.rounds = Rounds(self.store)
        self.key_file = KeyFile(home.key_file)
        self.masks = Masks(self.read, self.key_file)
        self.organization_settings = OrganizationSettings(self.read)
        self.settings = settings_file(home, self.organization_settings.inherited_by)
        self.closing = asyncio.Event()
        # By session id. Never stored: they hold secrets.
        self.environments: dict[str, Mapping[str, str]] = {}
        self.desk_environment: Mapping[str, str] = {}  # of the last `roost web`
        self.trial_environments: dict[int, Mapping[str, str]] = {}  # of whoever asked, by its number
        self.followed: dict[str, Followed] = {}  # by process id
        self.awaited_questions: Counter[str] = Counter()  # by id, how many calls wait for the answer
        self.service_stops: Counter[tuple[str, str]] = Counter()  # by worktree id and name
        self.typed_at: dict[str, float] = {}  # by session id, when a person last did
        self.held_seats: dict[str, str] = {}  # by session id, the harness of an agent that is being started
        self.being_started: set[str] = set()  # the ids of the tasks that autopilot is starting
        self.autopilot_environments: dict[str, Mapping[str, str]] = {}  # by project id
        self.url: str | None = None  # of the loopback port
        # By worktree id, why its checkpoints are failing, and since when.
        self.checkpoint_failures: dict[str, tuple[str, float]] = {}
        self.checkpoints_owed: set[str] = set()  # ids of worktrees whose workspace may hold newer files
        self.forecasts: dict[str, Forecast] = {}  # by project id
        self.forecasters: dict[str, Forecaster] = {}  # by project id
        self.change_sizes: dict[str, tuple[Hashable, Size]] = {}  # by worktree id, with what was measured
        self.harness_looks: dict[str, Look] = {}  # by user id, since each has their own logins
        self.deeds: dict[str, tuple[int, Deeds]] = {}  # by user id, with the last event that they are from
        self.workspaces_needed_at: dict[str, float] = {}  # by worktree id, of those that don't last
        self.incarnations_stirred = asyncio.Event()  # another one is being opened
        self.forges = Forges()
        self.doorway = Doorway()
        self._makers = places
        self._kinds: dict[str, PlaceKind] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._steps: WeakValueDictionary[tuple[str, str], Steps] = WeakValueDictionary()
        self._tasks: set[asyncio.Task[object]] = set()

    def require_place(self, name: str) -> None:
        if name not in self._makers:
            raise NotFound(f"There is no place named {name}.", hint=f"Choose from {', '.join(self._makers)}.")

    def place_kind(self, name: str) -> PlaceKind:
        self.require_place(name)
        if name not in self._kinds:
            self._kinds[name] = self._makers[name](self.home)
        return self._kinds[name]

    @property
    def host(self) -> Place:
        """For what belongs to no worktree."""
        return self.place_kind(DEFAULT_PLACE).place_of(Site("", "/", self.settings.usable))

    def incarnation_of(self, worktree: Worktree) -> Incarnation | None:
        """Its workspace, or the next if it has none. None where files last."""
        return None if self.place_kind(worktree.place).lasts else self.read.incarnations.last(worktree.top_id)

    def place_for(self, worktree: Worktree, incarnation: int | None = None) -> Place:
        top = self.read.worktrees.get(id=worktree.parent_id) if worktree.parent_id else worktree
        number = incarnation or (last.number if (last := self.incarnation_of(top)) else 1)
        site = Site(top.id, top.path, partial(self.settings_in_background, top.project_id), number)
        return self.place_kind(top.place).place_of(site)

    def place_of(self, process: Process) -> Place:
        return self.place_for(self.read.worktrees.get(id=process.worktree_id), process.incarnation)

    def can_reach(self, process: Process) -> bool:
        """Whether the workspace that it ran in is still open, for all that roost knows."""
        if process.incarnation is None:
            return True
        last = self.incarnation_of(self.read.worktrees.get(id=process.worktree_id))
        return bool(last and (last.number, last.state) == (process.incarnation, "open"))

    def holder(self, process: Process, *, to_read: bool = False) -> HolderLink:
        return HolderLink(partial(self.dial, process, to_read=to_read))

    async def dial(self, process: Process, *, to_read: bool = False) -> Stream:
        """Out of reach, the server's copy of its record answers for one that has ended, or `to_read`."""
        if self.can_reach(process):
            try:
                return await self.place_of(process).dial(process.address)
            except Unreachable:
                if not to_read or process.incarnation is None:
                    raise
        elif not to_read and self.read.processes.find(id=process.id, ended_at=None):
            raise Unreachable(
                f"The workspace of the process {process.id} can't be reached.",
                hint="Wait for it to come back, or go on in a new one with `roost resume ID --force`.",
            )
        return await self.host.dial(self.host.address(process.id))

    def settings_in_background(self, project_id: str) -> Settings:
        return self.settings.usable(self.read.projects.get(id=project_id).name)

    def lock(self, key: str) -> asyncio.Lock:
        """One per id. Whoever needs several takes a task's, a session's, a project's, a worktree's, then
        those of its members.

        A session's is for starting and stopping its process. Nobody may wait for a process's end with a
        worktree's, since the tool calls that come before that end in its journal need it.
        """
        return self._locks.setdefault(key, asyncio.Lock())

    def steps(self, user_id: str, key: str) -> Steps:
        """The client chooses the key. Either its request or its watcher may come first."""
        return self._steps.setdefault((user_id, key), Steps())

    def in_background(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s failed", task.get_coro(), exc_info=error)

    def begin_closing(self) -> None:
        self.closing.set()
        self.store.wake()

    async def close(self) -> None:
        """Leaves every process running."""
        self.begin_closing()
        await asyncio.gather(
            *(each.link.take_leave() for each in self.followed.values()), return_exceptions=True
        )
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for kind in self._kinds.values():
            await kind.close()
        await self.store.close()
