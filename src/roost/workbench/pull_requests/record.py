"""Keeping what a forge has said of a pull request, and announcing what is new in it."""

import asyncio
from dataclasses import replace
from typing import Any

from roost.forges.forge import Pull, Reviews
from roost.model.pull_requests import Job, PullRequest
from roost.model.records import Worktree, new_id
from roost.model.text import as_unicode, one_line, shortened
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.review.comments import take_in

_OF_A_SUMMARY = 4000  # characters


def turn_to_ask(bench: Workbench, worktree: Worktree) -> asyncio.Lock:
    """Held from a question to its record, or an old answer could overwrite a newer one."""
    return bench.lock(f"pull-request-{worktree.id}")


def add(
    db: Queries,
    at: float,
    actor: Doer,
    worktree: Worktree,
    pull: Pull,
    *,
    remote: str,
    fork: str | None,
    branch: str,
) -> PullRequest:
    """`branch` is the worktree's."""
    if known := db.pull_requests.find(worktree_id=worktree.id, remote=remote, number=pull.number):
        return keep_state(db, at, worktree, db.pull_requests.change(known, local_branch=branch), pull)
    added = PullRequest(
        id=new_id(),
        worktree_id=worktree.id,
        remote=remote,
        number=pull.number,
        local_branch=branch,
        created_at=at,
        fork=fork,
        **_facts(pull),
    )
    _announce(db, at, actor, "opened", worktree, added)
    return db.pull_requests.add(added)


def keep_state(db: Queries, at: float, worktree: Worktree, known: PullRequest, pull: Pull) -> PullRequest:
    changes: dict[str, Any] = _facts(pull) | {"head": pull.head or known.head}
    if changes["head"] != known.head:
        changes["jobs"] = ()
    if replace(known, **changes) == known:
        return known
    changed = db.pull_requests.change(known, **changes)
    has_ended = changed.state not in (known.state, "open")
    _announce(db, at, "roost", changed.state if has_ended else "changed", worktree, changed)
    return changed


def keep_jobs(
    db: Queries, at: float, worktree: Worktree, known: PullRequest, found: list[Job]
) -> PullRequest:
    jobs = tuple(
        Job(one_line(job.name), job.state, _link(job.url), shortened(as_unicode(job.summary), _OF_A_SUMMARY))
        for job in found
    )
    if jobs == known.jobs:
        return known
    changed = db.pull_requests.change(known, jobs=jobs, changed_at=at)
    _announce(db, at, "roost", "ci" if changed.ci != known.ci else "changed", worktree, changed)
    return changed


def keep_reviews(
    db: Queries, at: float, worktree: Worktree, known: PullRequest, found: Reviews
) -> PullRequest:
    for each in found.comments:
        take_in(
            *(db, at, worktree),
            source_id=f"{known.number}-{each.id}",
            author=each.author,
            text=each.text,
            url=_link(each.url),
            path=each.path,
            line=each.line,
            end_line=each.end_line,
            commit=each.commit,
        )
    if (found.decision, found.key) == (known.review, known.review_key):
        return known
    changed = db.pull_requests.change(
        known, review=found.decision, review_key=found.key, reviewed_head=known.head, changed_at=at
    )
    _announce(db, at, "roost", "reviewed", worktree, changed)
    return changed


def keep_problem(
    db: Queries, at: float, worktree: Worktree, known: PullRequest, problem: str | None
) -> PullRequest:
    if problem == known.problem:
        return known
    _announce(db, at, "roost", "changed", worktree, known)
    return db.pull_requests.change(known, problem=problem)


def _facts(pull: Pull) -> dict[str, Any]:
    words = {"url": _link(pull.url) or "", "title": one_line(pull.title)}
    return words | {name: getattr(pull, name) for name in ("state", "draft", "head", "branch", "base")}


def _link(url: str | None) -> str | None:
    """Anyone who may report a status chooses its address, and a client makes a link of it."""
    return one_line(url) if url and url.startswith(("https://", "http://")) else None


def _announce(db: Queries, at: float, actor: Doer, what: str, worktree: Worktree, about: PullRequest) -> None:
    facts = {name: getattr(about, name) for name in ("number", "url", "state", "ci", "review")}
    announce(db, at, actor, f"pull_request.{what}", worktree, **facts)
