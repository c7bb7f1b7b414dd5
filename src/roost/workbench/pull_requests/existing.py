"""Getting a pull request that exists ready to be worked on."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from roost.forges.forge import Pull
from roost.forges.sites import is_repository
from roost.git import pushing, refs, repository
from roost.git.pushing import Remote
from roost.model.errors import NotFound, Refusal
from roost.model.records import User, Worktree
from roost.model.settings import FETCH_TIMEOUT
from roost.workbench.bench import Workbench
from roost.workbench.pull_requests import record
from roost.workbench.pull_requests.reach import reach
from roost.workbench.worktrees.origin import Origin


@dataclass(frozen=True)
class Fetched:
    pull: Pull
    remote: str
    fork: str | None  # its address
    branch: str  # the local one
    tip: str

    @property
    def base(self) -> str:
        return f"{self.remote}/{self.pull.base}"

    @property
    def upstream(self) -> str | None:
        return None if self.fork else f"{self.remote}/{self.branch}"


async def fetch_pull_request(
    bench: Workbench, origin: Origin, number: int, environment: Mapping[str, str]
) -> Fetched:
    if not origin.repository:
        raise Refusal(f"{origin.project.path} is not a git repository.", hint="Leave out --pr.")
    git_dir = origin.git_dir
    if not (remotes := await asyncio.to_thread(pushing.remotes_for, git_dir, None, None)):
        raise Refusal(
            f"{origin.project.name} has no remote named origin, so it has no pull requests.",
            hint="Run `git remote add origin URL`, or leave out --pr.",
        )
    name = remotes[0]
    remote = reach(bench, origin.project.id, git_dir, name, environment)
    site = await remote.required_site()
    try:
        async with remote.forge(site, signed_in=False) as forge:
            pull = await forge.get(number)
    except NotFound as error:
        raise NotFound(
            f"{site.repository} has no pull request {number}.", f"Check the number. {error.hint}"
        ) from None
    if pull.state != "open":
        raise Refusal(f"#{number} is {pull.state}.", hint="Name an open pull request, or leave out --pr.")
    if pull.is_fork and not is_repository(pull.source or ""):
        raise Refusal(
            f"The fork that #{number} comes from is gone, or hidden from you.",
            hint=f"Run `git fetch {name} {pull.head_ref}:NAME`, and launch with --branch NAME.",
        )

    def fetch(remote_: Remote) -> str | None:
        timeout, hidden = remote.settings[FETCH_TIMEOUT], f"{refs.HIDDEN}pull-requests/{number}"
        remote_.track(pull.base, timeout)
        if not pull.is_fork:
            return repository.resolve(git_dir, remote_.track(pull.branch, timeout))
        remote_.fetch(f"+{pull.head_ref}:{hidden}", timeout)
        tip = repository.resolve(git_dir, hidden)
        refs.unpin(git_dir, hidden)
        return tip

    tip = await remote.git(fetch)
    assert tip
    bench.forges.remember(origin.project.id, bench.forges.environments.get(origin.project.id, environment))
    if not pull.is_fork:
        return Fetched(pull, name, None, pull.branch, tip)
    # Made from the remote's own address, so it is reached the same way and can lead to no other host.
    before, _, after = (await asyncio.to_thread(remote.remote.address)).rpartition(site.repository)
    # A fork's branch may have the name of one of the project's, such as main.
    return Fetched(pull, name, f"{before}{pull.source}{after}", f"pr/{number}", tip)


async def note_pull_request(bench: Workbench, actor: User, worktree: Worktree, fetched: Fetched) -> None:
    async with record.turn_to_ask(bench, worktree), bench.store.write() as db:
        record.add(
            db,
            bench.now(),
            actor,
            worktree,
            fetched.pull,
            remote=fetched.remote,
            fork=fetched.fork,
            branch=fetched.branch,
        )
