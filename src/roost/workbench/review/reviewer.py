"""Asking a second agent to review a worktree's change."""

from collections.abc import Iterator
from dataclasses import replace

from roost.model.errors import Invalid, Refusal
from roost.model.records import Session, User, Worktree
from roost.model.text import as_lines, listed, one_line, shortened
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.review.change import Span, compare
from roost.workbench.review.recipients import authors_in
from roost.workbench.sessions.launch import Request, launch
from roost.workbench.sessions.run import Started
from roost.workbench.worktrees.choose import Wish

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
    project = authorize_in(bench, actor, "change", worktree.project_id)
    default = bench.read.profiles.find(owner_id=actor.id, is_default=True)
    if not (harness := request.harness or (default.name if default else None)):
        raise Invalid("Nobody is named to review.", hint="Add --with claude or --with codex.")
    entries = await (await compare(bench, actor, worktree, Span())).trees.entries()
    if not entries:
        raise Refusal(f"Nothing has changed in {worktree.name}.", hint="Ask for a review once something has.")
    paragraphs = [
        f"Review {worktree.name}",
        _HOW_TO_REVIEW,
        *(each for author in authors_in(bench, worktree)[::-1] for each in _assignment(bench.read, author)),
        one_line(f"The files that changed: {listed(entries, _MOST_FILES_NAMED)}"),
        *([f"The user adds:\n{request.prompt}"] if request.prompt else []),
    ]
    request = replace(
        request,
        harness=harness,
        prompt=as_lines("\n\n".join(dict.fromkeys(paragraphs))),
        project=project.name,
        wish=Wish(worktree=worktree.name, place=worktree.place),
        readonly=True,
        reviews=True,
        why=f"It was asked to review {worktree.name}",
    )
    return await launch(bench, actor, request)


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
