"""Changes, turns and comments as the API shows them."""

from collections.abc import Iterable
from typing import Literal

from roost.git.entries import Entry
from roost.git.failures import printable
from roost.git.trees import ABSENT
from roost.model.comments import Comment
from roost.model.exchanges import Message
from roost.model.text import title_from
from roost.model.times import moment
from roost.model.transcript import searchable_text
from roost.model.turns import Turn
from roost.server.views.worktrees import left_out_of
from roost.store.queries import Queries
from roost.wire import review as wire
from roost.workbench.review.anchors import Placed
from roost.workbench.review.change import Listing


def change_view(listing: Listing) -> wire.Change:
    comparison = listing.comparison
    return {
        "checkpoint": comparison.after.id,
        "since": comparison.before.id if comparison.before else None,
        "old": comparison.trees.old,
        "new": comparison.trees.new,
        "base_moved": comparison.base_moved,
        "files": [_file_view(listing, path, entry) for path, entry in listing.entries.items()],
        "turns": [turn_view(turn) for turn in listing.turns],
        "left_out": left_out_of(comparison.after.snapshots[comparison.checkout.id]),
    }


def turn_view(turn: Turn) -> wire.Turn:
    run = turn.run
    return {
        "number": turn.number,
        "session": turn.session.id,
        "part": run.opening.number if run.opening else None,
        "prompt": title_from(searchable_text(run.opening.part)) if run.opening else "",
        "since": turn.before.id,
        "checkpoint": turn.after.id,
        "began_at": moment(run.began),
        "ended_at": None if run.ended is None else moment(run.ended),
    }


def comment_views(db: Queries, found: Iterable[Placed]) -> list[wire.Comment]:
    return [comment_view(db, placed) for placed in found]


def comment_view(db: Queries, placed: Placed) -> wire.Comment:
    comment, spot = placed.comment, placed.spot
    return {
        "number": comment.number,
        "worktree": db.worktrees.get(id=comment.worktree_id).name,
        "origin": comment.origin,
        "author": comment.author,
        "text": comment.text,
        "state": comment.state,
        "path": spot.path if spot else None,
        "side": spot.side if spot else None,
        "line": spot.line if spot else None,
        "end_line": spot.end_line if spot else None,
        "quote": list(placed.quote),
        "outdated": placed.is_outdated,
        "url": comment.url,
        "reviewer": comment.reviewer_id,
        "sent_to": comment.sent_to,
        "message": comment.message_number,
        "delivery": _delivery(db, comment),
        "created_at": moment(comment.created_at),
    }


def _file_view(listing: Listing, path: str, entry: Entry) -> wire.ChangedFile:
    viewed = path in listing.viewed and listing.viewed[path] == entry.version
    return changed_file_view(path, entry, listing.turns_by_path.get(path, []), viewed=viewed)


def changed_file_view(path: str, entry: Entry, turns: list[int], *, viewed: bool) -> wire.ChangedFile:
    has_old, has_new = entry.old_mode != ABSENT, entry.new_mode != ABSENT
    return {
        "path": path,
        "old_path": printable(entry.old_path) if entry.status == "renamed" else None,
        "status": entry.status,
        "added": entry.added,
        "removed": entry.removed,
        "kind": entry.kind,
        "old_mode": entry.old_mode if has_old else None,
        "new_mode": entry.new_mode if has_new else None,
        "old_id": entry.old_id if has_old else None,
        "new_id": entry.new_id if has_new else None,
        "turns": turns,
        "viewed": viewed,
    }


def _delivery(db: Queries, comment: Comment) -> Literal["queued", "delivered", "unconfirmed"] | None:
    if not (session := db.sessions.find(id=comment.sent_to)) or session.outside:
        return None
    if comment.message_number is None:
        return "queued" if f"Comment {comment.number}," in (session.unheard_prompt or "") else "delivered"
    match db.messages.find(number=comment.message_number):
        case Message(state="queued" | "sending"):
            return "queued"
        case Message(state="delivered" | "unconfirmed" as state):
            return state
    return None
