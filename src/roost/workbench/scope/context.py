"""Another project, as something to read."""

import asyncio
import os
from collections.abc import Mapping
from pathlib import Path

from roost.git import copies, folders, remote
from roost.model.errors import NotFound
from roost.model.records import Project, Repository
from roost.model.scope import Grant
from roost.model.settings import REFRESH_TIMEOUT, VAULT_MINUTES
from roost.workbench.bench import Workbench
from roost.workbench.scope.watching import written_by_roost
from roost.workbench.vaults.find import require_modest


async def context_grant(bench: Workbench, project: Project) -> Grant:
    if not await asyncio.to_thread(os.path.isdir, project.path):
        raise NotFound(
            f"The folder of the project {project.name} is gone: {project.path}.",
            hint=f"If it has moved, run `roost adopt NEW_PATH --name {project.name}`. Or leave it out.",
        )
    if _bare_repository(bench, project):
        return Grant("project", project.name, _copy_of(bench, project), description="its default branch")
    await asyncio.to_thread(
        require_modest, bench.home, project.path, f"Leave the project {project.name} out."
    )
    return Grant("project", project.name, project.path)


async def lay_out_context(bench: Workbench, project: Project, environment: Mapping[str, str]) -> None:
    """A bare repository has no files, so it gets a copy of them. That is made even if the fetch fails."""
    if not (repository := _bare_repository(bench, project)):
        return
    folder, settings = _copy_of(bench, project), bench.settings.usable()
    stamp = Path(f"{folder}.fetched")

    def fetch_if_stale() -> None:
        age = bench.now() - (stamp.stat().st_mtime if stamp.exists() else 0)
        if repository.origin and not 0 <= age < settings[VAULT_MINUTES] * 60:
            folders.write_whole(str(stamp), b"")
            key, timeout = repository.ssh_key, settings[REFRESH_TIMEOUT]
            remote.fetch(repository.git_dir, environment=environment, ssh_key=key, timeout=timeout)

    async with bench.lock(folder):
        try:
            await asyncio.to_thread(fetch_if_stale)
        finally:
            async with written_by_roost(bench, folder):
                await asyncio.to_thread(copies.export, repository.git_dir, folder, f"{folder}.index")


def _bare_repository(bench: Workbench, project: Project) -> Repository | None:
    return bench.read.repositories.find(project_id=project.id, git_dir=project.path)


def _copy_of(bench: Workbench, project: Project) -> str:
    return bench.home.path("context", project.id, project.name)
