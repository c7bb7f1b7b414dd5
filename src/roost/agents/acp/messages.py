"""The protocol's messages, which are JSON-RPC."""

import roost
from roost.agents.documents import Document

VERSION = 1

UNKNOWN_METHOD = -32601
NEEDS_A_LOGIN = -32000
NOT_FOUND = -32002

# roost offers neither files nor terminals, so the agent uses its own tools, as it does without roost.
GREETING: Document = {
    "protocolVersion": VERSION,
    "clientInfo": {"name": "roost", "version": roost.__version__},
    "clientCapabilities": {"elicitation": {"form": {}}, "session": {"notices": {}, "compaction": {}}},
}


def request(key: str, method: str, params: Document) -> Document:
    return {"jsonrpc": "2.0", "id": key, "method": method, "params": params}


def cancellation(session: str) -> Document:
    return {"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": session}}


def reply(to: Document, result: Document) -> Document:
    return {"jsonrpc": "2.0", "id": to.get("id"), "result": result}


def not_offered(to: Document) -> Document:
    error = {"code": UNKNOWN_METHOD, "message": "roost does not offer this."}
    return {"jsonrpc": "2.0", "id": to.get("id"), "error": error}


def text_block(text: str) -> Document:
    return {"type": "text", "text": text}
