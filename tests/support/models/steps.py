"""What a scripted model can do in one reply. Each API words these for its own agent."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Say:
    """Answer with text, which ends the turn. A `thought` comes before it, as reasoning."""

    text: str
    thought: str = ""


@dataclass(frozen=True)
class Write:
    """Create a file with the agent's own editing tool."""

    path: str
    text: str


@dataclass(frozen=True)
class Run:
    """Run a shell command. With `escalate`, an agent that has a sandbox asks to leave it."""

    command: str
    escalate: bool = False


@dataclass(frozen=True)
class Call:
    """Call any tool: the agent's own, or one of an MCP `server`."""

    tool: str
    arguments: dict = field(default_factory=dict)
    server: str | None = None


@dataclass(frozen=True)
class Ask:
    """Ask the user with the agent's own tool, which waits for the answer."""

    question: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Delegate:
    """Start a subagent, which takes its steps from the same script."""

    task: str


@dataclass(frozen=True)
class Fail:
    """Answer with an HTTP error."""

    status: int
    message: str
    kind: str | None = None  # the API's own name for it
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class OverLimit:
    """Say that the account has used up its plan until a time, in seconds since the epoch."""

    resets_at: int


@dataclass(frozen=True)
class Overloaded:
    """Say that the model is at capacity."""


@dataclass(frozen=True)
class Hold:
    """Keep the agent waiting in the middle of its turn until `release`, then do `step`."""

    step: Say | Write | Run | Call | Ask | Delegate | Fail | OverLimit | Overloaded
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)

    def wait_until_reached(self, timeout=60):
        assert self.reached.wait(timeout), f"The agent never asked for {self.step}."

    def release(self):
        self.released.set()
