"""Every skill that a session would have, and which harnesses get it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from roost.agents.registry import HARNESSES, REAL_HARNESSES, configured_agents
from roost.model.records import Project, User
from roost.workbench.access import authorize, owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import login_environment
from roost.workbench.projects.around import project_around
from roost.workbench.projects.find import project_named
from roost.workbench.skills.finding import Found, on_shelf, project_shelf, roosts_skills
from roost.workbench.skills.shelves import OnDisk, Shelf


@dataclass(frozen=True)
class Listed:
    found: Found
    harnesses: list[str]


async def list_skills(bench: Workbench, actor: User, name: str | None, folder: str | None) -> list[Listed]:
    """With the skills of the project that is named, or else of the one around `folder`, if any."""
    authorize(actor, "see", None)
    project = project_named(bench, actor, name) if name else None
    if folder and not project:
        project = await project_around(bench, actor, folder)
    environment = await login_environment(bench) if owns_the_machine(actor) else None
    return await asyncio.to_thread(_listed, bench, actor, project, environment)


def _listed(
    bench: Workbench, actor: User, project: Project | None, environment: Mapping[str, str] | None
) -> list[Listed]:
    theirs = list(_harnesses_own(bench, project, environment))
    everyone = [*REAL_HARNESSES, *configured_agents(bench.settings.usable())]
    ours = []
    for found in roosts_skills(bench, actor.id, project):
        twins = (each for each in theirs if each.found.folder == found.heading.name)
        served = {harness for twin in twins for harness in twin.harnesses}
        ours.append(Listed(found, [name for name in everyone if found.counts and name not in served]))
    return [*ours, *theirs]


def _harnesses_own(
    bench: Workbench, project: Project | None, environment: Mapping[str, str] | None
) -> Iterator[Listed]:
    readers: defaultdict[Shelf, list[str]] = defaultdict(list)
    for name, harness in HARNESSES.items():
        for folder in harness.facts.skill_folders:
            if folder.home is None:
                if shelf := project and project_shelf(bench, project, folder.below):
                    readers[shelf].append(name)
            elif environment is not None:
                readers[OnDisk(folder.path(environment, ""))].append(name)
    for shelf, harnesses in readers.items():
        for found in on_shelf(shelf, "harness"):
            yield Listed(found, list(dict.fromkeys(harnesses)))
