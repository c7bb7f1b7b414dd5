"""Records as the API shows them: the one object that a route asks."""

from roost.model import records
from roost.model.times import moment
from roost.server.views.sessions import SessionViews
from roost.server.views.worktrees import WorktreeViews
from roost.wire import server, worktrees


class Views(SessionViews, WorktreeViews):
    def operation(self, operation: records.Operation) -> worktrees.Operation:
        return {
            "number": operation.number,
            "kind": operation.kind,
            "summary": operation.summary,
            "project": self._project(operation.project_id).name,
            "created_at": moment(operation.created_at),
        }

    def event(self, event: records.Event) -> server.Event:
        return {
            "number": event.number,
            "at": moment(event.at),
            "type": event.type,
            "actor": event.actor,
            "actor_name": self.person(event.actor)["name"],
            "project_id": event.project_id,
            "worktree_id": event.worktree_id,
            "session_id": event.session_id,
            "data": dict(event.data),
        }
