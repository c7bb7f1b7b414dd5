"""The questions about every table, on one connection."""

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
        self.holdings = Holdings(connection)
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
