"""The questions about every table, on the connection that `connect` gives."""

from collections.abc import Callable

from sqlalchemy import Connection

from roost.store.tables.accounts import Credentials, Dotfiles, GitAuthors, MaskedValues
from roost.store.tables.autopilot import Attempts, Engagements
from roost.store.tables.board import Board
from roost.store.tables.checkpoints import Checkpoints
from roost.store.tables.comparisons import Comparisons
from roost.store.tables.conflicts import ConflictEvents
from roost.store.tables.deeds import WorkEvents
from roost.store.tables.devices import Devices, Invitations
from roost.store.tables.digest import LandingEvents, Visits
from roost.store.tables.events import Events
from roost.store.tables.exchanges import Marks, Messages, Questions, Requests, Tokens, ToolResults
from roost.store.tables.holdings import Holdings
from roost.store.tables.ideas import Favorites, QuickRequestLists
from roost.store.tables.incarnations import Incarnations
from roost.store.tables.landings import Landings, Trials
from roost.store.tables.operations import Operations
from roost.store.tables.people import Organizations, Users
from roost.store.tables.phrases import Phrases
from roost.store.tables.presets import Placings, PresetSources
from roost.store.tables.previews import Passes, Previews
from roost.store.tables.processes import Processes
from roost.store.tables.profiles import Profiles
from roost.store.tables.projects import Projects, Repositories
from roost.store.tables.proposals import Annotations, Proposals
from roost.store.tables.pull_requests import PullRequests
from roost.store.tables.quotas import Quotas
from roost.store.tables.review import Comments, Looks, ViewedMarks
from roost.store.tables.services import Services
from roost.store.tables.sessions import Sessions
from roost.store.tables.setups import Setups
from roost.store.tables.slack import SlackInvitations, SlackLinks, SlackMentions, SlackPosts, SlackThreads
from roost.store.tables.tasks import Images, Reports, Tasks
from roost.store.tables.team import Admissions, AuditEntries, OrganizationSettings
from roost.store.tables.transcripts import Passages
from roost.store.tables.trust import Sightings, TrustedCopies
from roost.store.tables.usage import Usages
from roost.store.tables.variables import FormerSecrets, Receipts, Variables
from roost.store.tables.vaults import Vaults
from roost.store.tables.worktrees import Checkouts, Worktrees
from roost.store.tables.writes import Surveys, Watches, Writes


class Queries:
    def __init__(self, connect: Callable[[], Connection]) -> None:
        self.organizations = Organizations(connect)
        self.organization_settings = OrganizationSettings(connect)
        self.admissions = Admissions(connect)
        self.audit_entries = AuditEntries(connect)
        self.users = Users(connect)
        self.projects = Projects(connect)
        self.repositories = Repositories(connect)
        self.worktrees = Worktrees(connect)
        self.checkouts = Checkouts(connect)
        self.sessions = Sessions(connect)
        self.board = Board(connect)
        self.processes = Processes(connect)
        self.services = Services(connect)
        self.checkpoints = Checkpoints(connect)
        self.holdings = Holdings(connect)
        self.incarnations = Incarnations(connect)
        self.operations = Operations(connect)
        self.setups = Setups(connect)
        self.trials = Trials(connect)
        self.landings = Landings(connect)
        self.events = Events(connect)
        self.conflict_events = ConflictEvents(connect)
        self.work_events = WorkEvents(connect)
        self.landing_events = LandingEvents(connect)
        self.visits = Visits(connect)
        self.tasks = Tasks(connect)
        self.engagements = Engagements(connect)
        self.attempts = Attempts(connect)
        self.comparisons = Comparisons(connect)
        self.proposals = Proposals(connect)
        self.annotations = Annotations(connect)
        self.reports = Reports(connect)
        self.images = Images(connect)
        self.messages = Messages(connect)
        self.questions = Questions(connect)
        self.requests = Requests(connect)
        self.marks = Marks(connect)
        self.comments = Comments(connect)
        self.viewed_marks = ViewedMarks(connect)
        self.looks = Looks(connect)
        self.tool_results = ToolResults(connect)
        self.pull_requests = PullRequests(connect)
        self.tokens = Tokens(connect)
        self.preset_sources = PresetSources(connect)
        self.preset_placings = Placings(connect)
        self.previews = Previews(connect)
        self.passes = Passes(connect)
        self.variables = Variables(connect)
        self.former_secrets = FormerSecrets(connect)
        self.receipts = Receipts(connect)
        self.vaults = Vaults(connect)
        self.credentials = Credentials(connect)
        self.masked_values = MaskedValues(connect)
        self.git_authors = GitAuthors(connect)
        self.dotfiles = Dotfiles(connect)
        self.surveys = Surveys(connect)
        self.watches = Watches(connect)
        self.writes = Writes(connect)
        self.usage = Usages(connect)
        self.quotas = Quotas(connect)
        self.passages = Passages(connect)
        self.phrases = Phrases(connect)
        self.quick_requests = QuickRequestLists(connect)
        self.favorites = Favorites(connect)
        self.profiles = Profiles(connect)
        self.trusted_copies = TrustedCopies(connect)
        self.devices = Devices(connect)
        self.invitations = Invitations(connect)
        self.slack_links = SlackLinks(connect)
        self.slack_invitations = SlackInvitations(connect)
        self.slack_threads = SlackThreads(connect)
        self.slack_mentions = SlackMentions(connect)
        self.slack_posts = SlackPosts(connect)
        self.sightings = Sightings(connect)
