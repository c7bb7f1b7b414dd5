"""Writing, editing and settling comments."""

import asyncio
from collections.abc import Sequence

from roost.model.access import steers
from roost.model.comments import Anchor, Comment, CommentState, CommentStep, Side, Spot
from roost.model.errors import Forbidden, Invalid, NotFound, Refusal
from roost.model.records import User, Worktree
from roost.model.text import as_unicode
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_in, authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.references import still_there
from roost.workbench.repos.members import with_members
from roost.workbench.review.anchors import Placed, anchor_at, place

# The states that each step takes a comment from, and the one that it leaves it in.
_STEPS: dict[CommentStep, tuple[tuple[CommentState, ...], CommentState]] = {
    "accept": (("draft",), "pending"),
    "resolve": (("pending", "sent"), "resolved"),
    "reopen": (("sent", "resolved"), "pending"),
    "remove": (("draft", "pending", "sent", "resolved"), "removed"),
}


def comments_lock(bench: Workbench, worktree_id: str) -> asyncio.Lock:
    """Held while a batch is put together and sent. It comes before every other lock."""
    return bench.lock(f"comments of {worktree_id}")


def spot_of(path: str | None, side: Side, line: int | None, end_line: int | None) -> Spot | None:
    if (line is not None and not path) or (end_line is not None and line is None):
        raise Invalid("A line needs a path, and an end_line needs a line.", hint="Give what is missing.")
    return Spot(as_unicode(path), side, line, line if end_line is None else end_line) if path else None


def checked_text(text: str) -> str:
    if not text.strip():
        raise Invalid("The comment is empty.", hint="Give it some text.")
    return as_unicode(text).strip("\n")


async def add_comment(
    bench: Workbench, actor: User, worktree: Worktree, text: str, spot: Spot | None, tree: str | None
) -> Placed:
    authorize_in(bench, actor, "change", worktree.project_id)
    text = checked_text(text)
    anchor = await anchor_at(bench, actor, worktree, spot, tree) if spot else None
    comment = Comment(
        UNNUMBERED, worktree.id, "user", actor.name, text, anchor, "pending", bench.now(), author_id=actor.id
    )
    async with bench.store.write() as db:
        comment = keep(db, actor, worktree, comment)
    if anchor and not tree:
        return Placed(comment, anchor.spot, anchor.quote)
    return (await place(bench, actor, worktree, [comment]))[0]


async def list_comments(
    bench: Workbench, actor: User, worktree: Worktree, *, fresh: bool = True, members: bool = False
) -> list[Placed]:
    authorize_in(bench, actor, "see", worktree.project_id)
    placed: list[Placed] = []
    for each in with_members(bench.read, worktree) if members else [worktree]:
        placed += await place(bench, actor, each, bench.read.comments.of(each.id), fresh=fresh)
    return placed


async def edit_comment(bench: Workbench, actor: User, number: int, text: str) -> Placed:
    worktree = _worktree_of(bench, actor, number)
    async with comments_lock(bench, worktree.top_id), bench.store.write() as db:
        comment = db.comments.get(number=number)
        if comment.origin == "pull_request":
            raise Refusal(
                f"Comment {number} is {comment.author}'s, on the pull request.", hint="Add one of your own."
            )
        if comment.author_id not in (None, actor.id):
            raise Forbidden(f"Comment {number} is {comment.author}'s.", hint="Add one of your own.")
        if comment.state not in ("draft", "pending"):
            raise Refusal(
                f"Comment {number} is {comment.state}, so no agent would get the new text.",
                hint=f"Run `roost comments reopen {number}` first.",
            )
        comment = db.comments.change(comment, text=checked_text(text))
        announce(db, bench.now(), actor, "comment.edited", worktree, comment=number)
    return (await place(bench, actor, worktree, [comment]))[0]


async def move_comments(
    bench: Workbench, actor: User, numbers: Sequence[int], step: CommentStep
) -> list[Placed]:
    """All of them or none. A step that has been taken already changes nothing."""
    worktrees = {_worktree_of(bench, actor, number) for number in numbers}
    if len(worktrees) != 1:
        raise Invalid("Those are not the comments of one worktree.", hint="Take each worktree's in turn.")
    [worktree] = worktrees
    async with comments_lock(bench, worktree.top_id), bench.store.write() as db:
        moved = [_move(db, bench.now(), actor, worktree, number, step) for number in dict.fromkeys(numbers)]
    return await place(bench, actor, worktree, moved)


def keep(db: Queries, doer: Doer, worktree: Worktree, comment: Comment) -> Comment:
    comment = db.comments.add(comment)
    announce(
        db, comment.created_at, doer, "comment.added", worktree, comment=comment.number, state=comment.state
    )
    return comment


def take_in(
    db: Queries,
    at: float,
    worktree: Worktree,
    *,
    source_id: str,
    author: str,
    text: str,
    url: str | None,
    path: str | None,
    line: int | None,
    end_line: int | None,
    commit: str | None,
) -> Comment:
    """Keep a pull request's comment, once. `line` and `end_line` count in the file as `commit` has it."""
    author, text = as_unicode(author), as_unicode(text)
    if known := db.comments.find(worktree_id=worktree.id, source_id=source_id):
        if known.text != text and known.state != "removed":
            known = db.comments.change(known, text=text)
            announce(db, at, "roost", "comment.edited", worktree, comment=known.number)
        return known
    lines = [number for number in (line, end_line) if number and number > 0]
    spot = Spot(as_unicode(path), "new", min(lines, default=None), max(lines, default=None)) if path else None
    anchor = Anchor(spot, commit) if spot else None
    return keep(
        db,
        "roost",
        worktree,
        Comment(UNNUMBERED, worktree.id, "pull_request", author, text, anchor, "pending", at, source_id, url),
    )


def _worktree_of(bench: Workbench, actor: User, number: int) -> Worktree:
    """To change a comment, which is for its author and for those who work there."""
    comment = bench.read.comments.find(number=number) if 0 < number < 2**63 else None
    worktree = (
        bench.read.worktrees.get(id=comment.worktree_id) if comment and comment.state != "removed" else None
    )
    if not comment or not worktree or worktree.project_id not in visible_projects(bench, actor):
        raise NotFound(f"There is no comment {number}.", hint="`roost comments WT` lists a worktree's.")
    works_there = any(steers(actor, each) for each in bench.read.sessions.of(worktree.top_id))
    if comment.author_id != actor.id and not works_there:
        authorize_steering(bench, actor, worktree)
    return still_there(worktree)


def _move(db: Queries, at: float, actor: User, worktree: Worktree, number: int, step: CommentStep) -> Comment:
    comment, (sources, state) = db.comments.get(number=number), _STEPS[step]
    if comment.state == state:
        return comment
    if comment.state not in sources:
        now = "a draft" if comment.state == "draft" else comment.state
        raise Refusal(
            f"Can't {step} comment {number}: it is {now}.",
            hint="A draft is accepted or removed. Any other is resolved, reopened or removed.",
        )
    message = db.messages.find(number=comment.message_number) if comment.state == "sent" else None
    if message and message.state in ("queued", "sending") and step != "resolve":
        raise Refusal(
            f"Comment {number} is on its way, in message {message.number}.",
            hint=f"Take that back first, with `roost message withdraw {message.number}`.",
        )
    unsent = {"sent_to": None, "message_number": None} if state == "pending" else {}
    announce(db, at, actor, "comment.state", worktree, comment=number, state=state)
    return db.comments.change(comment, state=state, **unsent)
