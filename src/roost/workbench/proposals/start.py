"""Starting a proposal from an idea."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from roost.model import openspec
from roost.model.errors import Invalid, Refusal
from roost.model.ideas import MOST_QUICK_REQUESTS
from roost.model.options import Options
from roost.model.proposals import AGENT_STAGES, Attempt, Progress, Proposal, ProposalStage
from roost.model.records import Session, User
from roost.model.scope import Scope, scope_text
from roost.model.text import one_line
from roost.model.transcript import PictureFile
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.harnesses.installed import usual_agent
from roost.workbench.processes.start import Connection
from roost.workbench.profiles import agent_named
from roost.workbench.proposals import wording
from roost.workbench.proposals.standing import Standing, standing_of
from roost.workbench.proposals.texts import tidy_text
from roost.workbench.repos.children import parts_of
from roost.workbench.scope.grants import grants_of
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.worktrees.find import has_name
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.wish import Wish

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Idea:
    """All that the first message is made of."""

    name: str
    request: str
    project: str | None = None
    folder: str | None = None  # where the user stands
    quick_requests: tuple[str, ...] = ()
    scope: Scope = field(default_factory=Scope)


@dataclass(frozen=True)
class Setup:
    """Who is to work on an idea, and where."""

    agent: str | None = None  # a harness or an Agent
    agents: Mapping[ProposalStage, str] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    images: tuple[PictureFile, ...] = ()
    wish: Wish = field(default_factory=Wish)
    environment: Mapping[str, str] | None = None


async def preview(bench: Workbench, actor: User, idea: Idea) -> tuple[str, str]:
    """The first message, and the plan's folder. The idea may be unfinished."""
    idea, surroundings = _tidied(idea), ""
    if idea.project or idea.folder:
        origin = await find_origin(bench, actor, idea.project, idea.folder, [])
        surroundings = await _surroundings(bench, actor, origin, idea.scope)
    return _first_message(idea, surroundings), openspec.folder_of(openspec.change_name(idea.name))


async def start_proposal(
    bench: Workbench, actor: User, idea: Idea, setup: Setup
) -> tuple[Standing, list[str]]:
    """Returns it with any notices."""
    idea, notices = _tidied(idea), list[str]()
    if not idea.name or not idea.request:
        raise Invalid("An idea needs a name and a request.", hint="Name it, and say what should change.")
    origin = await find_origin(bench, actor, idea.project, idea.folder, notices)
    wish = _wish_for(bench, origin, idea, setup.wish)
    own = known_agent(bench, actor, setup.agent or await _usual_agent(bench, actor, setup))
    agents = {stage: known_agent(bench, actor, setup.agents.get(stage, own)) for stage in AGENT_STAGES}
    surroundings = await _surroundings(bench, actor, origin, idea.scope)
    prompt, change = _first_message(idea, surroundings), openspec.change_name(idea.name)

    def with_session(db: Queries, session: Session) -> None:
        if any(other.change == change for other in db.proposals.under_way([session.worktree_id])):
            raise Refusal(f"That worktree has a proposal named {change}.", hint="Choose another name.")
        pictures = tuple(file.picture for file in setup.images)
        about = (idea.name, change, idea.request, pictures, idea.quick_requests, surroundings)
        db.proposals.add(
            Proposal(session.id, session.worktree_id, *about, agents, own, setup.options, Attempt(prompt))
        )
        announce(db, bench.now(), actor, "proposal.stage", session, stage="optimizing", problem=None)

    options = (
        setup.options if agents["optimizing"] == own else replace(setup.options, model=None, arguments=())
    )
    request = Request(
        harness=agents["optimizing"],
        prompt=prompt,
        options=options,
        project=idea.project,
        folder=idea.folder,
        wish=wish,
        environment=setup.environment,
        connection=Connection(terminal=False),
        foreground=False,
        why="It was started as a proposal",
        chat=True,
        readonly=True,
        images=setup.images,
        title=idea.name,
        scope=idea.scope,
        proposal=Progress("optimizing", bench.now()),
        with_session=with_session,
    )
    # The plan's paths are from the top of the worktree, wherever the user stands.
    started = await launch(bench, actor, request, replace(origin, subfolder=""))
    return standing_of(bench.read, started.session.id), notices + started.notices


def known_agent(bench: Workbench, actor: User, name: str) -> str:
    """The name that a session would show for it."""
    harness, profile = agent_named(bench, actor, name)
    return profile.name if profile else harness


def _first_message(idea: Idea, surroundings: str) -> str:
    return wording.to_optimize(idea.name, idea.request, idea.quick_requests, surroundings)


async def _surroundings(bench: Workbench, actor: User, origin: Origin, scope: Scope) -> str:
    grants = await grants_of(bench, actor, origin.project, scope)
    return scope_text(grants, await parts_of(bench, actor, origin, scope))


def _tidied(idea: Idea) -> Idea:
    name, request = " ".join(one_line(idea.name).split()), tidy_text(idea.request, "request")
    if len(name) > _LONGEST_NAME:
        raise Invalid(f"The name is over {_LONGEST_NAME} characters.", hint="Put the rest in the request.")
    if len(idea.quick_requests) > MOST_QUICK_REQUESTS:
        raise Invalid(f"There are over {MOST_QUICK_REQUESTS} quick requests.", hint="Choose fewer.")
    quick_requests = filter(None, (tidy_text(each, "quick request") for each in idea.quick_requests))
    return replace(idea, name=name, request=request, quick_requests=tuple(dict.fromkeys(quick_requests)))


def _wish_for(bench: Workbench, origin: Origin, idea: Idea, wish: Wish) -> Wish:
    if not origin.repository:
        raise Refusal(
            f"{origin.project.path} is a plain folder, and a proposal needs checkpoints.",
            hint="Run `git init` there and make a commit.",
        )
    if wish.worktree or wish.here:
        return wish
    for worktree in bench.read.worktrees.ready([origin.project.id]):
        if has_name(worktree, idea.name):
            raise Refusal(
                f"{origin.project.name} has a worktree named {worktree.name}.",
                hint="Give the idea another name, or join that worktree (--worktree).",
            )
    return replace(wish, name=idea.name)


async def _usual_agent(bench: Workbench, actor: User, setup: Setup) -> str:
    if len(setup.agents) == len(AGENT_STAGES):
        return setup.agents["optimizing"]
    return await usual_agent(bench, actor)
