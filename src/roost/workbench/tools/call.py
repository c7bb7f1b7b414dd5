"""One call of a tool: who makes it, what they may reach, and the one transaction of its effect."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from roost.model.access import steers
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.exchanges import ToolResult
from roost.model.masking import Mask
from roost.model.records import Project, Session, User
from roost.model.tasks import Task
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.tasks.find import task_keyed
from roost.workbench.tools.arguments import OfASession

Result: TypeAlias = dict[str, Any]


def id_of_call(process_id: str, entry: int) -> str:
    """Of one that came through a journal."""
    return f"{process_id}:{entry}"


@dataclass(frozen=True)
class Caller:
    user: User
    project: Project
    launched: str | None = None  # the id of its session, if it spoke through that session's holder
    within: str | None = None  # the id of the session in whose shell it runs
    folder: str | None = None  # where one that roost didn't launch works
    client: str = ""


@dataclass(frozen=True)
class Call:
    bench: Workbench
    caller: Caller
    id: str

    @property
    def mask(self) -> Mask:
        masks, caller = self.bench.masks, self.caller
        session = self.bench.read.sessions.find(id=caller.launched or caller.within)
        return masks.of_worktree(session.worktree_id) if session else masks.of(caller.project.id)

    async def commit(self, effect: Callable[[Queries], Result]) -> Result:
        async with self.bench.store.write() as db:
            if made := db.tool_results.find(call=self.id):
                result: Result = json.loads(made.text)
            else:
                result = effect(db)
                db.tool_results.add(ToolResult(self.id, json.dumps(result), self.bench.now()))
            return result

    def reviewer(self) -> Session | None:
        """The caller's session, if it was started to review."""
        session = self.bench.read.sessions.find(id=self.caller.launched or self.caller.within)
        return session if session and session.course.reviews else None

    def task(self, key: str | None) -> Task:
        """By default, the caller's own."""
        read = self.bench.read
        if key:
            return task_keyed(read, key, [self.caller.project.id])
        if (own := read.sessions.find(id=self.caller.launched)) and own.task_id:
            return read.tasks.get(id=own.task_id)
        raise Invalid(
            "No task is named, and this session has none.", hint="Give `task`; list_tasks lists them."
        )

    def subject(self, given: OfASession) -> tuple[Session | None, Task | None]:
        """The session and task that a call is about. No session: the caller is outside, and has none yet."""
        read = self.bench.read
        task = self.task(given.task) if given.task else None
        session = self._session(given.session)
        if not session and task:
            outside = (
                each
                for each in read.sessions.of_task(task.id)
                if each.outside and steers(self.caller.user, each)
            )
            session = next((each for each in outside if not each.cloud), None)  # a cloud can't be calling
        if session and session.task_id:
            own = read.tasks.get(id=session.task_id)
            if task and task.id != own.id:
                raise Refusal(
                    f"This session is for {own.key}, not {task.key}.", "A task needs a session of its own."
                )
            task = own
        return session, task

    def session(self, given: OfASession) -> Session:
        session, task = self.subject(given)
        if not session or (task and not session.task_id):
            raise Invalid(
                "That names no session that has begun.", hint="Call start_task first, and pass its `session`."
            )
        return session

    def _session(self, named: str | None) -> Session | None:
        caller = self.caller
        key = (named or "").strip().lower() or caller.launched
        if not key:
            return None
        session = self.bench.read.sessions.find(id=key, project_id=caller.project.id, deleted=False)
        if caller.launched and key != caller.launched:
            raise Refusal(
                f"You are the session {caller.launched}, and speak for no other.", "Leave out `session`."
            )
        if not session or (caller.within and not session.outside and key != caller.within):
            raise NotFound(
                f"There is no session {named} for you to speak for.", "Pass the id that start_task gave."
            )
        authorize_steering(self.bench, caller.user, session)
        return session
