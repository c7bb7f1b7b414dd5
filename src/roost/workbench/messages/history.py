"""What a user has said before, to say it again."""

from dataclasses import dataclass

from roost.model.access import steers
from roost.model.records import Session, User
from roost.model.text import as_unicode
from roost.model.transcript import searchable_text
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.tasks.briefing import is_a_briefing

_LOOKED_AT = 200  # of this session's messages, and as many of all sessions'


@dataclass(frozen=True)
class Said:
    session: Session
    text: str
    at: float


def recent_messages(bench: Workbench, actor: User, session: Session, text: str, limit: int) -> list[Said]:
    """Each text once, the latest first, and this session's before the others'."""
    projects, passages = visible_projects(bench, actor), bench.read.passages
    wanted = as_unicode(text).strip()
    found = [
        *passages.from_users(wanted, projects, session.id, _LOOKED_AT),
        *passages.from_users(wanted, projects, None, _LOOKED_AT),
    ]
    sessions = {each.id: each for each in bench.read.sessions.with_ids({p.session_id for p in found})}
    said: dict[str, Said] = {}
    for passage in found:
        is_theirs = steers(actor, sessions[passage.session_id])
        if is_theirs and (words := searchable_text(passage.part).strip()) and not is_a_briefing(words):
            said.setdefault(words, Said(sessions[passage.session_id], words, passage.at))
    return list(said.values())[:limit]
