"""The table of harnesses that `roost connect` can set up."""

from roost.agents.claude.connecting import ClaudeConnector
from roost.agents.codex.connecting import CodexConnector
from roost.agents.connector import Connector
from roost.model.errors import NotFound

CONNECTORS: dict[str, Connector] = {"claude": ClaudeConnector(), "codex": CodexConnector()}


def connector_named(harness: str) -> Connector:
    if harness not in CONNECTORS:
        raise NotFound(f"roost can't connect to {harness}.", hint=f"Choose {' or '.join(CONNECTORS)}.")
    return CONNECTORS[harness]
