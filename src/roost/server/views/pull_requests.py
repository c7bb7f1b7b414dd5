"""A pull request, as the API shows it."""

from roost.model.pull_requests import PullRequest
from roost.store.queries import Queries
from roost.wire import pull_requests as wire


def pull_request_view(db: Queries, found: PullRequest) -> wire.PullRequest:
    return {
        "number": found.number,
        "url": found.url,
        "title": found.title,
        "state": found.state,
        "draft": found.draft,
        "head": found.head,
        "branch": found.branch,
        "base": found.base,
        "ci": found.ci,
        "jobs": [
            {"name": job.name, "state": job.state, "url": job.url, "summary": job.summary}
            for job in found.jobs
        ],
        "review": found.review,
        "pending_comments": len(db.comments.of(found.worktree_id, origin="pull_request", state="pending")),
        "problem": found.problem,
    }
