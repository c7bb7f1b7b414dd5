"""A change as it is reviewed, and comments on it."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from roost.model.changes import FileKind
from roost.model.comments import CommentOrigin, CommentState, Side
from roost.wire.launches import RunRequest, Started
from roost.wire.sessions import Message, Session
from roost.wire.shapes import request
from roost.wire.worktrees import FileChange, LeftOut


class SpanQuery(TypedDict, total=False):
    """By default, from where the worktree left its base to its files at this moment."""

    since: str | None  # a checkpoint
    until: str | None
    turn: int | Literal["last"] | None
    unseen: bool  # since the user last looked
    own: bool  # without what came from the base; a turn and what is unseen always are
    fresh: bool  # False: the latest checkpoint stands for the files, and none is taken


class ChangedFile(FileChange):
    kind: FileKind
    old_mode: str | None  # git's, such as 100644. None where that side lacks the file.
    new_mode: str | None
    old_id: str | None  # of its content; of a submodule, the commit
    new_id: str | None
    turns: list[int]  # the numbers of those that changed it
    viewed: bool


class Turn(TypedDict):
    number: int  # in its worktree
    session: str
    part: int | None  # the number of the transcript's part with which it began
    prompt: str  # the first line of that
    since: str  # a checkpoint
    checkpoint: str
    began_at: str
    ended_at: str | None


class TurnDetail(Turn):
    files: list[str]


class Change(TypedDict):
    checkpoint: str  # where it ends; by default, the files as they were when this was asked
    since: str | None  # the checkpoint where it starts; None is the base
    old: str  # with `new`, what to ask for patches and contents by
    new: str
    base_moved: bool  # the worktree merged or rebased its base between the two checkpoints
    files: list[ChangedFile]
    turns: list[Turn]
    left_out: list[LeftOut]


@request
class Look(TypedDict):
    checkpoint: str


@request
class ViewedFile(TypedDict):
    """As the change listed it, so that a later edit isn't marked unseen. A path alone is the file now."""

    path: str
    new_mode: NotRequired[str | None]
    new_id: NotRequired[str | None]


@request
class ViewedRequest(TypedDict):
    files: list[ViewedFile]
    viewed: NotRequired[bool]


class Viewed(TypedDict):
    paths: list[str]
    viewed: bool


class Comment(TypedDict):
    number: int
    worktree: str
    origin: CommentOrigin
    author: str
    text: str
    state: CommentState
    # Where it stands in the whole change; if it is outdated, where it was made.
    path: str | None  # as its side has it. None: on the whole change.
    side: Side | None
    line: int | None  # None: on the whole file
    end_line: int | None
    quote: list[str]
    outdated: bool
    url: str | None  # on its forge
    reviewer: str | None  # the session that drafted it
    sent_to: str | None  # a session
    message: int | None
    delivery: Literal["queued", "delivered", "unconfirmed"] | None
    created_at: str


@request
class NewComment(TypedDict):
    text: str
    path: NotRequired[str | None]
    side: NotRequired[Side]
    line: NotRequired[int | None]
    end_line: NotRequired[int | None]
    tree: NotRequired[str | None]  # the change's `old` or `new`, as it was shown; by default, as it is now


@request
class CommentEdit(TypedDict):
    text: str


@request
class CommentNumbers(TypedDict):
    comments: list[int]


@request
class SendRequest(TypedDict, total=False):
    """All but `comments` is for resuming a session that has ended, as in `RunRequest`."""

    comments: list[int] | None  # by default, all that are pending
    environment: dict[str, str] | None
    foreground: bool | None
    terminal: bool
    columns: int
    rows: int
    awaits_reader: bool


class Sent(TypedDict):
    session: Session
    comments: list[Comment]
    message: Message | None  # None if they went with a terminal's command
    started: Started | None  # if it had ended
    notices: list[str]


@request
class ReviewRequest(RunRequest, total=False):
    """`prompt` says what to look at most."""

    harness: str | None  # or an Agent; by default, the default Agent
    arguments: list[str]


@request
class ParcelRequest(TypedDict):
    have: list[str]  # commits that the receiving repository has, with their history
    origin: NotRequired[str | None]  # the URL of its remote


class Parcel(TypedDict):
    commit: str
    uncommitted: bool  # that commit was made for this, of what the worktree has not committed
    left_out: list[str]  # the paths that it lacks, each with the reason
    bundle: str  # in git's format, in base64
