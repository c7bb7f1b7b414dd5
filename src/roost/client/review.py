"""The client's methods for a worktree's change, and for comments on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from collections.abc import Iterable

    from roost.model.comments import CommentStep, Side
    from roost.wire.launches import Started
    from roost.wire.review import (
        Change,
        ChangedFile,
        Comment,
        NewComment,
        ReviewRequest,
        SendRequest,
        Sent,
        SpanQuery,
        TurnDetail,
        Viewed,
    )
    from roost.wire.sessions import Session
    from roost.wire.worktrees import Checkpoint


class Review(Calls):
    def take_checkpoint(self, worktree: str) -> Checkpoint:
        """The latest serves if nothing has changed."""
        return cast("Checkpoint", self._json("POST", _path(worktree, "checkpoints")))

    def change(self, worktree: str, **span: Unpack[SpanQuery]) -> Change:
        return cast("Change", self._json("GET", _path(worktree, "change"), **_query(span)))

    def patch(self, worktree: str, *, path: str | None = None, **span: Unpack[SpanQuery]) -> bytes:
        return self._line.body("GET", _path(worktree, "patch"), path=path, **_query(span))

    def patch_of(self, worktree: str, change: Change, path: str | None = None) -> bytes:
        """Of a change as it was listed, whatever the agent has done since."""
        return self._line.body("GET", _listed(worktree, change, "patch"), path=path)

    def content(self, worktree: str, change: Change, path: str, side: Side = "new") -> bytes:
        return self._line.body("GET", _listed(worktree, change, "content"), path=path, side=side)

    def turns(self, worktree: str) -> list[TurnDetail]:
        return cast("list[TurnDetail]", self._json("GET", _path(worktree, "turns")))

    def note_look(self, worktree: str, checkpoint: str) -> None:
        """What is unseen begins there from now on."""
        self._json("PUT", _path(worktree, "look"), {"checkpoint": checkpoint})

    def mark_viewed(self, worktree: str, paths: Iterable[str], *, viewed: bool = True) -> Viewed:
        request = {"files": [{"path": path} for path in paths], "viewed": viewed}
        return cast("Viewed", self._json("POST", _path(worktree, "viewed"), request))

    def mark_version_viewed(self, worktree: str, file: ChangedFile, *, viewed: bool = True) -> Viewed:
        """As a change listed it, so that what the agent has written since doesn't count as seen."""
        version = {"path": file["path"], "new_mode": file["new_mode"], "new_id": file["new_id"]}
        request = {"files": [version], "viewed": viewed}
        return cast("Viewed", self._json("POST", _path(worktree, "viewed"), request))

    def comments(self, worktree: str, *, members: bool = False) -> list[Comment]:
        return cast("list[Comment]", self._json("GET", _path(worktree, "comments"), members=members))

    def comment(self, worktree: str, **comment: Unpack[NewComment]) -> Comment:
        """It is pending until `send_comments`."""
        return cast("Comment", self._json("POST", _path(worktree, "comments"), comment))

    def edit_comment(self, number: int, text: str) -> Comment:
        return cast("Comment", self._json("PATCH", f"/comments/{number}", {"text": text}))

    def move_comments(self, step: CommentStep, numbers: Iterable[int]) -> list[Comment]:
        return cast("list[Comment]", self._json("POST", f"/comments/{step}", {"comments": list(numbers)}))

    def recipient(self, reference: str | None, *, folder: str | None = None) -> Session:
        """The session that a worktree's comments go to."""
        return cast("Session", self._json("GET", "/lookup/recipient", reference=reference, folder=folder))

    def send_comments(self, session: str, **request: Unpack[SendRequest]) -> Sent:
        """As one message. A session that has ended is resumed with it."""
        sent = self._json("POST", f"/sessions/{quoted(session)}/continue", with_environment(request))
        return cast("Sent", sent)

    def review(self, worktree: str, **request: Unpack[ReviewRequest]) -> Started:
        """Start a second agent, whose findings become drafts."""
        return cast("Started", self._json("POST", _path(worktree, "reviews"), with_environment(request)))


def _path(worktree: str, rest: str) -> str:
    return f"/worktrees/{quoted(worktree)}/{rest}"


def _listed(worktree: str, change: Change, rest: str) -> str:
    return _path(worktree, f"change/{change['old']}/{change['new']}/{rest}")


def _query(span: SpanQuery) -> dict[str, object]:
    """These are given as text, since False is left out, and turn 0 would be too."""
    return {k: str(v) if k in ("turn", "fresh") and v is not None else v for k, v in span.items()}
