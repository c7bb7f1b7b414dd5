"""The seam between roost and an agent program.

An adapter does no I/O of its own. What it must find out, it asks of the `Surroundings` that it is
handed, so it works alike in every place.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from roost.agents.belongings import AccountUse, Belongings, Move
from roost.agents.desktop_app import DesktopApp
from roost.model.activity import AgentEvent
from roost.model.intents import Answer, Delivery, Outgoing, Reply, Write
from roost.model.journal import Entry
from roost.model.options import Options
from roost.model.quotas import Reading
from roost.model.scope import Grant, Guard
from roost.model.skills import Skill
from roost.model.transcript import Part, PictureFile, Remark
from roost.model.usage import Cost, Finding, Response

# What an adapter learns besides the status. Of two with one id, the later counts.
Gleaning: TypeAlias = Part | PictureFile | Response | Finding | Reading


@dataclass(frozen=True)
class Output:
    status: int | None  # None if it ran out of time
    stdout: str
    stderr: str


class Surroundings(Protocol):
    """The place, folder and environment in which a harness would run."""

    @property
    def program(self) -> Sequence[str]:
        """The harness's command, as the user set it; it is known to exist."""

    @property
    def environment(self) -> Mapping[str, str]: ...

    @property
    def folder(self) -> str: ...

    async def run(self, argv: Sequence[str], *, stdin: str = "", until: str | None = None) -> Output:
        """Run a short command. With `until`, its stdin stays open until a line of stdout holds that."""

    async def read(self, path: str) -> str | None:
        """A file's text, or None if there is none to read."""

    async def write(self, path: str, text: str) -> None:
        """Make a file that only its user can read, and its folders. Refuses if the file exists."""


@dataclass(frozen=True)
class SignIn:
    signed_in: bool | None  # None if the harness doesn't tell
    detail: str  # for people: "with an API key"


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    efforts: tuple[str, ...]  # lowest first
    default: bool = False  # what runs when no model is named, the user's own setting included
    default_effort: str | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Telemetry:
    """Where roost takes OTLP metrics, as JSON over HTTP."""

    url: str  # the whole of it, with /v1/metrics
    token: str  # a bearer token, which must stay out of the arguments


@dataclass(frozen=True)
class Launch:
    """What one process of an agent is to do."""

    options: Options
    prompt: str | None
    conversation: str | None  # to continue
    # Hands its stdin to this process's holder. With --wait it prints the answer; with --argument, it
    # hands over the argument after that instead.
    hook: tuple[str, ...]
    python: str  # an interpreter in the place
    private_folder: str  # where `Command.files` will be
    worktree: str  # the top of the checkout; the agent starts in `Surroundings.folder`, at or below it
    user_checkout: str | None  # the user's own checkout, whose agent set-up the worktree should share
    bridge: tuple[str, ...] = ()  # roost's MCP server on stdio, to be named `roost`; it needs no environment
    name: str | None = None  # for a new conversation, where the harness keeps names
    telemetry: Telemetry | None = None
    chat: bool = False  # speak a protocol on pipes. Then there is no prompt: every message is `Outgoing`.
    grants: tuple[Grant, ...] = ()  # to be read without a prompt, and kept from edits unless editable
    skills: tuple[Skill, ...] = ()  # the private folder will have their `skills.copies`
    fenced: bool = False  # it has a home of its own, and can only read the private folder
    may_sign_in: bool = False  # it has nothing to work on yet, and its user can sign in nowhere else


@dataclass(frozen=True)
class Handover:
    """A conversation that another harness began."""

    history: Sequence[Remark]  # the user's first and the agent's last
    options: Options
    scratch: str  # a folder to write to, which is removed afterwards


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    environment: Mapping[str, str]  # whole, not additions
    files: Mapping[str, str] = field(default_factory=dict)  # name in the private folder → text
    stdin: str | None = None  # the name of one of `files`; without it, stdin is the terminal
    # Keystrokes that roost sends once, at the first `Ready`. Empty if the first message comes another
    # way: then there is nothing to type, but that `Ready` isn't waiting for the user either.
    type_when_ready: str | None = None
    notices: tuple[str, ...] = ()  # a line for each option that this harness can't honour
    # For a chat's reader, which finds it in the `started` entry. It is stored, so it holds no secret.
    setup: Mapping[str, Any] = field(default_factory=dict)


class Reader(Protocol):
    """Turns one process's journal into events. The same entries always give the same events."""

    def read(self, entry: Entry) -> list[AgentEvent]:
        """Never raises, whatever the entry holds. The exit is not the reader's to report."""

    def explain(self, entry: Entry) -> str:
        """What a `hook`, `line` or `finding` entry says, in one line, as evidence for a status."""

    def answer(self, answer: Answer) -> Delivery:
        """How to settle the open permission or question. Raises a `Refusal` if only its terminal can."""

    def interrupt(self) -> Delivery | None:
        """How to end the turn that is running, an open dialog included. None if there is no turn."""

    def transcripts(self) -> Sequence[str]:
        """Glob patterns for the files of JSON lines in which the harness records this conversation."""


class TerminalReader(Reader, Protocol):
    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        """How to give it a message at this point of the journal, or None if that must wait.

        It waits for a dialog to close, and without `now` for the turn to end. `Heard` is the receipt.
        """

    def leftovers(self) -> Sequence[Reply]:
        """What lets go of the hook commands that still wait, though their dialogs have closed."""


class ChatReader(Reader, Protocol):
    """Its transcript comes from the protocol. Of any files that it names, only the usage is taken."""

    def say(self, message: Outgoing) -> Delivery | None:
        """None if it must wait: for the start, for an answer, or without `now` for the turn to end."""

    def owed(self) -> Mapping[str, Write]:
        """What the protocol asks of roost at this point and has not got, by a key that never changes."""

    def gleanings(self) -> list[Gleaning | Cost]:
        """What is new or changed since the last call."""


class TranscriptReader(Protocol):
    """Reads one such file from its first line. The same line may be read again, by another reader."""

    def read(self, line: Mapping[str, Any]) -> Sequence[Gleaning]:
        """Never raises. Each has the line's own time, by which those of earlier processes are left out."""


class Harness(Protocol):
    @property
    def facts(self) -> "HarnessFacts": ...

    async def version(self, around: Surroundings) -> str | None: ...

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn: ...

    async def models(self, around: Surroundings) -> list[Model]: ...

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        """Raises a `Refusal` for options that can't work."""

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        """What it needs of the user's in a private home. `outside` is the user's own machine."""

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        """The names of those that it would have, without starting any. None if it doesn't tell."""

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        """Store the history in the harness's own format, and return the conversation to continue.

        Raises a `Refusal` if it can't. roost then briefs the agent in a first message.
        """

    def reader(self) -> TerminalReader: ...

    def chat_reader(self) -> ChatReader: ...

    def transcript_reader(self) -> TranscriptReader: ...

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        """From the body of an OTLP export. Never raises."""


@dataclass(frozen=True)
class OwnPath:
    """Where a harness finds skills, or its login, by itself."""

    below: str
    home: str | None = None  # the folder of the user's home that it is below; None for a checkout
    variable: str = ""  # names another folder in the place of that one

    def path(self, environment: Mapping[str, str], checkout: str) -> str:
        if self.home is None:
            return f"{checkout}/{self.below}"
        base = environment.get(self.variable) or f"{environment.get('HOME', '')}/{self.home}"
        return f"{base}/{self.below}"


@dataclass(frozen=True)
class HarnessFacts:
    name: str  # as typed: "claude"
    title: str  # as shown: "Claude Code"
    program: tuple[str, ...]  # the default of its `command` setting
    tested_version: str | None = None
    install_hint: str = ""
    sign_in_hint: str = ""
    fenced_sign_in_hint: str = "Give it its key with `roost secret set NAME`."
    # Globs, from the top of a checkout, for the files that set this agent up. `**` spans folders.
    setup_files: tuple[str, ...] = ()
    # Variables that say where it keeps settings and conversations. roost stores their values.
    config_variables: tuple[str, ...] = ()
    # Variables that sign it in. roost stores only their names.
    provider_variables: tuple[str, ...] = ()
    skill_folders: tuple[OwnPath, ...] = ()
    login_files: tuple[OwnPath, ...] = ()  # never copied as they are
    # Kept when a workspace goes. They hold no login, and a conversation's id is in the path of its file.
    conversation_folders: tuple[OwnPath, ...] = ()
    accounts: AccountUse = field(default_factory=AccountUse)
    mcp_client: str = ""  # a part of the name by which it introduces itself to an MCP server
    app: DesktopApp | None = None
    has_terminal: bool = True  # False: it runs only as a chat
    goes_on_after_a_limit: bool = False  # by itself, in a terminal, a while after the reset
    asks_permission: bool = True  # False: it runs every tool unasked
    enforces_readonly: bool = True
    guards_grants: Guard = "edits"
    lists_efforts: bool = True  # False: `models` may leave them out, and the agent judges an effort itself
    reports_each_response: bool = True  # False: one `Response` stands for a whole run
    real: bool = True  # False keeps it out of `doctor` and `models`
