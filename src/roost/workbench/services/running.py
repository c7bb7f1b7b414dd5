"""One run of a Service, from its start to its end. A new server takes it up from what is stored."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from roost.agents.harness import Command
from roost.model.errors import Refusal
from roost.model.records import Process, User, Worktree, new_id
from roost.model.services import Failure, Service, port_variable
from roost.model.settings import RETRY_DELAY
from roost.model.workspace_settings import (
    SERVICE_CLASH,
    SERVICE_PROBE,
    SERVICE_READY,
    SERVICE_RESTARTS,
    SERVICE_SETTLE,
    SERVICE_STEADY,
)
from roost.store.queries import Queries
from roost.workbench.bench import Workbench, log
from roost.workbench.events import until
from roost.workbench.incarnations.copies import remove_record
from roost.workbench.processes.environment import environment_for_errands, for_process
from roost.workbench.processes.errands import in_a_shell
from roost.workbench.processes.start import Connection, Run, start_process
from roost.workbench.services import failures
from roost.workbench.services.changes import change, lock_of
from roost.workbench.services.find import definitions_of, no_such_service
from roost.workbench.services.logs import last_lines
from roost.workbench.services.ports import give_ports
from roost.workbench.services.readiness import NOT_LISTENING, is_listening, why_not_ready
from roost.workbench.worktrees.workspace import open_workspace

_LAST_LINES = 20


async def run_service(
    bench: Workbench, actor: User, worktree: Worktree, name: str, callers: Mapping[str, str], **kept: object
) -> None:
    """Returns once its process runs. The caller holds its lock. `kept` is what outlasts the last run."""
    async with open_workspace(bench, worktree.id) as workspace:
        await workspace.require_folder()
        definitions = definitions_of(bench, worktree)
        if not (definition := definitions.get(name)):
            raise no_such_service(bench, worktree, name, definitions)
        async with bench.store.write() as db:
            ports = give_ports(db, workspace.settings, worktree.id, definitions)
        service, port = bench.read.services.get(worktree_id=worktree.id, name=name), ports.get(name)
        is_taken = port is not None and await is_listening(workspace.place, port)
        environment = await for_process(bench, workspace, callers, worktree.path)
        environment.pop("PORT", None)
        environment |= {port_variable(sibling): str(its) for sibling, its in ports.items()}
        environment |= {"PORT": str(port)} if port else {}
        process_id = new_id()
        fresh = {"definition": definition, "process_id": process_id, "port_was_taken": is_taken}
        changes = {"state": "starting", "restarts": 0, "failure": None, **fresh, **kept}

        def note_the_start(db: Queries) -> None:
            change(bench, db, actor, service, **changes)

        # On a terminal: on pipes, programs hold their output back, and watchers end with their input.
        command = Command(in_a_shell(definition.run, definition.dir), environment)
        run = Run(process_id, "service", command, worktree.path, Connection(), with_start=note_the_start)
        try:
            await start_process(bench, actor, workspace, None, run)
        finally:
            if process := bench.read.processes.find(id=process_id):
                bench.in_background(_Minder(bench, process, callers).see_to_the_end())
        if last := bench.read.processes.find(id=service.process_id):
            with suppress(Refusal):  # only the latest run can be read, so this one would just fill the disk
                await remove_record(bench, last)


def take_up_services(bench: Workbench) -> None:
    for service in bench.read.services.that_have_run():
        process = bench.read.processes.find(id=service.process_id)
        if process and (service.is_up or not process.ended):
            bench.in_background(_Minder(bench, process, None).see_to_the_end())


class _Minder:
    def __init__(self, bench: Workbench, process: Process, callers: Mapping[str, str] | None) -> None:
        self.bench, self.process, self.callers = bench, process, callers
        self.worktree = bench.read.worktrees.get(id=process.worktree_id)
        self.settings = bench.settings_in_background(self.worktree.project_id)
        self.why_not_ready = NOT_LISTENING

    async def see_to_the_end(self) -> None:
        steps = {"starting": self._await_readiness, "ready": self._await_end, "restarting": self._restart}
        while (service := self._service()) and (service.is_up or not self._latest().ended):
            try:
                await steps.get(service.state, self._end_it)(service)
            except Refusal as refusal:
                log.warning("Minding the Service %s: %s", service.name, refusal.message)
                await asyncio.sleep(self.settings[RETRY_DELAY])

    def _service(self) -> Service | None:
        """None once it has been removed, or has another run."""
        return self.bench.read.services.find(worktree_id=self.worktree.id, process_id=self.process.id)

    def _latest(self) -> Process:
        return self.bench.read.processes.find(id=self.process.id) or self.process

    async def _await_readiness(self, service: Service) -> None:
        limit = service.definition.timeout or self.settings[SERVICE_READY]
        is_ready = False
        if service.port_was_taken:  # whatever answers is not this Service
            await self._ends_within(min(limit, self.settings[SERVICE_CLASH]))
        elif not (service.protocol and service.port):
            is_ready = not await self._ends_within(self.settings[SERVICE_SETTLE])
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(limit):
                    is_ready = await self._probe(service, service.port)
        if is_ready:
            await self._note(service, state="ready")
        elif self._latest().ended:
            await self._await_end(service)
        elif service.port_was_taken:
            await self._fail(service, failures.port_taken(service, self.worktree))
        else:
            await self._fail(service, failures.never_ready(service, limit, self.why_not_ready))

    async def _probe(self, service: Service, port: int) -> bool:
        place = self.bench.place_of(self.process)
        while not await self._ends_within(self.settings[SERVICE_PROBE]):
            if service.definition.ready and self.why_not_ready == NOT_LISTENING:
                if not await is_listening(place, port):
                    continue
                self.why_not_ready = f"{service.definition.ready} gives no answer"
            if not (why := await why_not_ready(place, port, service.definition)):
                return not self._latest().ended
            self.why_not_ready = why
        return False

    async def _ends_within(self, seconds: float | None) -> bool:
        await until(self.bench, lambda: self._latest().ended, seconds)
        return bool(self._latest().ended)

    async def _await_end(self, service: Service) -> None:
        await self._ends_within(None)
        process, was_ready = self._latest(), service.state == "ready"
        assert process.ended
        assert process.ended_at is not None
        if process.ended.how == "stopped" or (was_ready and process.ended.code == 0):
            await self._note(service, state="stopped")
        elif process.ended.how != "lost" and await self._lost_its_port(service):
            await self._fail(service, failures.port_taken(service, self.worktree))
        else:
            is_steady = process.ended_at - process.started_at >= self.settings[SERVICE_STEADY]
            restarts = 0 if is_steady else service.restarts
            has_crashed = (was_ready or restarts > 0) and process.ended.how != "lost"
            goes_on = (
                has_crashed and service.definition.restart and restarts < self.settings[SERVICE_RESTARTS]
            )
            failure = failures.ended(service, self.worktree, process.ended)
            await self._fail(
                service, failure, **({"state": "restarting", "restarts": restarts} if goes_on else {})
            )

    async def _lost_its_port(self, service: Service) -> bool:
        """Its processes have all ended, so whatever listens there is another's."""
        if not (service.protocol and service.port):
            return False
        return service.port_was_taken or await is_listening(self.bench.place_of(self.process), service.port)

    async def _fail(self, service: Service, failure: Failure, **changes: object) -> None:
        lacks_set_up = self.bench.read.setups.find(worktree_id=self.worktree.id, state="failed")
        if lacks_set_up and service.state == "starting" and not failure.port_taken:
            failure = failures.without_set_up(failure, self.worktree)
        with suppress(Refusal):  # its record may be gone, and the failure must still show
            failure = replace(failure, last_lines=await last_lines(self.bench, self._latest(), _LAST_LINES))
        await self._note(service, **{"state": "failed", "failure": failure, **changes})

    async def _end_it(self, service: Service) -> None:
        await self.bench.holder(self.process).stop()
        await self._ends_within(None)

    async def _restart(self, service: Service) -> None:
        bench = self.bench
        await until(bench, lambda: self._service() != service, self.settings[RETRY_DELAY])
        callers = await environment_for_errands(bench, self.worktree.top_id, self.callers)
        async with lock_of(bench, service.worktree_id, service.name):
            if self._service() != service:
                return
            owner = bench.read.users.get(id=self.process.owner_id)
            kept = {"restarts": service.restarts + 1, "failure": service.failure}
            try:
                await run_service(bench, owner, self.worktree, service.name, callers, **kept)
            except Refusal as refusal:
                await self._fail(service, Failure(refusal.message, refusal.hint))

    async def _note(self, service: Service, **changes: object) -> None:
        """Unless someone has stopped it or started it again meanwhile."""
        async with self.bench.store.write() as db:
            now = db.services.find(worktree_id=service.worktree_id, process_id=self.process.id)
            if now and now.state == service.state:
                change(self.bench, db, "roost", now, **changes)
