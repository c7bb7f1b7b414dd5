"""roost among the MCP servers that Claude Code has in every project."""

import json
import posixpath
from collections.abc import Mapping

from roost.agents.connector import CALL_SECONDS, SERVER_NAME, Bridge, is_roosts, users_home
from roost.agents.documents import Document, value_at
from roost.agents.json_edits import with_member, without_member
from roost.model.errors import Invalid

_SERVERS = "mcpServers"
# Without `alwaysLoad` the model has to search for the tools first.
_DEFAULTS = {"type": "stdio", "alwaysLoad": True, "timeout": CALL_SECONDS * 1000}


class ClaudeConnector:
    def config_path(self, environment: Mapping[str, str]) -> str:
        return posixpath.join(environment.get("CLAUDE_CONFIG_DIR") or users_home(environment), ".claude.json")

    def skills_folder(self, environment: Mapping[str, str]) -> str:
        folder = environment.get("CLAUDE_CONFIG_DIR") or posixpath.join(users_home(environment), ".claude")
        return posixpath.join(folder, "skills")

    def with_server(self, config: str, bridge: Bridge) -> str:
        config = config if config.strip() else "{}\n"
        document = _parse(config)
        present = value_at(document, _SERVERS, SERVER_NAME)
        entry = bridge.entry(present, _DEFAULTS)
        if entry == present:
            return config
        if document.get(_SERVERS) is None:
            return with_member(config, [_SERVERS], {SERVER_NAME: entry})
        return with_member(config, [_SERVERS, SERVER_NAME], entry)

    def without_server(self, config: str) -> str:
        document = _parse(config) if config.strip() else {}
        if not is_roosts(value_at(document, _SERVERS, SERVER_NAME)):
            return config
        if len(document[_SERVERS]) > 1:
            return without_member(config, [_SERVERS, SERVER_NAME])
        return without_member(config, [_SERVERS]) if len(document) > 1 else ""


def _parse(config: str) -> Document:
    try:
        document = json.loads(config)
    except json.JSONDecodeError as error:
        raise Invalid(f"It is not valid JSON at line {error.lineno}.", hint="Mend that line.") from None
    if not isinstance(document, dict) or not isinstance(document.get(_SERVERS), dict | None):
        raise Invalid(f"It, or its {_SERVERS}, is not a JSON object.", hint="Mend it.")
    return document
