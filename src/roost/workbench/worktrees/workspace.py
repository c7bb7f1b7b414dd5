"""A worktree opened in its place. Whatever changes a worktree or its sessions holds one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from roost.model.errors import Refusal
from roost.model.records import Checkout, Project, Worktree
from roost.model.setting_types import Settings
from roost.places.place import Place
from roost.places.steward_link import StewardLink
from roost.workbench.bench import Workbench
from roost.workbench.incarnations.opening import require_open
from roost.workbench.projects.absences import missing_repository, why_gone
from roost.workbench.references import still_there
from roost.workbench.repos.members import members_of


@dataclass
class Workspace:
    bench: Workbench
    project: Project
    worktree: Worktree
    checkouts: list[Checkout]  # one, or none in a plain folder
    place: Place
    settings: Settings
    incarnation: int | None  # the one that `place` leads to, where workspaces don't last
    is_as_checked_out: bool = False  # the launch that holds it has just made it, and nothing has run there

    @property
    def steward(self) -> StewardLink:
        return self.place.steward

    def only_checkout(self) -> Checkout:
        if not self.checkouts:
            raise Refusal(
                f"{self.worktree.path} is a plain folder, so it has no checkpoints.",
                hint="Run `git init` there and make a commit; the next launch then has them.",
            )
        return self.checkouts[0]

    def checkout_in_reach(self) -> Checkout:
        """For whatever is about to run git on it."""
        self._require_repository()
        return self.only_checkout()

    def _require_repository(self) -> None:
        if missing := missing_repository(self.project, self.worktree, self.checkouts):
            raise missing

    async def require_open(self) -> None:
        """Before its place is asked for anything. One that has closed or was lost is followed by the next."""
        await require_open(self.bench, self.worktree)
        if last := self.bench.incarnation_of(self.worktree):
            self.place, self.incarnation = self.bench.place_for(self.worktree, last.number), last.number

    async def require_commit(self, checkout: Checkout, commit: str) -> None:
        """One that the steward made, though perhaps in an earlier workspace."""
        if self.incarnation:
            await self.require_open()
            await self.place.lend(checkout.git_dir, [commit], checkout.id)

    async def require_folder(self) -> None:
        self._require_repository()
        await self.require_open()
        if not await self.steward.is_folder(self.worktree.path):
            raise why_gone(self.project, self.worktree)


@asynccontextmanager
async def open_workspace(bench: Workbench, worktree_id: str) -> AsyncIterator[Workspace]:
    async with bench.lock(worktree_id):
        found = bench.read.worktrees.find(id=worktree_id)
        yield workspace_of(bench, found if found and found.state == "spare" else still_there(found))


def require_no_commit_under_way(bench: Workbench, worktree: Worktree) -> None:
    """A landing's hooks run without the lock."""
    if bench.read.processes.live(worktree_id=worktree.id, kind="commit"):
        raise Refusal(f"A landing is committing in {worktree.name}.", hint="Try again once that is over.")


def workspace_of(bench: Workbench, worktree: Worktree) -> Workspace:
    """In any state. The caller holds the worktree's lock."""
    project = bench.read.projects.get(id=worktree.project_id)
    checkouts = bench.read.checkouts.of(worktree.id)
    last, settings = bench.incarnation_of(worktree), bench.settings.usable(project.name)
    number = last.number if last else None
    return Workspace(bench, project, worktree, checkouts, bench.place_for(worktree, number), settings, number)


def and_its_members(bench: Workbench, workspace: Workspace) -> list[Workspace]:
    """Its members, whose locks this doesn't take, and then itself."""
    return [*(workspace_of(bench, each) for each in members_of(bench.read, workspace.worktree.id)), workspace]
