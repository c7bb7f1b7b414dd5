"""roost's MCP server in Codex, and the user's own servers."""

from collections.abc import Sequence

from roost.agents.codex.overrides import override
from roost.agents.documents import Document, table_at, value_at

_LONGEST_WAIT = 2_000_000  # seconds
_TIME_TO_START = 60  # seconds
_HARMLESS = ("env", "env_vars", "environment_id")


def server_flags(bridge: Sequence[str], config: Document) -> list[str]:
    server = {
        "command": bridge[0],
        "args": list(bridge[1:]),
        "enabled": True,
        "required": True,  # or the first turn may begin without its tools
        "startup_timeout_sec": _TIME_TO_START,
        "default_tools_approval_mode": "approve",
        "tool_timeout_sec": _LONGEST_WAIT,
        # Or the model calls them from a script, which it may leave behind unanswered.
        "omit_tools_from": ["deferred", "code_mode"],
    }
    # It merges an entry of the user's into ours, and no flag can take a key such as `url` away.
    theirs = table_at(config, "mcp_servers", "roost")
    if any(value is not None and key not in (*server, *_HARMLESS) for key, value in theirs.items()):
        return [*override("mcp_servers.roost.enabled", False), *override("mcp_servers.roost_session", server)]
    return override("mcp_servers.roost", server)


def servers_in(config: Document) -> list[str]:
    servers = table_at(config, "mcp_servers")
    return sorted(name for name in servers if value_at(servers, name, "enabled") is not False)
