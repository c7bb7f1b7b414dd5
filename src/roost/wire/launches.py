"""Starting a session, its next process or a shell."""

from typing import Literal

from typing_extensions import TypedDict

from roost.model.opening import Connect, Way
from roost.model.options import Approvals, Effort
from roost.wire.scope import ScopeRequest
from roost.wire.sessions import Process, Session
from roost.wire.shapes import request


class Started(TypedDict):
    session: Session
    process: Process | None  # None in a desktop app or a cloud, and while it is queued
    opened: Way  # unless it is `roost`, the caller has nothing to attach to
    leashed: bool  # it is stopped unless the caller takes its leash
    notices: list[str]


class OpenedShell(TypedDict):
    process: Process
    new: bool


class _Start(TypedDict, total=False):
    environment: dict[str, str] | None  # without one, the login shell's
    terminal: bool  # False: pipes
    columns: int
    rows: int
    awaits_reader: bool  # hold its output back until the caller passes it through


@request
class ShellRequest(_Start, total=False):
    session: str | None  # whose environment it gets; by default the worktree's latest
    new: bool  # even if one was left open


class RunRequest(_Start, total=False):
    prompt: str | None
    foreground: bool | None  # None leaves it to the setting
    chat: bool | None  # None: a terminal for a launch, and as before for a resume
    model: str | None
    effort: Effort | None


@request
class ResumeRequest(RunRequest, total=False):
    """A live session is restarted if this changes something."""

    harness: str | None  # or an Agent, to hand it to
    force: bool  # even if its conversation is open outside roost, or its workspace is out of reach
    brief: bool  # begin another conversation, with a brief in place of the history
    open: Literal["roost", "window"] | None
    now: bool  # a running turn may be cut off


@request
class LaunchRequest(RunRequest, total=False):
    harness: str | None  # or an Agent, or `default`. None runs `arguments` as a command.
    title: str | None  # by default its task's, or the prompt's first line
    arguments: list[str]
    images: list[str]  # for the prompt, each in base64
    land: bool | None  # after each turn with edits; None leaves it to the setting
    fast: bool
    approvals: Approvals | None
    readonly: bool | None  # None leaves it to the Agent and the setting
    project: str | None
    folder: str | None  # where the user stands
    name: str | None
    worktree: str | None
    here: bool
    base: str | None
    branch: str | None
    pr: int | None  # the number of a pull request
    place: str | None
    scope: ScopeRequest
    open: Way | None  # None leaves it to the task's setting, and then to what is installed
    connect: Connect  # by default `no`
    now: bool  # past autopilot's limits on live agents, which would queue it


@request
class OpenRequest(TypedDict, total=False):
    environment: dict[str, str] | None
    connect: Connect
