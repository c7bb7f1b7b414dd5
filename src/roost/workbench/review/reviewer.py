"""Asking a second agent to review a worktree's change."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from roost.git.pushing import commits_beyond
from roost.model.errors import Invalid, Refusal
from roost.model.records import Session, User, Worktree
from roost.model.text import as_lines, counted, listed, one_line, shortened
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.repos.members import top_of
from roost.workbench.review.change import trees_by_folder
from roost.workbench.review.recipients import authors_in
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.worktrees.base import find_base
from roost.workbench.worktrees.origin import Origin
from roost.workbench.worktrees.wish import Wish

_MOST_FILES_NAMED = 100
_LONGEST_ASSIGNMENT = 8000  # characters
_HOW_TO_REVIEW = (
    "Another agent made this change. You only review it, and edit nothing. Read it with the read_change "
    "tool of the roost MCP server, and read the files around it. Look for bugs, for what was asked and is "
    "missing, and for tests that prove too little. Record each finding with draft_comment, on the lines "
    "that it is about. Leave out praise and matters of taste: no finding at all is a fine result. "
    "End with a short verdict."
)


async def start_review(bench: Workbench, actor: User, worktree: Worktree, request: Request) -> Started:
    """`request` has the agent and its options; its prompt says what to look at most."""
    authorize_steering(bench, actor, worktree)
    default = bench.read.profiles.find(owner_id=actor.id, is_default=True)
    if not (harness := request.harness or (default.name if default else None)):
        raise Invalid("Nobody is named to review.", hint="Add --with claude or --with codex.")
    return await launch(
        bench, actor, await review_of(bench, actor, worktree, replace(request, harness=harness))
    )


async def review_of(bench: Workbench, actor: User, worktree: Worktree, request: Request) -> Request:
    """The launch that would review it, with its members."""
    worktree = top_of(bench.read, worktree)
    project = authorize_steering(bench, actor, worktree)
    changes = await trees_by_folder(bench, actor, worktree)
    entries = [folder + path for folder, trees in changes.items() for path in await trees.entries()]
    if not entries:
        raise Refusal(f"Nothing has changed in {worktree.name}.", hint="Ask for a review once something has.")
    facts = [
        *(each for author in authors_in(bench, worktree)[::-1] for each in _assignment(bench.read, author)),
        one_line(f"The files that changed: {listed(entries, _MOST_FILES_NAMED)}"),
    ]
    wish = Wish(worktree=worktree.name, place=worktree.place)
    return _reviewing(worktree.name, facts, replace(request, project=project.name, wish=wish))


async def review_of_branch(origin: Origin, request: Request) -> Request:
    """The same for the branch that `request` wishes for. It gets a copy, since it may be checked out."""
    branch = await asyncio.to_thread(find_base, origin, request.wish.branch)
    base = await asyncio.to_thread(find_base, origin, request.wish.base)
    if not (count := await asyncio.to_thread(commits_beyond, origin.git_dir, branch.commit, [base.commit])):
        raise Refusal(
            f"{branch.name} has no commit that {base.name} lacks.",
            hint="Choose another branch, or another base.",
        )
    facts = [f"It has {counted(count, 'commit')} beyond {base.name}, and your folder is a copy of it."]
    wish = replace(request.wish, branch=None, copy_of=branch.commit)
    return _reviewing(branch.name, facts, replace(request, wish=wish))


def _reviewing(name: str, facts: list[str], request: Request) -> Request:
    added = [f"The user adds:\n{request.prompt}"] if request.prompt else []
    prompt = as_lines("\n\n".join(dict.fromkeys([f"Review {name}", _HOW_TO_REVIEW, *facts, *added])))
    return replace(request, prompt=prompt, readonly=True, reviews=True, why=f"It was asked to review {name}")


def _assignment(db: Queries, author: Session) -> Iterator[str]:
    if task := db.tasks.find(id=author.task_id):
        details = task.details
        done_when = [f"Done when: {item}" for item in details.done_when]
        asked = "\n".join(filter(None, [f"{task.key}: {details.title}", details.description, *done_when]))
    else:
        messages = db.passages.last_of_kind(author.id, "user", None)
        asked = getattr(messages[-1].part, "text", "") if messages else author.title
    yield f"Its author was asked:\n{_quoted(asked)}"
    if report := db.reports.latest(session_id=author.id):
        yield f"Its author claims:\n{_quoted(report.claim.summary)}"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in shortened(text, _LONGEST_ASSIGNMENT).splitlines())
