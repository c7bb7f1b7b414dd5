"""What a pull request asks of the user, and passing that on to the agent."""

from collections.abc import Mapping

from roost.model.errors import NotFound, Refusal
from roost.model.pull_requests import PullRequest
from roost.model.records import User, Worktree
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.review.comments import take_in
from roost.workbench.review.recipients import find_recipient
from roost.workbench.review.sending import Sent, send_comments
from roost.workbench.sessions.resume import Resumption


def required(found: PullRequest | None, worktree: Worktree) -> PullRequest:
    if not found:
        raise NotFound(
            f"{worktree.name} has no pull request.", hint=f"`roost land {worktree.name}` opens one."
        )
    return found


async def send_feedback(
    bench: Workbench, actor: User, worktree: Worktree, environment: Mapping[str, str] | None
) -> Sent:
    authorize_steering(bench, actor, worktree)
    found = required(bench.read.pull_requests.latest(worktree.id), worktree)
    session = find_recipient(bench, actor, worktree.id, None)
    async with bench.store.write() as db:
        for job in found.failures:
            take_in(
                *(db, bench.now(), worktree),
                source_id=f"{found.number}-ci-{found.head}-{job.name}",
                author="CI",
                text="\n".join(
                    filter(None, [f"{job.name} failed on {found.head[:10]}.", job.summary, job.url])
                ),
                url=job.url,
                path=None,
                line=None,
                end_line=None,
                commit=None,
            )
    if not (pending := bench.read.comments.of(worktree.id, origin="pull_request", state="pending")):
        raise Refusal(
            f"#{found.number} has no comment or failed CI result that is yet to be sent.",
            hint=f"`roost comments {worktree.name}` lists what was.",
        )
    numbers = [comment.number for comment in pending]
    return await send_comments(bench, actor, session, numbers, Resumption(environment=environment))
