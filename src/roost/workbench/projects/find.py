"""Which project a name or a folder means."""

from collections.abc import Iterable
from pathlib import PurePath

from roost.git.repository import Location
from roost.model.errors import NotFound
from roost.model.records import Project, User
from roost.model.remotes import remote_key
from roost.model.text import listed
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench


def project_named(bench: Workbench, actor: User, name: str) -> Project:
    projects = visible_projects(bench, actor).values()
    for project in projects:
        if project.name.casefold() == name.casefold():
            return project
    known = f"Choose from {listed(p.name for p in projects)}, or run" if projects else "Run"
    raise NotFound(f"There is no project named {name}.", hint=f"{known} `roost adopt PATH`.")


def project_ids(bench: Workbench, actor: User, name: str | None = None) -> list[str]:
    """For a listing: the one that is named, else all that the actor sees."""
    return [project_named(bench, actor, name).id] if name else list(visible_projects(bench, actor))


def project_at(bench: Workbench, actor: User, folder: str, location: Location | None) -> Project | None:
    """`location` is the repository around `folder`, if there is one."""
    projects = visible_projects(bench, actor).values()
    if location is None:
        plain = (project for project in projects if not bench.read.repositories.of(project.id))
        return next((project for project in plain if project.path == folder), None)
    for project in projects:
        if any(
            repository.git_dir == location.git_dir for repository in bench.read.repositories.of(project.id)
        ):
            return project
    return project_with_origin(bench, projects, location.origin) if location.origin else None


def project_with_origin(bench: Workbench, projects: Iterable[Project], url: str) -> Project | None:
    for project in projects:
        origins = (repository.origin for repository in bench.read.repositories.of(project.id))
        if any(origin and remote_key(origin) == remote_key(url) for origin in origins):
            return project
    return None


def is_within(folder: str, top: str) -> bool:
    return PurePath(folder).is_relative_to(top)
