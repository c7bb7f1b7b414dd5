"""Questions about projects, worktrees and sessions, and the set of all tables' questions."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Select, func, select

from roost.model.profiles import Profile
from roost.model.records import Checkpoint, Event, Operation, Project, Repository, Session
from roost.store import tables
from roost.store.account_tables import Credentials, Dotfiles, GitAuthors, MaskedValues
from roost.store.autopilot_tables import Attempts, Engagements
from roost.store.board_queries import Board
from roost.store.comparison_tables import Comparisons
from roost.store.conflict_queries import ConflictEvents
from roost.store.deed_queries import TELLS_OF_WORK, WorkEvents
from roost.store.device_tables import Devices, Invitations
from roost.store.digest_tables import LandingEvents, Visits
from roost.store.exchange_queries import Marks, Messages, Questions, Requests, Tokens, ToolResults
from roost.store.idea_tables import Favorites, QuickRequestLists
from roost.store.incarnation_tables import Incarnations
from roost.store.landing_tables import Landings, Trials
from roost.store.people_queries import Organizations, Users
from roost.store.phrase_tables import Phrases
from roost.store.preset_tables import Placings, PresetSources
from roost.store.preview_tables import Passes, Previews
from roost.store.proposal_tables import Annotations, Proposals
from roost.store.pull_request_tables import PullRequests
from roost.store.quota_tables import Quotas
from roost.store.review_queries import Comments, Looks, ViewedMarks
from roost.store.rows import Rows
from roost.store.service_tables import Services
from roost.store.session_queries import Processes, Sessions
from roost.store.setup_tables import Setups
from roost.store.slack_tables import SlackInvitations, SlackLinks, SlackMentions, SlackPosts, SlackThreads
from roost.store.tables import checkpoints, events, operations, projects, repositories
from roost.store.task_queries import Images, Reports, Tasks
from roost.store.team_tables import Admissions, AuditEntries, OrganizationSettings
from roost.store.transcript_queries import Passages
from roost.store.trust_tables import Sightings, TrustedCopies
from roost.store.usage_queries import Usages
from roost.store.variable_tables import FormerSecrets, Receipts, Variables
from roost.store.vault_tables import Vaults
from roost.store.worktree_queries import Checkouts, Worktrees
from roost.store.write_tables import Surveys, Watches, Writes


class Profiles(Rows[Profile]):
    table, record = tables.profiles, Profile

    def of(self, owner_id: str) -> list[Profile]:
        """The default first."""
        query = select(self.table).filter_by(owner_id=owner_id)
        return self._all(query.order_by(self.table.c.is_default.desc(), self.table.c.name))


class Projects(Rows[Project]):
    table, record = projects, Project

    def all(self) -> list[Project]:
        return self._all(select(projects).order_by(projects.c.name))


class Repositories(Rows[Repository]):
    table, record = repositories, Repository

    def of(self, project_id: str) -> list[Repository]:
        return self._all(
            select(repositories).filter_by(project_id=project_id).order_by(repositories.c.position)
        )


class Checkpoints(Rows[Checkpoint]):
    table, record = checkpoints, Checkpoint

    def of(self, worktree_id: str) -> list[Checkpoint]:
        """Newest first."""
        return self._all(self._of(worktree_id))

    def aside(self, worktree_id: str) -> list[Checkpoint]:
        """Newest first. No other question finds them."""
        query = select(checkpoints).filter_by(worktree_id=worktree_id).where(checkpoints.c.number < 0)
        return self._all(query.order_by(checkpoints.c.number))

    def latest(self, worktree_id: str) -> Checkpoint | None:
        return self._first(self._of(worktree_id))

    def latest_of_each(self, worktree_ids: Collection[str]) -> list[Checkpoint]:
        keys = select(checkpoints.c.worktree_id, func.max(checkpoints.c.number).label("number"))
        keys = keys.where(checkpoints.c.worktree_id.in_(worktree_ids), checkpoints.c.number > 0)
        last = keys.group_by("worktree_id").subquery()
        is_last = (last.c.worktree_id == checkpoints.c.worktree_id) & (last.c.number == checkpoints.c.number)
        return self._all(select(checkpoints).join(last, is_last))

    def latest_with(self, worktree_id: str, tree: str) -> Checkpoint | None:
        return self._first(self._of(worktree_id).where(func.instr(checkpoints.c.snapshots, tree) > 0))

    def latest_before(self, worktree_id: str, moment: float) -> Checkpoint | None:
        return self._first(self._of(worktree_id).where(checkpoints.c.created_at <= moment))

    def first_of(self, session: Session, member_id: str | None = None) -> Checkpoint | None:
        query = select(checkpoints).filter_by(
            worktree_id=member_id or session.worktree_id, session_id=session.id, reason="launch"
        )
        return self._first(query.order_by(checkpoints.c.number))

    def _of(self, worktree_id: str) -> Select[Any]:
        query = select(checkpoints).filter_by(worktree_id=worktree_id).where(checkpoints.c.number > 0)
        return query.order_by(checkpoints.c.number.desc())


class Operations(Rows[Operation]):
    table, record = operations, Operation

    def in_state(self, *states: str) -> list[Operation]:
        """Newest first."""
        query = select(operations).where(operations.c.state.in_(states))
        return self._all(query.order_by(operations.c.number.desc()))

    def latest(self, **equal: str) -> Operation | None:
        return self._first(select(operations).filter_by(**equal).order_by(operations.c.number.desc()))


class Events(Rows[Event]):
    table, record = events, Event

    def after(self, number: int, *, limit: int, session_id: str | None = None) -> list[Event]:
        query = select(events).where(events.c.number > number)
        if session_id:
            query = query.filter_by(session_id=session_id)
        return self._all(query.order_by(events.c.number).limit(limit))

    def of_task(self, key: str, session_ids: Collection[str], *, limit: int) -> list[Event]:
        its_own = events.c.type.startswith("task.") & (func.json_extract(events.c.data, "$.task") == key)
        query = select(events).where(its_own | events.c.session_id.in_(session_ids))
        return self._all(query.order_by(events.c.number.desc()).limit(limit))[::-1]

    def last_number(self) -> int:
        return self._connection.execute(select(func.max(events.c.number))).scalar() or 0

    def forget(self, session_id: str) -> None:
        """Those that the trophies count stay, without anyone's words."""
        self._connection.execute(events.delete().filter_by(session_id=session_id).where(~TELLS_OF_WORK))
        wordless = func.json_remove(events.c.data, "$.text", "$.problem")
        self._connection.execute(events.update().filter_by(session_id=session_id).values(data=wordless))


class Queries:
    def __init__(self, connection: Connection) -> None:
        self.organizations = Organizations(connection)
        self.organization_settings = OrganizationSettings(connection)
        self.admissions = Admissions(connection)
        self.audit_entries = AuditEntries(connection)
        self.users = Users(connection)
        self.projects = Projects(connection)
        self.repositories = Repositories(connection)
        self.worktrees = Worktrees(connection)
        self.checkouts = Checkouts(connection)
        self.sessions = Sessions(connection)
        self.board = Board(connection)
        self.processes = Processes(connection)
        self.services = Services(connection)
        self.checkpoints = Checkpoints(connection)
        self.incarnations = Incarnations(connection)
        self.operations = Operations(connection)
        self.setups = Setups(connection)
        self.trials = Trials(connection)
        self.landings = Landings(connection)
        self.events = Events(connection)
        self.conflict_events = ConflictEvents(connection)
        self.work_events = WorkEvents(connection)
        self.landing_events = LandingEvents(connection)
        self.visits = Visits(connection)
        self.tasks = Tasks(connection)
        self.engagements = Engagements(connection)
        self.attempts = Attempts(connection)
        self.comparisons = Comparisons(connection)
        self.proposals = Proposals(connection)
        self.annotations = Annotations(connection)
        self.reports = Reports(connection)
        self.images = Images(connection)
        self.messages = Messages(connection)
        self.questions = Questions(connection)
        self.requests = Requests(connection)
        self.marks = Marks(connection)
        self.comments = Comments(connection)
        self.viewed_marks = ViewedMarks(connection)
        self.looks = Looks(connection)
        self.tool_results = ToolResults(connection)
        self.pull_requests = PullRequests(connection)
        self.tokens = Tokens(connection)
        self.preset_sources = PresetSources(connection)
        self.preset_placings = Placings(connection)
        self.previews = Previews(connection)
        self.passes = Passes(connection)
        self.variables = Variables(connection)
        self.former_secrets = FormerSecrets(connection)
        self.receipts = Receipts(connection)
        self.vaults = Vaults(connection)
        self.credentials = Credentials(connection)
        self.masked_values = MaskedValues(connection)
        self.git_authors = GitAuthors(connection)
        self.dotfiles = Dotfiles(connection)
        self.surveys = Surveys(connection)
        self.watches = Watches(connection)
        self.writes = Writes(connection)
        self.usage = Usages(connection)
        self.quotas = Quotas(connection)
        self.passages = Passages(connection)
        self.phrases = Phrases(connection)
        self.quick_requests = QuickRequestLists(connection)
        self.favorites = Favorites(connection)
        self.profiles = Profiles(connection)
        self.trusted_copies = TrustedCopies(connection)
        self.devices = Devices(connection)
        self.invitations = Invitations(connection)
        self.slack_links = SlackLinks(connection)
        self.slack_invitations = SlackInvitations(connection)
        self.slack_threads = SlackThreads(connection)
        self.slack_mentions = SlackMentions(connection)
        self.slack_posts = SlackPosts(connection)
        self.sightings = Sightings(connection)
