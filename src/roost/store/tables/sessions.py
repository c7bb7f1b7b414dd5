"""Sessions."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    Select,
    Table,
    Text,
    bindparam,
    func,
    literal_column,
    or_,
    select,
    text,
)

from roost.model.activity import Status
from roost.model.course import Course
from roost.model.options import Options
from roost.model.proposals import Progress
from roost.model.records import KeptEnvironment, Session
from roost.model.scope import Scope
from roost.store.columns import SharedJson, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.events import events
from roost.store.tables.exchanges import messages
from roost.store.tables.projects import projects
from roost.store.tables.worktrees import worktrees

# True of the few that anything is still to be done about. SQLite uses its index only for these very words.
UNSETTLED = text("""archived = 0 AND (
    coalesce(json_extract(status, '$.ended.how'), 'live') NOT IN ('exited', 'stopped')
    OR stage = 'finished' OR proposal IS NOT NULL OR (outside = 1 AND stage = 'open')
    OR json_extract(course, '$.queued') = 1 OR json_extract(course, '$.left_early') = 1
    OR json_extract(course, '$.halt') IS NOT NULL OR json_extract(course, '$.trouble') IS NOT NULL
)""")

sessions = Table(
    "sessions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    link("project_id", "projects"),
    link("worktree_id", "worktrees", index=True),
    owner(),
    required("title"),
    Column("harness", Text),
    required("options", SharedJson(Options)),
    required("subfolder"),
    required("environment", SharedJson(KeptEnvironment)),
    required("status", SharedJson(Status)),
    required("created_at", Float),
    required("updated_at", Float),
    Column("unheard_prompt", Text),
    Column("conversation", Text),
    Column("reported_model", Text),
    Column("reported_effort", Text),
    Column("process_id", Text),
    required("stage"),
    required("archived", Boolean),
    required("deleted", Boolean),
    Column("task_id", Text, index=True),
    required("outside", Boolean),
    required("course", SharedJson(Course)),
    required("chat", Boolean),
    Column("agent", Text),
    required("scope", SharedJson(Scope)),
    Column("proposal", SharedJson(Progress)),
    required("steerers", SharedJson(tuple[str, ...])),
    Index("sessions_by_change", "updated_at"),
    Index("sessions_unsettled", "project_id", sqlite_where=UNSETTLED),
    Index("sessions_at_hand", "updated_at", "worktree_id", sqlite_where=text("archived = 0")),
    Index("sessions_by_ending", text("json_extract(status, '$.ended.how')")),
    Index(
        "sessions_in_worktrees", "worktree_id", "deleted", text("json_extract(status, '$.ended.how')"), "id"
    ),
    sqlite_autoincrement=True,
)

# Spelled out, not bound, so that SQLite recognises the expression of its index.
_HOW_IT_ENDED = func.json_extract(sessions.c.status, literal_column("'$.ended.how'"))
_IS_QUEUED = func.coalesce(func.json_extract(sessions.c.course, "$.queued"), 0) == 1
_IS_LIVE = _HOW_IT_ENDED.is_(None) & ~sessions.c.outside & ~_IS_QUEUED
_ITS_IDS = select(sessions.c.id).filter_by(worktree_id=bindparam("id"), deleted=False)
# Only the rows of those that have not ended are read: the index has the rest.
_IDS_IN = _ITS_IDS.add_columns(sessions.c.id.in_(_ITS_IDS.where(_IS_LIVE).correlate(None))).order_by(
    text("+number DESC")
)


class Sessions(Rows[Session]):
    table, record = sessions, Session
    when_gone = "The session has just gone: its launch failed, or it was deleted."

    def all(self, project_ids: Collection[str]) -> list[Session]:
        return self._all(self._within(project_ids).order_by(sessions.c.number.desc()))

    def live(self, project_ids: Collection[str]) -> list[Session]:
        return self._all(self._within(project_ids).where(_IS_LIVE))

    def queued(self) -> list[Session]:
        """Oldest first."""
        query = self._at_hand(select(projects.c.id)).where(_HOW_IT_ENDED.is_(None), _IS_QUEUED)
        return self._all(query.order_by(sessions.c.number))

    def under_way(self, project_ids: Collection[str]) -> list[Session]:
        """Those outside roost that are not over, any that wait for review or a seat, and proposals."""
        is_open_outside = sessions.c.outside & (sessions.c.stage == "open")
        is_waited_for = (sessions.c.stage == "finished") | sessions.c.proposal.is_not(None) | _IS_QUEUED
        return self._all(self._at_hand(project_ids).where(UNSETTLED, is_open_outside | is_waited_for))

    def handed_back(self, project_ids: Collection[str]) -> list[Session]:
        """Those at hand whose work has not gone back to them."""
        has_handed_back = func.json_extract(sessions.c.course, "$.hand_backs") > 0
        return self._all(self._at_hand(project_ids).where(has_handed_back, sessions.c.stage != "open"))

    def changed_since(self, project_id: str, moment: float) -> list[Session]:
        """In their status or their stage."""
        return self._all(self._within([project_id]).where(sessions.c.updated_at >= moment))

    def worktrees_in_apps(self) -> set[str]:
        """The ids of those in which a desktop app may be at work."""
        query = self._within(select(projects.c.id)).with_only_columns(sessions.c.worktree_id)
        in_app = sessions.c.outside & (func.json_extract(sessions.c.course, "$.in_app") == 1)
        return set(
            self._connection.scalars(
                query.where(UNSETTLED, in_app, sessions.c.stage.in_(("open", "finished")))
            )
        )

    def in_need(self, project_ids: Collection[str]) -> list[Session]:
        """All that may need the user, and some that don't."""
        may_need = or_(
            _HOW_IT_ENDED.is_(None),
            _HOW_IT_ENDED.in_(("lost", "killed", "idle")),
            sessions.c.stage == "finished",
            sessions.c.proposal.is_not(None),
            func.json_extract(sessions.c.course, "$.left_early") == 1,
            func.json_extract(sessions.c.course, "$.halt").is_not(None),
            func.json_extract(sessions.c.course, "$.trouble").is_not(None),
        )
        return self._all(self._at_hand(project_ids).where(UNSETTLED, may_need))

    def to_mind(self, project_ids: Collection[str]) -> list[Session]:
        """All that roost may have to see through, and some that it needn't. The oldest first."""
        query = self._at_hand(project_ids).where(
            UNSETTLED,
            sessions.c.stage.in_(("open", "finished")),
            _HOW_IT_ENDED.is_(None) | _HOW_IT_ENDED.in_(("idle", "failed", "lost")),
        )
        return self._all(query.order_by(sessions.c.number))

    def expected_to_pick_up(self) -> list[Session]:
        is_expected = func.json_extract(sessions.c.course, "$.pickup_due").is_not(None)
        return self._all(select(sessions).where(_HOW_IT_ENDED.is_(None), is_expected))

    def in_a_cloud(self, **equal: Any) -> list[Session]:
        """Those whose work is still watched for."""
        query = self._at_hand(select(projects.c.id)).filter_by(**equal)
        return self._all(
            query.where(
                UNSETTLED,
                sessions.c.outside,
                sessions.c.stage.in_(("open", "finished")),
                func.json_extract(sessions.c.course, "$.cloud").is_not(None),
                func.json_extract(sessions.c.course, "$.is_superseded") == 0,
            )
        )

    def entered_in(self, worktree_ids: Collection[str]) -> list[Session]:
        """Those that were launched there for a comparison."""
        has_entry = func.json_extract(sessions.c.course, "$.entry").is_not(None)
        return self._all(select(sessions).where(sessions.c.worktree_id.in_(worktree_ids), has_entry))

    def are_passed_over(self, worktree_id: str) -> bool:
        """It was a contender's that was not picked, and nobody has gone on there."""
        found = self.of(worktree_id)
        return any(each.is_passed_over for each in found) and all(each.archived for each in found)

    def with_shared_control(self) -> list[Session]:
        return self._all(select(sessions).where(func.json_array_length(sessions.c.steerers) > 0))

    def live_chats(self) -> list[Session]:
        return self._all(select(sessions).where(_HOW_IT_ENDED.is_(None), sessions.c.chat))

    def ended_with_messages(self) -> list[Session]:
        queued = select(messages.c.session_id).filter_by(state="queued")
        return self._all(select(sessions).where(sessions.c.id.in_(queued), _HOW_IT_ENDED.is_not(None)))

    def conversations(self, since: float) -> set[str]:
        """Those of all sessions, and the earlier ones too of those that have been active since then."""
        is_ours = ~(sessions.c.deleted & sessions.c.outside)
        recent = select(sessions.c.id).where(is_ours, sessions.c.updated_at >= since)
        earlier = select(func.json_extract(events.c.data, "$.conversation")).where(
            events.c.session_id.in_(recent),
            events.c.type.in_(("session.created", "session.conversation", "session.handed_over")),
        )
        query = select(sessions.c.conversation).where(is_ours).union(earlier)
        return set(filter(None, self._connection.execute(query).scalars()))

    def with_conversation(self, project_ids: Collection[str], prefix: str) -> list[Session]:
        fits = sessions.c.conversation.startswith(prefix, autoescape=True)
        return self._all(self._within(project_ids).where(fits))

    def of_task(self, task_id: str) -> list[Session]:
        """Newest first."""
        query = select(sessions).filter_by(task_id=task_id, deleted=False)
        return self._all(query.order_by(sessions.c.number.desc()))

    def lost(self, project_ids: Collection[str]) -> list[Session]:
        return self._all(
            self._at_hand(project_ids).where(_HOW_IT_ENDED == "lost").order_by(sessions.c.number)
        )

    def lately_ended(self, project_ids: Collection[str], limit: int) -> list[Session]:
        ready = select(worktrees.c.id).filter_by(state="ready")
        # The + keeps SQLite to the index that has them in order, and spares it the rows of all the others.
        is_at_hand = literal_column("+sessions.worktree_id").in_(ready) & ~sessions.c.archived
        query = self._within(project_ids).where(is_at_hand, _HOW_IT_ENDED != "lost")
        return self._all(query.order_by(sessions.c.updated_at.desc()).limit(limit))

    def with_prefix(self, project_ids: Collection[str], prefix: str) -> list[Session]:
        query = self._within(project_ids).where(sessions.c.id.between(prefix, prefix + "~"))
        return self._all(query.order_by(sessions.c.number.desc()))

    def of(self, worktree_id: str) -> list[Session]:
        """Newest first. Those of a member are its parent's."""
        parent_id = select(worktrees.c.parent_id).filter_by(id=worktree_id).scalar_subquery()
        query = select(sessions).filter_by(worktree_id=func.coalesce(parent_id, worktree_id), deleted=False)
        return self._all(query.order_by(sessions.c.number.desc()))

    def ids_in(self, worktree_id: str) -> list[tuple[str, bool]]:
        """Newest first, each with whether it is live. It reads none of them whole."""
        rows = self._connection.execute(_IDS_IN, {"id": worktree_id}).all()
        return [(key, bool(is_live)) for key, is_live in rows]

    def _within(self, project_ids: Collection[str] | Select[Any]) -> Select[Any]:
        return select(sessions).where(sessions.c.project_id.in_(project_ids), ~sessions.c.deleted)

    def _at_hand(self, project_ids: Collection[str] | Select[Any]) -> Select[Any]:
        has_worktree = select(worktrees).where(
            worktrees.c.id == sessions.c.worktree_id, worktrees.c.state == "ready"
        )
        return self._within(project_ids).where(~sessions.c.archived, has_worktree.exists())
