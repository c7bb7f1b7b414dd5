"""The part of MCP that a server with only tools needs.

The bridge has just the standard library, so this is written out, and the other two doors share it.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from roost import __version__
from roost.model.errors import Invalid
from roost.model.input_limits import require_within_limits

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # newest first
PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMETERS = -32700, -32600, -32601, -32602

Message = dict[str, Any]


class ToolCall(NamedTuple):
    id: object
    name: str
    arguments: dict[str, Any]


def respond(message: object, catalogue: Mapping[str, Any]) -> Message | ToolCall | None:
    """The reply, or the call to make first, or None for what needs no reply.

    `catalogue` has `instructions` and `tools`.
    """
    if not isinstance(message, dict):
        return failure(None, _INVALID_REQUEST, "A message is one JSON object.")
    if "id" not in message or "method" not in message:
        return None
    key, parameters = message["id"], message.get("params")
    if isinstance(key, list | dict):
        return failure(None, _INVALID_REQUEST, "An id is a string or a number.")
    match message["method"], parameters if isinstance(parameters, dict) else {}:
        case "initialize", given:
            wanted = given.get("protocolVersion")
            greeting = {
                "protocolVersion": wanted if wanted in VERSIONS else VERSIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "roost", "version": __version__},
                "instructions": catalogue["instructions"],
            }
            return success(key, greeting)
        case "ping", _:
            return success(key, {})
        case "tools/list", _:
            return success(key, {"tools": catalogue["tools"]})
        case "tools/call", {"name": str(name), **rest} if isinstance(rest.get("arguments") or {}, dict):
            return _within_limits(ToolCall(key, name, rest.get("arguments") or {}))
        case "tools/call", _:
            return failure(key, _INVALID_PARAMETERS, "A call has a name, and an object of arguments.")
    return failure(key, _NO_SUCH_METHOD, "roost has only tools.")


def _within_limits(call: ToolCall) -> Message | ToolCall:
    """Here as well as at the server, since one that is beyond them might not even get there."""
    try:
        require_within_limits({"name": call.name})
        require_within_limits(call.arguments)
    except Invalid as refusal:
        return success(call.id, tool_result(str(refusal), is_error=True))
    return call


def success(key: object, result: object) -> Message:
    return {"jsonrpc": "2.0", "id": key, "result": result}


def failure(key: object, code: int, message: str) -> Message:
    return {"jsonrpc": "2.0", "id": key, "error": {"code": code, "message": message}}


def tool_result(text: str, *, is_error: bool = False) -> Message:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}
