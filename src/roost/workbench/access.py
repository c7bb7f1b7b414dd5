"""The guards that every use case passes, listings and the event stream included."""

from roost.model.access import Action, may, sees, steers
from roost.model.comparisons import Comparison
from roost.model.errors import Forbidden, NotFound, Refusal
from roost.model.records import Project, Session, User, Worktree
from roost.model.tasks import Task
from roost.places.registry import TEAM_PLACE
from roost.workbench.bench import Workbench


def authorize(actor: User, action: Action, project: Project | None) -> None:
    """`project` is None for the server itself. What one may not see reads as if it weren't there."""
    if not may(actor, "see", project):
        raise NotFound("There is nothing of that name.", hint="Check the name.")
    if not may(actor, action, project):
        raise _forbidden(action, project)


def _forbidden(action: Action, project: Project | None) -> Forbidden:
    if action == "use_machine":
        return Forbidden(
            "That would use the files, programs or logins of the machine that the server runs on.",
            hint="Only the server's own user may. Name a project by its name or its git URL.",
        )
    if action == "operate":
        return Forbidden("Only an operator of this server may do that.", hint="Ask one of them.")
    if project:
        return Forbidden(
            f"Only the owner of {project.name}, or of the organization, may do that.", hint="Ask one of them."
        )
    return Forbidden("Only an owner of the organization may do that.", hint="Ask one of them.")


def authorize_in(bench: Workbench, actor: User, action: Action, project_id: str) -> Project:
    project = bench.read.projects.get(id=project_id)
    authorize(actor, action, project)
    return project


def authorize_steering(bench: Workbench, actor: User, subject: Session | Worktree | Comparison) -> Project:
    """For whatever reaches a session's agent, or runs or changes something in a worktree."""
    project = authorize_in(bench, actor, "change", subject.project_id)
    if steers(actor, subject):
        return project
    owner = bench.read.users.get(id=subject.owner_id).name
    if isinstance(subject, Session):
        raise Forbidden(
            f"The session {subject.id} belongs to {owner}. You can read it and comment.",
            hint=f"{owner} can share control with `roost share {subject.id} {actor.name}`.",
        )
    if isinstance(subject, Comparison):
        raise Forbidden(f"The comparison {subject.id} belongs to {owner}.", hint="Tell them which you like.")
    raise Forbidden(
        f"The worktree {subject.name} belongs to {owner}. You can read its change and comment.",
        hint="Work in a worktree of your own.",
    )


def authorize_editing(bench: Workbench, actor: User, task: Task) -> None:
    """A task is anybody's until it steers an agent: its text is a prompt, and its commands are run."""
    authorize_in(bench, actor, "change", task.project_id)
    if keeper := keeper_of(bench, task):
        authorize_steering(bench, actor, keeper)
    elif (marker := marker_of(bench, task)) and marker.id != actor.id:
        raise Forbidden(
            f"{marker.name} has marked {task.key} for autopilot, which would run it with their login.",
            hint="Ask them to change it, or to take the mark off.",
        )


def keeper_of(bench: Workbench, task: Task) -> Session | None:
    """The session whose people alone may change the task. A done one's commands run until it has landed."""
    read, project = bench.read, bench.read.projects.get(id=task.project_id)
    for session in read.sessions.of_task(task.id):
        is_done = session.stage == task.status == "done"
        may_yet_land = is_done and read.worktrees.find(id=session.worktree_id, state="ready")
        has_it = session.stage in ("open", "finished") or may_yet_land
        if has_it and sees(read.users.get(id=session.owner_id), project):
            return session
    return None


def marker_of(bench: Workbench, task: Task) -> User | None:
    """Whose login autopilot would run the task with."""
    if not task.autopilot:
        return None
    owner = bench.read.users.get(id=task.owner_id)
    return owner if sees(owner, bench.read.projects.get(id=task.project_id)) else None


def visible_projects(bench: Workbench, actor: User) -> dict[str, Project]:
    """By id."""
    return {project.id: project for project in bench.read.projects.all() if sees(actor, project)}


def owns_the_machine(actor: User) -> bool:
    """For anybody else, a folder that a client names is on another machine, and means nothing here."""
    return may(actor, "use_machine", None)


def is_a_team(bench: Workbench) -> bool:
    return len(bench.read.users.present()) > 1


def require_fence(bench: Workbench, place: str) -> None:
    """On a team's server, since a shell without one could read everybody's logins."""
    if bench.place_kind(place).local and is_a_team(bench):
        raise Refusal(
            f"Nothing runs on {place} now that several people use this server: it would run as the "
            "server's own user.",
            hint=f"Launch in a new worktree with `--place {TEAM_PLACE}`, or in another place.",
        )
