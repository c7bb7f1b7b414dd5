"""From the names in a scope to the folders that an agent is granted."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from roost.agents.harness import Harness
from roost.model.errors import Invalid, Refusal
from roost.model.names import slug
from roost.model.records import Project, Session, User
from roost.model.scope import Grant, Granted, Scope
from roost.model.text import listed
from roost.model.vaults import overlap, require_apart
from roost.places.place import PlaceKind
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_of
from roost.workbench.projects.find import is_within, project_named
from roost.workbench.scope.context import context_grant, lay_out_context
from roost.workbench.steps import taking_step
from roost.workbench.vaults.copying import as_a_copy
from roost.workbench.vaults.find import require_theirs, sight, vault_named
from roost.workbench.vaults.upkeep import refresh_if_stale
from roost.workbench.worktrees.workspace import Workspace

_MOST_NAMES = 50


async def grants_of(bench: Workbench, actor: User, project: Project, scope: Scope) -> list[Grant]:
    """Refuses unless all of them can be had. It changes nothing, so a preview can ask too."""
    authorize(actor, "see", project)
    if len(scope.vaults) + len(scope.projects) > _MOST_NAMES:
        raise Invalid(
            f"A session can have at most {_MOST_NAMES} vaults and projects.", hint="Leave some out."
        )
    grants: list[Grant] = []
    for resolve in _resolvers(bench, actor, project, scope):
        _add(grants, await resolve())
    return grants


def check_reach(
    grants: Sequence[Grant], place: PlaceKind, harness: Harness | None, notices: list[str]
) -> None:
    """Whether a launch can be given them, and be kept from changing those that are read-only."""
    if not place.on_this_machine and (far := next((each for each in grants if not each.copy_of), None)):
        raise Invalid(
            f"That place can't reach {far.path}.",
            hint="It gets only copies of vaults, to read. Leave out the other projects and --edit-vault.",
        )
    guarded = [grant.name for grant in grants if not grant.editable]
    if guarded and place.local and (not harness or harness.facts.guards_grants == "none"):
        who = harness.facts.title if harness else "a command"
        notices.append(f"Nothing keeps {who} from changing {listed(guarded)}. roost will report any write.")


async def grants_at_hand(bench: Workbench, workspace: Workspace, session: Session) -> Granted:
    """For a session that exists, and goes on without what can no longer be had."""
    owner, grants = bench.read.users.get(id=session.owner_id), list[Grant]()
    omissions = []
    for resolve in _resolvers(bench, owner, workspace.project, session.scope):
        try:
            grant = await resolve()
            if not grant.editable:  # or the agent couldn't edit its own worktree
                require_apart(grant.path, {workspace.worktree.path: "its worktree"}, hint="")
            elif not workspace.place.local:
                await _require_guardable(bench, grant)
            _add(grants, grant)
        except Refusal as refusal:
            omissions.append(f"{refusal.message} The session goes on without it.")
    if not bench.place_kind(workspace.worktree.place).on_this_machine:
        grants = [
            as_a_copy(workspace, each) if each.kind == "vault" and not each.editable else each
            for each in grants
        ]
    return Granted(tuple(grants), tuple(omissions))


async def bring_up_to_date(
    bench: Workbench,
    owner: User,
    grants: Sequence[Grant],
    given: Mapping[str, str] | None,
    notices: list[str],
) -> None:
    """Of those that are roost's copies. A failure is a notice."""

    async def one(grant: Grant) -> None:
        try:
            if grant.kind == "vault":
                await refresh_if_stale(bench, owner, grant.name, given)
            else:
                environment = await environment_of(bench, owner.id, given)
                await lay_out_context(bench, project_named(bench, owner, grant.name), environment)
        except Refusal as refusal:
            notices.append(f"The {grant.kind} {grant.name} was not refreshed. {refusal.message}")

    if grants:
        name = "Vaults" if all(each.kind == "vault" for each in grants) else "Vaults and projects"
        with taking_step(name, listed((each.name for each in grants), 4)):
            await asyncio.gather(*map(one, grants))


async def _require_guardable(bench: Workbench, grant: Grant) -> None:
    """A fence keeps a vault's own `.git` read-only. It can't hold a link, nor a folder further in."""
    own = os.path.join(grant.path, ".git")
    if await asyncio.to_thread(os.path.islink, own):
        raise Refusal(
            f"The .git of the vault {grant.name} is a link, which a sandbox could replace.", hint=""
        )
    for project in bench.read.projects.all():
        git_dirs = (each.git_dir for each in bench.read.repositories.of(project.id))
        if any(is_within(each, grant.path) and each != own for each in git_dirs):
            raise Refusal(
                f"The vault {grant.name} holds the project {project.name}, which no sandbox may change.",
                hint="",
            )


def _resolvers(
    bench: Workbench, actor: User, project: Project, scope: Scope
) -> list[Callable[[], Awaitable[Grant]]]:
    editable = set(map(slug, scope.editable))

    async def of_vault(name: str) -> Grant:
        vault = vault_named(bench, actor, name)
        if vault.is_own and vault.name in editable:
            raise Invalid(
                f"The vault {vault.name} is roost's own, and always read-only.",
                hint="Give it to be read (--vault).",
            )
        if vault.name in editable:
            require_theirs(bench, actor, vault)
        if (sighted := await sight(bench.home, vault)).problem:
            raise sighted.problem
        if how := overlap(vault.path, project.path):
            raise Invalid(
                f"The vault {vault.name}, at {vault.path}, {how} the session's own project.",
                hint="Leave that vault out.",
            )
        return sighted.grant(editable=vault.name in editable)

    async def of_project(name: str) -> Grant:
        if (other := project_named(bench, actor, name)).id == project.id:
            raise Invalid(f"{other.name} is the session's own project.", hint="Give only others as context.")
        return await context_grant(bench, other)

    return [
        *(partial(of_vault, name) for name in (*scope.vaults, *scope.editable)),
        *(partial(of_project, name) for name in scope.projects),
    ]


def _add(grants: list[Grant], grant: Grant) -> None:
    if grant not in grants:
        at_odds = (each for each in grants if each.editable != grant.editable or each.path == grant.path)
        others = {each.path: f"the {each.kind} {each.name}" for each in at_odds}
        require_apart(grant.path, others, hint="Give only one of them.")
        grants.append(grant)
