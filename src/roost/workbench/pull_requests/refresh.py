"""Asking the forge how a pull request stands."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from roost.model.errors import Refusal
from roost.model.pull_requests import PullRequest
from roost.model.records import User, Worktree
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench
from roost.workbench.pull_requests import record
from roost.workbench.pull_requests.reach import environment_for, reach

T = TypeVar("T")


async def refresh(
    bench: Workbench, actor: User, worktree: Worktree, environment: Mapping[str, str] | None
) -> PullRequest | None:
    """None if it has none. A merged one is not asked about again."""
    authorize_in(bench, actor, "see", worktree.project_id)
    return await ask_forge(bench, worktree, environment)


async def ask_forge(
    bench: Workbench, worktree: Worktree, environment: Mapping[str, str] | None, *, state_only: bool = False
) -> PullRequest | None:
    async def keep(how: Callable[[Queries, float, Worktree, PullRequest, T], PullRequest], news: T) -> None:
        async with bench.store.write() as db:
            if stored := known and db.pull_requests.find(id=known.id):
                how(db, bench.now(), worktree, stored, news)

    async with record.turn_to_ask(bench, worktree):
        known = bench.read.pull_requests.latest(worktree.id)
        if not known or known.state == "merged":
            return known
        project_id, git_dir = worktree.project_id, bench.read.checkouts.of(worktree.id)[0].git_dir
        try:
            environment = callers_of(bench, worktree.owner_id, environment) or await environment_for(
                bench, project_id
            )
            remote = reach(bench, project_id, git_dir, known.remote, environment)
            async with remote.forge(await remote.required_site()) as forge:
                pull = await forge.get(known.number)
                bench.forges.remember(project_id, environment)
                # Of a closed one, Gitea gives the head that its branch has by now.
                if known.state == "open" or pull.state != "closed":
                    await keep(record.keep_state, pull)
                if pull.state == "open" and not state_only:
                    await keep(record.keep_reviews, await forge.reviews(pull))
                    await keep(record.keep_jobs, await forge.jobs(pull))
        except Refusal as refusal:
            await keep(record.keep_problem, str(refusal))
            raise
        await keep(record.keep_problem, None)
        return bench.read.pull_requests.find(id=known.id)
