"""Where a project's own files are read: in the user's checkout or the target branch, never an agent's."""

import os
from dataclasses import dataclass

from roost.git import committed, remote
from roost.model.far_checkouts import far_checkout
from roost.model.project_file import FILE_NAME
from roost.model.project_text import text_of
from roost.model.records import Project, User
from roost.workbench.access import owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.projects.adopt import look_at
from roost.workbench.projects.find import is_within, project_at
from roost.workbench.trust.files import text_at
from roost.workbench.worktrees.find import worktree_around


@dataclass(frozen=True)
class InFolder:
    top: str

    @property
    def name(self) -> str:
        return os.path.join(self.top, FILE_NAME)

    def text(self) -> str | None:
        return text_at(self.name)


@dataclass(frozen=True)
class OnBranch:
    git_dir: str
    is_roosts: bool  # a clone of its own, and not a bare repository of the user's

    @property
    def name(self) -> str:
        return f"{FILE_NAME} on the default branch"

    def ref(self) -> str | None:
        if not self.is_roosts:
            return "HEAD"
        branch = remote.default_branch(self.git_dir)
        return branch and f"refs/remotes/{branch}"

    def text(self) -> str | None:
        data = committed.content_at(self.git_dir, ref, FILE_NAME) if (ref := self.ref()) else None
        return None if data is None else text_of(data, self.name)


Source = InFolder | OnBranch


def usual_source(bench: Workbench, project: Project) -> Source:
    repository = next(iter(bench.read.repositories.of(project.id)), None)
    if repository and repository.user_checkout in (None, repository.git_dir):
        return OnBranch(repository.git_dir, is_roosts=not repository.user_checkout)
    return InFolder(project.path)


async def source_from(bench: Workbench, actor: User, project: Project, folder: str | None) -> Source:
    """A user may stand in another clone of theirs. A linked worktree may be an agent's, whoever made it."""
    is_here = owns_the_machine(actor) and not far_checkout(folder)
    if folder and is_here and not is_an_agents(bench, actor, folder):
        folder, location = await look_at(actor, folder)
        is_a_clone = location and location.top == location.main_checkout
        if location and is_a_clone and project_at(bench, actor, folder, location) == project:
            return InFolder(location.top)
    return usual_source(bench, project)


def is_an_agents(bench: Workbench, actor: User, path: str) -> bool:
    around = worktree_around(bench, actor, path)
    return is_within(path, bench.home.folder) or bool(around and not around.borrowed)
