"""Which worktree a launch gets: one that exists, a folder of the user's, or a new one."""

import asyncio
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from roost.git import repository
from roost.git.branches import checked_out_at
from roost.git.pushing import commits_beyond
from roost.git.repository import Location
from roost.model.access import steers
from roost.model.chains import Chain
from roost.model.errors import NotFound, Refusal
from roost.model.names import automatic_name, branch_for, free_name, slug
from roost.model.records import Checkout, User, Worktree, new_id
from roost.model.settings import BRANCH_PATTERN
from roost.model.workspace_settings import PLACE
from roost.places.registry import TEAM_PLACE
from roost.workbench.access import authorize_steering, is_a_team, require_fence
from roost.workbench.bench import Workbench
from roost.workbench.chains.starting import on_its_predecessors
from roost.workbench.pull_requests.existing import fetch_pull_request, note_pull_request
from roost.workbench.repos.children import Children
from roost.workbench.repos.joining import plan_members
from roost.workbench.worktrees.base import Base, find_base, mention_uncommitted, refresh
from roost.workbench.worktrees.create import Making, Start, borrow_folder, create_worktrees
from roost.workbench.worktrees.find import has_name, no_such_worktree
from roost.workbench.worktrees.origin import Origin
from roost.workbench.worktrees.spare import take_spare
from roost.workbench.worktrees.wish import Wish


@dataclass(frozen=True)
class Choosing:
    bench: Workbench
    actor: User
    origin: Origin
    wish: Wish
    title: str | None
    environment: Mapping[str, str]
    notices: list[str]
    children: Children = field(default_factory=Children)  # for a new worktree

    async def choose(self) -> tuple[Worktree, bool]:
        """The worktree, and whether it is new. The caller holds the project's lock."""
        origin, wish = self.origin, self.wish
        if wish.worktree:
            if not (found := self._named(wish.worktree)):
                raise no_such_worktree(wish.worktree, self._existing())
            return self._join(found)
        if wish.pr:
            return await self._on_pull_request(wish.pr)
        if wish.copy_of:
            return await self._as_copy(wish.copy_of)
        if wish.here and origin.within:
            return self._join(origin.within)
        if wish.here or not origin.repository:
            return await self._users_folder(origin.checkout)
        if wish.name and not (wish.branch or wish.is_apart) and (found := self._named(wish.name)):
            return self._join(found)
        settings = self.bench.settings.checked(origin.project.name)
        await refresh(origin, settings, self.environment, self.notices)
        if wish.branch:
            return await self._on_branch(wish.branch)

        base = await self._base()
        name = self._free_name(self.title)
        branches = await asyncio.to_thread(repository.branches, origin.git_dir)
        start = Start(branch_for(settings[BRANCH_PATTERN], name, branches), True, base)
        if wish.beside:
            start = _as_begun(wish.beside, start.branch)
        elif wish.chained:
            start = await on_its_predecessors(
                self.bench, wish.chained, origin.git_dir, start, self.environment, self.notices
            )
        # In a large repository that look takes as long as a tenth of the checkout.
        looking = asyncio.create_task(mention_uncommitted(origin, start.base, self.children.folders))
        try:
            return await self._create(name, start)
        finally:
            self.notices.extend(await looking)

    def likely_place(self) -> str:
        """Before anything is chosen. A branch or a folder may still lead to a worktree elsewhere."""
        name = self.wish.worktree or self.wish.name
        found = self._named(name) if name and not self.wish.is_apart else None
        return found.place if found else self._place

    @property
    def _place(self) -> str:
        """Of a new worktree."""
        if self.wish.place:
            require_fence(self.bench, self.wish.place)
            return self.wish.place
        usual = self.bench.settings.checked(self.origin.project.name)[PLACE]
        return TEAM_PLACE if self.bench.place_kind(usual).local and is_a_team(self.bench) else usual

    def _join(self, worktree: Worktree) -> tuple[Worktree, bool]:
        authorize_steering(self.bench, self.actor, worktree)  # or its processes could read another's login
        require_fence(self.bench, worktree.place)
        checkouts = self.bench.read.checkouts.of(worktree.id)
        base = checkouts[0].base if checkouts else None
        if self.wish.base and base not in (self.wish.base, f"origin/{self.wish.base}"):
            raise Refusal(
                f"The worktree {worktree.name} exists, and joining it can't change its base"
                + (f" from {base}." if base else "."),
                hint="Leave out the base (--base), or choose a new name (--name).",
            )
        if self.wish.place and self.wish.place != worktree.place:
            raise Refusal(
                f"The worktree {worktree.name} is on {worktree.place}, and stays there.",
                hint="Leave out --place, or choose a new --name.",
            )
        if self.wish.name and not has_name(worktree, self.wish.name):
            raise Refusal(f"That is already the worktree {worktree.name}.", hint="Leave out --name.")
        if not self.bench.place_kind(self._place).local and self.bench.place_kind(worktree.place).local:
            raise Refusal(
                f"The worktree {worktree.name} is on {worktree.place}, and this project's agents run in a "
                f"{self._place}.",
                hint=f"Add --place {worktree.place} to work there all the same, or choose a new --name.",
            )
        return worktree, False

    async def _users_folder(self, checkout: Location | None) -> tuple[Worktree, bool]:
        origin, wish = self.origin, self.wish
        if origin.repository and not checkout:
            raise Refusal(
                f"{origin.project.name} is a clone of roost's own, with no folder of yours.",
                hint="Leave out --here, or launch from inside your checkout of it.",
            )
        if checkout and checkout.is_bare:
            raise Refusal(
                f"{checkout.top} is a bare repository, with no files to work on.",
                hint="Leave out --here, or launch from inside one of its worktrees.",
            )
        if not origin.repository and (wish.base or wish.branch):
            raise Refusal(
                f"{origin.project.path} is not a git repository, so it has no branches.",
                hint="Leave out --base and --branch.",
            )
        path = checkout.top if checkout else origin.folder or origin.project.path
        if found := next((worktree for worktree in self._existing() if worktree.path == path), None):
            if checkout and not self.bench.read.checkouts.of(found.id):
                return await borrow_folder(self.bench, self.actor, origin, found, checkout, None), False
            return self._join(found)
        if any(self.bench.read.worktrees.find(state=state, path=path) for state in ("spare", "creating")):
            raise Refusal(
                f"{path} is a spare or unfinished worktree, which roost may delete at any time.",
                hint="Leave out --here and --branch, to get a worktree that is yours.",
            )
        if not self.bench.place_kind(self._place).local:
            raise Refusal(
                f"A folder of yours can't be used on {self._place}.",
                hint="Leave out --place." if wish.place else "Add --place host.",
            )

        is_own = not checkout or checkout == origin.checkout
        base = await self._base() if wish.base or not is_own else None
        name = self._free_name("here" if is_own and not origin.folder else os.path.basename(path))
        worktree = self._record(new_id(), name, path, borrowed=True)
        return await borrow_folder(self.bench, self.actor, origin, worktree, checkout, base), True

    async def _on_branch(self, wanted: str) -> tuple[Worktree, bool]:
        git_dir = self.origin.git_dir
        if found := self._fenced_on(wanted):
            is_pushed = await asyncio.to_thread(repository.remote_branch, git_dir, wanted)
            if steers(self.actor, found) or not is_pushed:  # else a colleague's work gets another worktree
                return self._join(found)
        for path, branch in (await asyncio.to_thread(repository.checkouts, git_dir)).items():
            if wanted not in (branch, path):
                continue
            if found := next((worktree for worktree in self._existing() if worktree.path == path), None):
                return self._join(found)
            if member := self.bench.read.worktrees.find(path=path, state="ready", borrowed=False):
                raise Refusal(
                    f"That is checked out in {member.name}, inside a worktree of another project.",
                    hint=f"Launch there with `--worktree {member.name}`.",
                )
            if branch and not self.bench.place_kind(self._place).local:
                raise Refusal(
                    f"The branch {branch} is checked out in {path}, which can't be used on {self._place}.",
                    hint=f"Start from it with --base {branch}, or switch that checkout to another branch.",
                )
            return await self._users_folder(await asyncio.to_thread(repository.locate, path))

        def find() -> tuple[str, str | None, str | None]:
            local = repository.branches(git_dir)
            branch = wanted if wanted in local else wanted.removeprefix("origin/")
            track = None if branch in local else repository.remote_branch(git_dir, branch)
            ref = f"refs/remotes/{track}" if track else f"refs/heads/{branch}"
            return branch, track, repository.resolve(git_dir, ref)

        branch, track, tip = await asyncio.to_thread(find)
        if not tip:
            raise NotFound(
                f"{self.origin.project.name} has no branch or worktree named {wanted}.",
                hint="Check the spelling or fetch it first. For a new branch, name a new worktree (--name).",
            )
        start = Start(branch, bool(track), await self._base(), tip, track)
        return await self._create(self._free_name(branch), start)

    def _fenced_on(self, branch: str) -> Worktree | None:
        """The project's repository doesn't know of those. The actor's own comes first."""
        for each in sorted(self._existing(), key=lambda each: not steers(self.actor, each)):
            is_fenced = self.wish.place in (None, each.place) and not self.bench.place_kind(each.place).local
            if is_fenced and any(own.branch == branch for own in self.bench.read.checkouts.of(each.id)):
                return each
        return None

    async def _as_copy(self, commit: str) -> tuple[Worktree, bool]:
        base, name = await self._base(), self._free_name(self.title)
        pattern = self.bench.settings.checked(self.origin.project.name)[BRANCH_PATTERN]
        branch = branch_for(pattern, name, await asyncio.to_thread(repository.branches, self.origin.git_dir))
        worktree, _ = await self._create(name, Start(branch, True, base, commit))
        async with self.bench.store.write() as db:
            db.checkouts.change(db.checkouts.of(worktree.id)[0], started_at=base.commit)
        return worktree, True

    async def _on_pull_request(self, number: int) -> tuple[Worktree, bool]:
        bench, origin = self.bench, self.origin
        for worktree in self._existing():
            known = bench.read.pull_requests.latest(worktree.id)
            if known and (known.number, known.state) == (number, "open") and steers(self.actor, worktree):
                return self._join(worktree)
        fetched = await fetch_pull_request(bench, origin, number, self.environment)
        local = await asyncio.to_thread(repository.resolve, origin.git_dir, f"refs/heads/{fetched.branch}")
        if not local:
            base = await asyncio.to_thread(find_base, origin, fetched.base)
            start = Start(fetched.branch, True, base, fetched.tip, fetched.upstream)
            worktree, is_new = await self._create(self._free_name(f"pr-{number}"), start)
        else:
            is_out = await asyncio.to_thread(checked_out_at, origin.git_dir, fetched.branch)
            wish = replace(self.wish, pr=None, base=None if is_out else fetched.base)
            worktree, is_new = await replace(self, wish=wish)._on_branch(fetched.branch)
            if await asyncio.to_thread(commits_beyond, origin.git_dir, fetched.tip, [local]):
                self.notices.append(
                    f"Your branch {fetched.branch} lacks commits of #{number}; "
                    f"`roost update {worktree.name} --from-remote` brings them."
                )
        await note_pull_request(bench, self.actor, worktree, fetched)
        return worktree, is_new

    async def _create(self, name: str, start: Start) -> tuple[Worktree, bool]:
        kind, key = self.bench.place_kind(self._place), new_id()
        path = kind.worktree_path(self.origin.project.name, name, key)
        worktree = self._record(key, name, path, borrowed=False)
        members = await plan_members(
            self.bench, worktree, self.children.joiners, self.environment, self.notices
        )
        making = Making(self.origin, worktree, start, self.children.folders)
        if not members and (
            spare := await take_spare(self.bench, self.actor, making, self.environment, self.notices)
        ):
            return spare, True
        return (await create_worktrees(self.bench, self.actor, [making, *members], self.environment))[0], True

    def _record(self, key: str, name: str, path: str, *, borrowed: bool) -> Worktree:
        place, project = self._place, self.origin.project
        return Worktree(
            key, project.id, self.actor.id, name, place, path, borrowed, "creating", self.bench.now()
        )

    async def _base(self) -> Base:
        return await asyncio.to_thread(find_base, self.origin, self.wish.base)

    def _free_name(self, suggestion: str | None) -> str:
        if not self.wish.name:
            return automatic_name(suggestion, [worktree.name for worktree in self._existing()])
        if self.wish.is_apart:
            return free_name(slug(self.wish.name), [worktree.name for worktree in self._existing()])
        if self._named(self.wish.name):
            raise Refusal(f"Another worktree is named {self.wish.name}.", hint="Choose a new name (--name).")
        return slug(self.wish.name)

    def _named(self, name: str) -> Worktree | None:
        return next((worktree for worktree in self._existing() if has_name(worktree, name)), None)

    def _existing(self) -> list[Worktree]:
        return [
            each for each in self.bench.read.worktrees.ready([self.origin.project.id]) if not each.parent_id
        ]


def _as_begun(checkout: Checkout, branch: str) -> Start:
    assert checkout.base
    assert checkout.started_at
    if not checkout.chain:
        return Start(branch, True, Base(checkout.base, checkout.started_at))
    first = checkout.chain.foundations[0]
    chain = Chain(checkout.chain.task_id, (first,))
    return Start(branch, True, Base(checkout.base, first.root), first.commit, chain=chain)
