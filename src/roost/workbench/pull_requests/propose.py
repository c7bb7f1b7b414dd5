"""Opening or updating a worktree's one pull request."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from roost.forges.forge import Forge, Opening, Pull
from roost.forges.sites import Site
from roost.model.errors import Refusal
from roost.model.marked_block import with_block
from roost.model.pull_requests import PullRequest
from roost.model.records import Checkout, User, Worktree
from roost.model.text import one_line, title_from
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.pull_requests import record
from roost.workbench.pull_requests.destination import Destination
from roost.workbench.pull_requests.reach import Reach, reach


@dataclass(frozen=True)
class Wording:
    title: str
    title_is_given: bool  # by the user; only then does it replace that of one that exists
    block: str  # Markdown
    draft: bool


@dataclass(frozen=True)
class Proposed:
    pull_request: PullRequest | None
    notices: list[str]


async def propose(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    checkout: Checkout,
    destination: Destination,
    commit: str,
    wording: Wording,
    environment: Mapping[str, str],
) -> Proposed:
    """After the push. It is safe to repeat: the forge is asked what it has, not roost's own record."""
    authorize_steering(bench, actor, worktree)
    project_id, name = worktree.project_id, destination.remote
    remote = reach(bench, project_id, checkout.git_dir, name, environment)
    async with record.turn_to_ask(bench, worktree):
        known = bench.read.pull_requests.latest(worktree.id)
        if known and known.state != "open" and known.head == commit:
            return _nothing_new(known)
        try:
            if not (site := await (remote.required_site() if known else remote.site())):
                return Proposed(None, [f"No pull request was opened: {name} is no GitHub, GitLab or Gitea."])
            source = await _source(
                site,
                destination,
                reach(bench, project_id, checkout.git_dir, destination.push_to, environment),
            )
            async with remote.forge(site) as forge:
                pull = await _open_or_update(forge, source, destination, wording)
        except Refusal as refusal:
            raise type(refusal)(
                f"The branch is pushed, but its pull request is not up to date: {refusal.message}",
                hint=f"{refusal.hint} `roost land {worktree.name}` goes on from here.",
            ) from refusal
        bench.forges.remember(project_id, environment)
        fork = destination.push_to if destination.push_to != name else None
        async with bench.store.write() as db:
            # A forge takes a moment to see a push.
            pull = replace(pull, head=commit)
            kept = record.add(
                db,
                bench.now(),
                actor,
                worktree,
                pull,
                remote=name,
                fork=fork,
                branch=destination.local_branch,
            )
            kept = record.keep_problem(db, bench.now(), worktree, kept, None)
    notices = []
    if wording.draft and not kept.draft:
        notices.append(f"#{kept.number} was open already, and --draft does not turn it into a draft.")
    if known and known.state != "open" and known.id != kept.id:
        notices.append(f"#{known.number} is {known.state}, so the new work is in #{kept.number}.")
    return Proposed(kept, notices)


def _nothing_new(known: PullRequest) -> Proposed:
    more = "" if known.state == "merged" else " Reopen it, or land new work."
    return Proposed(known, [f"#{known.number} is {known.state}, and nothing is new since.{more}"])


async def _source(site: Site, destination: Destination, pushed_to: Reach) -> str:
    """The path of the repository that has the branch."""
    if destination.push_to == destination.remote:
        return site.repository
    fork = await pushed_to.site()
    if not fork or fork.api != site.api:
        raise Refusal(
            f"{destination.push_to} is not on the forge of {destination.remote}.",
            hint="Check remote.pushDefault in git's configuration.",
        )
    return fork.repository


async def _open_or_update(forge: Forge, source: str, destination: Destination, wording: Wording) -> Pull:
    async def existing() -> Pull | None:
        pulls = await forge.open_from(source, destination.branch)
        return min(pulls, key=lambda pull: pull.base != destination.base, default=None)

    title = one_line(title_from(wording.title)) or destination.branch
    if not (pull := await existing()):
        body = with_block("", wording.block)
        try:
            return await forge.create(
                Opening(source, destination.branch, destination.base, title, body, wording.draft)
            )
        except Refusal:
            # Someone else was quicker, or the forge opened it and its answer was lost.
            if not (pull := await existing()):
                raise
    body = with_block(pull.body, wording.block)
    new_title = title if wording.title_is_given and title != pull.title else None
    return await forge.edit(pull, new_title, body) if new_title or body != pull.body else pull
