"""The client's methods for tasks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.model.tasks import TaskStatus
    from roost.wire.launches import LaunchRequest, Started
    from roost.wire.server import Event
    from roost.wire.sessions import Session
    from roost.wire.tasks import (
        Imported,
        NewTask,
        Reviewed,
        SessionReviewed,
        SessionSendBackRequest,
        Task,
        TaskDetail,
        TaskEdit,
    )


class Tasks(Calls):
    def tasks(self, *, project: str | None = None, status: TaskStatus | None = None) -> list[Task]:
        return cast("list[Task]", self._json("GET", "/tasks", project=project, status=status))

    def task(self, key: str) -> TaskDetail:
        return cast("TaskDetail", self._json("GET", _path(key)))

    def task_events(self, key: str) -> list[Event]:
        return cast("list[Event]", self._json("GET", f"{_path(key)}/events"))

    def add_task(self, **task: Unpack[NewTask]) -> Task:
        return cast("Task", self._json("POST", "/tasks", task))

    def edit_task(self, key: str, **edit: Unpack[TaskEdit]) -> Task:
        return cast("Task", self._json("PATCH", _path(key), edit))

    def import_tasks(
        self,
        content: bytes,
        name: str,
        *,
        project: str | None = None,
        from_folder: str | None = None,
        dates: Literal["dmy", "mdy"] | None = None,
        dry_run: bool = False,
    ) -> Imported:
        import base64

        file = {"content": base64.b64encode(content).decode(), "name": name}
        how = {"project": project, "from_folder": from_folder, "dates": dates, "dry_run": dry_run}
        return cast("Imported", self._json("POST", "/tasks/import", file | how))

    def start_task(self, key: str, **request: Unpack[LaunchRequest]) -> Started:
        return cast("Started", self._line.launch(f"{_path(key)}/sessions", request))

    def attach_task(self, key: str, session: str) -> Session:
        return cast("Session", self._json("POST", f"{_path(key)}/attach", {"session": session}))

    def mark_done(self, key: str) -> Reviewed:
        return cast("Reviewed", self._json("POST", f"{_path(key)}/done"))

    def send_back(
        self, key: str, kind: Literal["changes", "answer"], text: str, *, fresh: bool = False
    ) -> Reviewed:
        request = with_environment({"kind": kind, "text": text, "fresh": fresh})
        return cast("Reviewed", self._json("POST", f"{_path(key)}/send-back", request))

    def mark_session_done(self, session: str) -> SessionReviewed:
        return cast("SessionReviewed", self._json("POST", f"/sessions/{quoted(session)}/done"))

    def send_session_back(self, session: str, **request: Unpack[SessionSendBackRequest]) -> SessionReviewed:
        sent = self._json("POST", f"/sessions/{quoted(session)}/send-back", with_environment(request))
        return cast("SessionReviewed", sent)

    def finish(self, session: str) -> Session:
        return cast("Session", self._json("POST", f"/sessions/{quoted(session)}/finish"))

    def close(self, session: str) -> Session:
        return cast("Session", self._json("POST", f"/sessions/{quoted(session)}/close"))


def _path(key: str) -> str:
    return f"/tasks/{quoted(key or ' ')}"
