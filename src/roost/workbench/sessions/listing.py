"""Which sessions a listing shows."""

from typing import Literal, TypeAlias

from roost.model.access import steers
from roost.model.records import Session, User
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import project_ids

Which: TypeAlias = Literal["current", "lost", "outside", "all"]

_LATELY_ENDED = 30


async def once_started(bench: Workbench, session: Session) -> Session:
    """A process is on record just before its holder starts, and can't be reached until then."""
    process = bench.read.processes.find(id=session.process_id)
    if session.live and not (process and process.pid):
        async with bench.lock(session.worktree_id):
            return bench.read.sessions.find(id=session.id) or session
    return session


def list_sessions(bench: Workbench, actor: User, which: Which, project: str | None) -> list[Session]:
    """Newest first. `current` is what is live, lost or under way, and the last few to end."""
    ids, sessions = project_ids(bench, actor, project), bench.read.sessions
    if which == "all":
        return sessions.all(ids)
    if which == "outside":
        return [each for each in sessions.all(ids) if each.outside and not (each.cloud or each.course.in_app)]
    found = sessions.lost(ids)
    if which == "lost":  # they are listed to be resumed
        found = [each for each in found if steers(actor, each)]
    if which == "current":
        found += [*sessions.live(ids), *sessions.under_way(ids), *sessions.lately_ended(ids, _LATELY_ENDED)]
    return sorted({session.id: session for session in found}.values(), key=lambda session: -session.number)
