"""roost among the MCP servers that Codex has in every project."""

import posixpath
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from roost.agents.connector import CALL_SECONDS, SERVER_NAME, Bridge, is_roosts, line_ending, users_home
from roost.agents.documents import Document, table_at, value_at
from roost.model.errors import Invalid, Refusal

_SERVERS = "mcp_servers"
_DEFAULTS = {
    # Otherwise every call asks first, and under `codex exec` fails.
    "default_tools_approval_mode": "approve",
    # Otherwise the model calls from a script, which can end its turn while a question is open.
    "omit_tools_from": ["deferred", "code_mode"],
    "tool_timeout_sec": CALL_SECONDS,
}
_HEADER = rf"""[ \t]*\[ *["']?{_SERVERS}["']? *\. *["']?{SERVER_NAME}["']? *[.\]]"""
# A table of roost's, with the blank line before it. Comments after its last key belong to what follows.
_TABLE = re.compile(
    rf"(?:^\r?\n)?^{_HEADER}.*\n?(?:(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#\[].*\n?)*", re.MULTILINE
)


class CodexConnector:
    def config_path(self, environment: Mapping[str, str]) -> str:
        return posixpath.join(_codex_home(environment), "config.toml")

    def skills_folder(self, environment: Mapping[str, str]) -> str:
        return posixpath.join(_codex_home(environment), "skills")

    def with_server(self, config: str, bridge: Bridge) -> str:
        before = _parse(config)
        present = value_at(before, _SERVERS, SERVER_NAME)
        entry = bridge.entry(present, _DEFAULTS)
        if entry == present:
            return config
        wanted = before | {_SERVERS: table_at(before, _SERVERS) | {SERVER_NAME: entry}}
        if _means(appended := _appended(config, entry), wanted):
            return appended
        return _edited(config, entry, wanted)

    def without_server(self, config: str) -> str:
        wanted = _parse(config)
        if not is_roosts(value_at(wanted, _SERVERS, SERVER_NAME)):
            return config
        del wanted[_SERVERS][SERVER_NAME]
        # By lines where that works: tomlkit would take the next table's comments along.
        if _means(cut := _TABLE.sub("", config), wanted):
            return cut
        return _edited(config, None, wanted)


def _codex_home(environment: Mapping[str, str]) -> str:
    return environment.get("CODEX_HOME") or posixpath.join(users_home(environment), ".codex")


def _parse(config: str) -> Document:
    try:
        document = tomllib.loads(config)
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"It is not valid TOML: {error}.", hint="Mend that line.") from None
    if not isinstance(document.get(_SERVERS, {}), dict):
        raise Invalid(f"Its {_SERVERS} is not a table.", hint="Mend it.")
    return document


def _means(config: str, wanted: Document) -> bool:
    try:
        return {_SERVERS: {}} | tomllib.loads(config) == {_SERVERS: {}} | wanted
    except tomllib.TOMLDecodeError:
        return False


def _appended(config: str, entry: Document) -> str:
    import tomlkit  # only here: the server starts sooner without it

    table = f"[{_SERVERS}.{SERVER_NAME}]\n" + tomlkit.dumps({key: _inline(entry[key]) for key in entry})
    gap = "" if not config else "\n" if config.endswith("\n") else "\n\n"
    return config + (gap + table).replace("\n", line_ending(config))


def _edited(config: str, entry: Document | None, wanted: Document) -> str:
    """For an entry that is there already, and for servers that are written as an inline table."""
    import tomlkit

    document: Any = tomlkit.parse(config)
    servers = document[_SERVERS]
    if entry is None:
        del servers[SERVER_NAME]
    elif SERVER_NAME not in servers:
        servers[SERVER_NAME] = _inline(entry)
    else:
        for key, value in entry.items():
            if servers[SERVER_NAME].get(key) != value:
                servers[SERVER_NAME][key] = _inline(value)
    if not _means(edited := tomlkit.dumps(document), wanted):
        raise Refusal(
            "roost can't edit it without changing other settings.",
            hint=f"Write each of its MCP servers as a [{_SERVERS}.NAME] table.",
        )
    return edited


def _inline(value: object) -> object:
    import tomlkit

    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
