"""Writing, editing and settling comments."""

from roost.model.comments import Anchor, Comment, Spot
from roost.model.records import Worktree
from roost.model.text import as_unicode
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.events import announce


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
    text = as_unicode(text)
    if known := db.comments.find(worktree_id=worktree.id, source_id=source_id):
        if known.text != text and known.state != "removed":
            known = db.comments.change(known, text=text)
            announce(db, at, "roost", "comment.edited", worktree, comment=known.number)
        return known
    lines = [number for number in (line, end_line) if number and number > 0]
    spot = Spot(as_unicode(path), "new", min(lines, default=None), max(lines, default=None)) if path else None
    anchor = Anchor(spot, commit) if spot else None
    comment = db.comments.add(
        Comment(
            UNNUMBERED,
            worktree.id,
            "pull_request",
            as_unicode(author),
            text,
            anchor,
            "pending",
            at,
            source_id,
            url,
        )
    )
    announce(db, at, "roost", "comment.added", worktree, comment=comment.number, state=comment.state)
    return comment
