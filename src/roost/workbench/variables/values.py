"""What a project gives each of its processes."""

import asyncio
from collections.abc import Mapping

from roost.git import committing, personal
from roost.model.errors import Refusal
from roost.model.records import Project
from roost.model.variables import author_variables
from roost.model.workspace_settings import GIT_AUTHOR
from roost.workbench.bench import Workbench


def values_of(bench: Workbench, project: Project) -> dict[str, str]:
    """Its variables and secrets. Refuses if a secret can't be decrypted: nothing should run without it."""
    bench.masks.refresh()
    values = readable_values(bench, project.id)
    if lost := [each.name for each in bench.read.variables.of(project.id) if each.name not in values]:
        raise Refusal(
            f"roost can't decrypt {', '.join(lost)}: the key in {bench.key_file.path} is gone or changed.",
            hint="Put that file back, or for each run `roost secret set NAME` or `roost secret rm NAME` "
            f"in {project.name}.",
        )
    return values


def readable_values(bench: Workbench, project_id: str) -> dict[str, str]:
    values = {
        each.name: bench.key_file.decrypt(each.stored) if each.is_secret else each.stored
        for each in bench.read.variables.of(project_id)
    }
    return {name: value for name, value in values.items() if value is not None}


def chosen_author(bench: Workbench, project_id: str) -> dict[str, str]:
    """As git's variables. Empty unless the setting names one."""
    return author_variables(bench.settings_in_background(project_id)[GIT_AUTHOR])


async def git_identity(
    bench: Workbench, project_id: str, git_dir: str, callers: Mapping[str, str]
) -> dict[str, str]:
    """A person's own. For the server's user, the project's, else the one that they have in its repository."""
    if own := personal.author_in(callers):
        return own
    return chosen_author(bench, project_id) or await asyncio.to_thread(committing.identity, git_dir, callers)
