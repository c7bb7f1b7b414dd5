"""The seam through which roost registers itself with an agent that the user starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from roost.agents.documents import Document, list_at, table_at
from roost.model.errors import Invalid, Refusal

SERVER_NAME = "roost"
# Far above the 45 s of `ask_user`, because a call may also have to wait for roost's server to start.
CALL_SECONDS = 600


@dataclass(frozen=True)
class Bridge:
    """How to run `roost mcp`."""

    command: Sequence[str]
    variables: Mapping[str, str]

    def entry(self, present: object, defaults: Mapping[str, Any]) -> Document:
        """What the config should hold. What the user added to or tuned in a `present` entry stays."""
        if present is not None and not is_roosts(present):
            raise Refusal(
                f"It already has another MCP server named {SERVER_NAME}.", hint="Rename or remove that one."
            )
        theirs = {name: value for name, value in table_at(present, "env").items() if name != "ROOST_HOME"}
        running = {
            "command": self.command[0],
            "args": [*self.command[1:]],
            "env": theirs | {**self.variables},
        }
        return {**running, **defaults, **table_at(present), **running}


class Connector(Protocol):
    """Turns a config's old text into its new text. Both ways raise a `Refusal` for text that is broken."""

    def config_path(self, environment: Mapping[str, str]) -> str: ...

    def skills_folder(self, environment: Mapping[str, str]) -> str: ...

    def with_server(self, config: str, bridge: Bridge) -> str:
        """A config that doesn't exist yet is empty text."""

    def without_server(self, config: str) -> str:
        """Empty text if roost's entry was all that it held."""


def is_roosts(entry: object) -> bool:
    return list_at(entry, "args")[-1:] == ["mcp"]


def users_home(environment: Mapping[str, str]) -> str:
    if not environment.get("HOME"):
        raise Invalid("HOME is not set, so the agent's config can't be found.", hint="Set HOME.")
    return environment["HOME"]


def line_ending(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
