"""Which sessions a listing shows."""

from typing import Literal, TypeAlias

from roost.model.records import Session, User
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import project_ids

Which: TypeAlias = Literal["current", "lost", "all"]

_LATELY_ENDED = 30


def list_sessions(bench: Workbench, actor: User, which: Which, project: str | None) -> list[Session]:
    """Newest first. `current` is what is live or lost, and the last few to end whose worktree is there."""
    ids, sessions = project_ids(bench, actor, project), bench.read.sessions
    if which == "all":
        return sessions.all(ids)
    found = sessions.lost(ids)
    if which == "current":
        found += [*sessions.live(ids), *sessions.lately_ended(ids, _LATELY_ENDED)]
    return sorted(found, key=lambda session: -session.number)
