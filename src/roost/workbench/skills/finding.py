"""What is on a shelf, and which of it counts."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace

from roost.model.access import is_machine_user
from roost.model.errors import Invalid, Refusal, refusal_for
from roost.model.records import Project
from roost.model.skill_text import description_in, heading_in
from roost.model.skills import FILE_NAME, LARGEST, MOST_SKILLS, PROJECT_FOLDER, Heading, Origin, Skill
from roost.workbench.bench import Workbench
from roost.workbench.skills.shelves import InCommit, OnDisk, Shelf
from roost.workbench.trust.source import InFolder, usual_source


@dataclass(frozen=True)
class Found:
    shelf: Shelf
    folder: str
    origin: Origin
    heading: Heading  # if it is broken, only its folder's name
    problem: Refusal | None = None
    is_overridden: bool = False  # by the project's of the same name

    @property
    def counts(self) -> bool:
        return not self.problem and not self.is_overridden

    def read(self) -> Skill:
        paths = self.shelf.sizes(self.folder)
        return Skill(self.heading, {path: self.shelf.content(self.folder, path) for path in paths})


def personal_shelf(bench: Workbench) -> OnDisk:
    return OnDisk(bench.home.path("skills"))


def project_shelf(bench: Workbench, project: Project, folder: str) -> Shelf | None:
    """Where its `roost.toml` is read, so no agent can write a skill for the next one."""
    source = usual_source(bench, project)
    if isinstance(source, InFolder):
        return OnDisk(os.path.join(source.top, folder), source.top)
    return InCommit(source.git_dir, ref, folder) if (ref := source.ref()) else None


def roosts_skills(bench: Workbench, user_id: str, project: Project | None) -> list[Found]:
    """The project's first. The personal ones are the server's own user's."""
    shelf = project and project_shelf(bench, project, PROJECT_FOLDER)
    shared = list(_distinct(shelf, "project")) if shelf else []
    taken = {each.heading.name for each in shared if each.counts}
    personal = _distinct(personal_shelf(bench), "personal") if is_machine_user(user_id) else ()
    return [*shared, *(replace(each, is_overridden=each.heading.name in taken) for each in personal)]


def on_shelf(shelf: Shelf, origin: Origin) -> list[Found]:
    try:
        folders = shelf.skills()
    except (OSError, Refusal) as error:
        problem = refusal_for(error, shelf.folder) if isinstance(error, OSError) else error
        return [Found(shelf, "", origin, Heading(os.path.basename(shelf.folder), ""), problem)]
    if origin == "harness":
        return [_glanced_at(shelf, folder) for folder in folders if shelf.has_its_file(folder)]
    return [examined(shelf, folder, origin) for folder in folders]


def examined(shelf: Shelf, folder: str, origin: Origin) -> Found:
    try:
        sizes, file = shelf.sizes(folder), shelf.shown(folder)
        if FILE_NAME not in sizes:
            raise Invalid(f"There is no {file}.", hint="Write it, or remove the folder.")
        if sum(sizes.values()) > LARGEST:
            message = f"The skill of {file} is larger than {LARGEST >> 20} MB."
            raise Invalid(message, hint="Keep only what the skill needs, and put the rest in a vault.")
        return Found(shelf, folder, origin, heading_in(shelf.content(folder, FILE_NAME), file))
    except Refusal as problem:
        return Found(shelf, folder, origin, Heading(folder, ""), problem)


def _glanced_at(shelf: Shelf, folder: str) -> Found:
    try:
        description = description_in(shelf.content(folder, FILE_NAME), shelf.shown(folder))
    except Refusal as problem:
        return Found(shelf, folder, "harness", Heading(folder, ""), problem)
    return Found(shelf, folder, "harness", Heading(folder, description))


def _distinct(shelf: Shelf, origin: Origin) -> Iterator[Found]:
    files: dict[str, str] = {}  # by name
    for found in on_shelf(shelf, origin):
        name, file, problem = found.heading.name, shelf.shown(found.folder), found.problem
        if not problem and name in files:
            problem = Invalid(f"{file} has the name {name}, as {files[name]} does.", hint="Rename one.")
        elif not problem and len(files) == MOST_SKILLS:
            problem = Invalid(f"{file} comes after {MOST_SKILLS} other skills.", hint="Remove some.")
        elif not problem:
            files[name] = file
        yield replace(found, problem=problem)
