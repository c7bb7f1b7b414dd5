"""What roost may run for a project: the trusted copy of its file, and over that the user's private one."""

import os
from dataclasses import dataclass

from roost.model.errors import Refusal
from roost.model.project_file import FILE_NAME, ProjectFile, merged
from roost.model.project_text import declared_in
from roost.model.records import Project
from roost.workbench.bench import Workbench
from roost.workbench.trust.files import private_path, text_at


@dataclass(frozen=True)
class InForce:
    file: ProjectFile
    reason: str | None = None  # why it has no checks, and what to do about that
    fault: Refusal | None = None  # with one, `file` is empty because nobody knows what should run


def in_force(bench: Workbench, project: Project) -> InForce:
    """Never raises, and is cheap enough for each row of a listing."""
    trusted, path = bench.read.trusted_copies.find(project_id=project.id), private_path(bench, project)
    try:
        shared = declared_in(trusted.text if trusted else "", f"the trusted copy of {FILE_NAME}")
        private = declared_in(text_at(path) or "", path)
    except Refusal as fault:
        return InForce(ProjectFile(), str(fault), fault)
    file = merged(shared, private)
    if file.checks:
        return InForce(file)
    if private.checks:
        return InForce(file, f"Every check is switched off. Switch one on in {path}.")
    if trusted:
        return InForce(file, f"The trusted {FILE_NAME} has no checks. Add one, then run `roost trust`.")
    if bench.read.sightings.find(project_id=project.id) or os.path.lexists(f"{project.path}/{FILE_NAME}"):
        return InForce(file, f"{FILE_NAME} is not trusted. Run `roost trust` to read and approve it.")
    return InForce(file, f"{project.name} has no {FILE_NAME}. Run `roost init` to draft one.")
