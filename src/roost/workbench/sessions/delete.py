"""Deleting a session's record. Its worktree, and the harness's own conversation, stay."""

from roost.model.errors import Refusal
from roost.model.happenings import Closed
from roost.model.records import Operation, Session, User
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.happenings import happen
from roost.workbench.references import find_session


async def delete_session(bench: Workbench, actor: User, session: Session) -> Operation:
    """It is only hidden until it can no longer be undone."""
    project = authorize_steering(bench, actor, session)
    async with bench.lock(session.worktree_id), bench.store.write() as db:
        session = find_session(bench, actor, session.id)
        if session.live:
            raise Refusal(f"The session {session.id} is live.", hint=f"Run `roost stop {session.id}` first.")
        if db.trials.find(session_id=session.id, is_settled=False):
            raise Refusal(
                f"The checks of what {session.id} handed back are still running.",
                hint="Try again once they are over.",
            )
        if session.task_id and session.holds_its_task:  # or its task could never be started again
            happen(db, bench.now(), actor, session.id, Closed())
        db.sessions.change(session, deleted=True)
        announce(db, bench.now(), actor, "session.deleted", session)
        bench.environments.pop(session.id, None)
        return db.operations.add(
            Operation(
                number=UNNUMBERED,
                owner_id=actor.id,
                project_id=project.id,
                worktree_id=session.worktree_id,
                kind="delete_session",
                summary=f"delete the session {session.id}",
                state="done",
                created_at=bench.now(),
                session_id=session.id,
            )
        )


async def undo_deletion(bench: Workbench, operation: Operation) -> None:
    async with bench.store.write() as db:
        session = db.sessions.change(db.sessions.get(id=operation.session_id), deleted=False)
        db.operations.change(operation, state="undone")
        announce(db, bench.now(), db.users.get(id=operation.owner_id), "session.returned", session)
