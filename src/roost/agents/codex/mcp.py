"""roost's MCP server in Codex, and the user's own servers."""

from collections.abc import Sequence

from roost.agents.codex.overrides import override
from roost.agents.documents import Document, table_at, value_at

_LONGEST_WAIT = 2_000_000  # seconds


def server_flags(bridge: Sequence[str]) -> list[str]:
    server = {
        "command": bridge[0],
        "args": list(bridge[1:]),
        "enabled": True,
        "default_tools_approval_mode": "approve",
        "tool_timeout_sec": _LONGEST_WAIT,
        # Or the model calls them from a script, which it may leave behind unanswered.
        "omit_tools_from": ["deferred", "code_mode"],
    }
    return override("mcp_servers.roost", server)


def servers_in(config: Document) -> list[str]:
    servers = table_at(config, "mcp_servers")
    return sorted(name for name in servers if value_at(servers, name, "enabled") is not False)
