"""roost's MCP server in Claude Code, and the user's own servers."""

import posixpath
from collections.abc import Sequence
from pathlib import PurePosixPath

from roost.agents.arguments import Arguments
from roost.agents.checkouts import main_checkout
from roost.agents.claude.grammar import GRAMMAR
from roost.agents.claude.settings import stored_state
from roost.agents.documents import Document, list_at, parse_json, table_at
from roost.agents.harness import Surroundings
from roost.model.options import Options

ALL_TOOLS = "mcp__roost"  # as a rule of permission
LONGEST_WAIT = 2_000_000  # seconds; its timers overflow at 2**31 milliseconds


def config_for(bridge: Sequence[str]) -> Document:
    server = {
        "type": "stdio",
        "command": bridge[0],
        "args": list(bridge[1:]),
        "alwaysLoad": True,  # or the tools hide behind a search
        "timeout": LONGEST_WAIT * 1000,
    }
    return {"mcpServers": {"roost": server}}


async def configured_servers(around: Surroundings, options: Options) -> list[str]:
    """From its files, because `claude mcp list` starts every server."""
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    given = [
        parse_json(value) or await _read(around, posixpath.join(around.folder, value))
        for value in arguments.values("--mcp-config")
    ]
    names = _names(*given)
    if not arguments.first_of("--strict-mcp-config"):
        names |= await _in_its_files(around)
    return sorted(names)


async def _in_its_files(around: Surroundings) -> set[str]:
    state = await stored_state(around)
    folders = [around.folder, *map(str, PurePosixPath(around.folder).parents)]
    known = table_at(state, "projects")
    checkouts = [await main_checkout(around, folder) for folder in folders]
    project = next((table_at(known, checkout) for checkout in checkouts if checkout in known), {})
    shared = [await _read(around, posixpath.join(folder, ".mcp.json")) for folder in folders]
    switched_off = [*list_at(project, "disabledMcpServers"), *list_at(project, "disabledMcpjsonServers")]
    return {name for name in _names(state, project, *shared) if name not in switched_off}


async def _read(around: Surroundings, path: str) -> Document:
    return parse_json(await around.read(path)) or {}


def _names(*configs: Document) -> set[str]:
    return {name for config in configs for name in table_at(config, "mcpServers")}
