"""Making a checkout, a plain folder or a URL a project."""

import asyncio
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace

from roost.git import remote
from roost.git.program import require_version
from roost.git.repository import Location, locate
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.names import slug
from roost.model.records import Project, Repository, User, new_id
from roost.model.remotes import is_url, name_from, without_credentials
from roost.workbench.access import authorize, visible_projects
from roost.workbench.accounts.git_access import require_within_reach
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.projects.find import is_within, project_at, project_with_origin
from roost.workbench.projects.moves import require_no_move

_ADOPTING = "adopting"  # one lock for all: two adoptions may turn out to be of one project


@dataclass(frozen=True)
class Adopted:
    project: Project
    new: bool


async def adopt(
    bench: Workbench,
    actor: User,
    source: str,
    *,
    name: str | None = None,
    ssh_key: str | None = None,
    environment: Mapping[str, str],
) -> Adopted:
    """Adopting a project again returns it, with the key if one is named."""
    authorize(actor, "change", None)
    require_within_reach(actor, source, ssh_key)
    key = key_file(ssh_key, environment) if ssh_key else None
    if is_url(source):
        adopted = await _adopt_url(bench, actor, source, name, key, environment)
    else:
        folder, location = await look_at(actor, source)
        adopted = await adopt_folder(bench, actor, folder, location, name)
    if key:
        async with bench.store.write() as db:
            for repository in db.repositories.of(adopted.project.id):
                db.repositories.change(repository, ssh_key=key)
    return adopted


async def look_at(actor: User, folder: str) -> tuple[str, Location | None]:
    """A folder of the user's: its real path, and the repository around it."""
    authorize(actor, "use_machine", None)

    def look() -> tuple[str, Location | None]:
        if not os.path.isabs(folder):
            raise Invalid(f"{folder} is not an absolute path.", hint="Give the whole path, or a git URL.")
        if not os.path.isdir(folder):
            raise NotFound(f"There is no folder {folder}.", hint="Check the path, or give a git URL.")
        require_version()
        return os.path.realpath(folder), locate(folder)

    return await asyncio.to_thread(look)


async def adopt_folder(
    bench: Workbench, actor: User, folder: str, location: Location | None, name: str | None = None
) -> Adopted:
    async with bench.lock(_ADOPTING):
        path = (location.main_checkout or location.top) if location else folder
        if forgotten := next((each for each in _forgotten_by(bench, actor) if each.path == path), None):
            await _remember(bench, actor, forgotten)
        if project := project_at(bench, actor, folder, location):
            return _already(project, name)
        await require_no_move(bench, actor, location)
        # A folder that has become a repository since is the same project, now with the git features.
        plain = project_at(bench, actor, path, None)
        project = plain or _new_project(bench, actor, name, os.path.basename(path) or "root", path)
        origin = without_credentials(location.origin) if location and location.origin else None
        async with bench.store.write() as db:
            if not plain:
                db.projects.add(project)
            if location:
                db.repositories.add(Repository(new_id(), project.id, 0, location.git_dir, path, origin, None))
            announce(db, bench.now(), actor, "project.adopted", project, name=project.name)
        return Adopted(project, new=True)


async def _adopt_url(
    bench: Workbench, actor: User, url: str, name: str | None, key: str | None, environment: Mapping[str, str]
) -> Adopted:
    def adopted_meanwhile() -> Project | None:
        return project_with_origin(bench, visible_projects(bench, actor).values(), url)

    clones = [each for each in _forgotten_by(bench, actor) if is_within(each.path, bench.home.path("clones"))]
    if not adopted_meanwhile() and (forgotten := project_with_origin(bench, clones, url)):
        await _remember(bench, actor, forgotten)
    if project := adopted_meanwhile():
        return _already(project, name)
    _new_project(bench, actor, name, name_from(url), "")  # refuse a taken name before a long clone
    clone = bench.home.path("clones", new_id())
    os.makedirs(os.path.dirname(clone), exist_ok=True)
    try:
        await asyncio.to_thread(remote.clone, url, clone, environment=environment, ssh_key=key)
        async with bench.lock(_ADOPTING):
            if project := adopted_meanwhile():
                return _already(project, name)
            project = _new_project(bench, actor, name, name_from(url), clone)
            async with bench.store.write() as db:
                db.projects.add(project)
                db.repositories.add(
                    Repository(new_id(), project.id, 0, clone, None, without_credentials(url), key)
                )
                announce(db, bench.now(), actor, "project.adopted", project, name=project.name)
            return Adopted(project, new=True)
    finally:
        if not bench.read.projects.find(path=clone):
            await asyncio.to_thread(shutil.rmtree, clone, ignore_errors=True)


def _forgotten_by(bench: Workbench, actor: User) -> list[Project]:
    return bench.read.projects.find_all(owner_id=actor.id, forgotten=True)


async def _remember(bench: Workbench, actor: User, project: Project) -> None:
    async with bench.store.write() as db:
        db.projects.change(project, forgotten=False)
        announce(db, bench.now(), actor, "project.adopted", project, name=project.name)


def _already(project: Project, name: str | None) -> Adopted:
    if name and slug(name).casefold() != project.name.casefold():
        raise Refusal(
            f"That is already adopted, as {project.name}.",
            hint=f"Use it with `--project {project.name}`, or leave out --name.",
        )
    return Adopted(project, new=False)


def _new_project(bench: Workbench, actor: User, name: str | None, suggestion: str, path: str) -> Project:
    """Settings and folders go by a project's name, so it is unique among everybody's."""
    taken = {project.name.casefold() for project in bench.read.projects.all()}
    project = Project(new_id(), actor.id, slug(name or suggestion), path, bench.now())
    if name and project.name.casefold() in taken:
        raise Refusal(f"There is already a project named {project.name}.", hint="Choose another --name.")
    names = [project.name, *(f"{project.name}-{number}" for number in range(2, len(taken) + 2))]
    return replace(project, name=next(free for free in names if free.casefold() not in taken))


def key_file(key: str, environment: Mapping[str, str]) -> str:
    """A bare name is that of a key in ~/.ssh."""
    path = key if os.path.isabs(key) else os.path.join(environment.get("HOME", "/"), ".ssh", key)
    if not os.path.isfile(path):
        raise NotFound(f"There is no SSH key at {path}.", hint="Name a key in ~/.ssh, or give its path.")
    return path
