"""A rollout has the app-server's items in another spelling."""

import shlex
from urllib.parse import unquote

from roost.agents.codex.calls import texts_in
from roost.agents.documents import Document, list_at, table_at, text_at

# Conversations that an older Codex began have these events in the place of items.
_OLDER_EVENTS = {
    "user_message": "userMessage",
    "agent_message": "agentMessage",
    "agent_reasoning": "reasoning",
}


def item_in(event: Document, key: str) -> Document:
    """Empty if it has none. `key` is the id for one that has none of its own."""
    if kind := _OLDER_EVENTS.get(text_at(event, "type")):
        text = text_at(event, "message") or text_at(event, "text")
        return {"type": kind, "id": key, "text": text, "summary": [text], "content": [{"text": text}]}
    return _respelt(table_at(event, "item")) if text_at(event, "type") == "item_completed" else {}


def _respelt(item: Document) -> Document:
    kind = text_at(item, "type")
    return item | {"type": kind[:1].lower() + kind[1:]} | _differences(kind, item)


def _differences(kind: str, item: Document) -> Document:
    match kind:
        case "AgentMessage":
            return {"text": texts_in(item, "content")}
        case "Reasoning":
            return {"summary": item.get("summary_text"), "content": item.get("raw_content")}
        case "CommandExecution":
            command = shlex.join(map(text_at, list_at(item, "command")))
            return {"command": command, "aggregatedOutput": item.get("aggregated_output")}
        case "FileChange":
            return {"changes": [_change(path, change) for path, change in table_at(item, "changes").items()]}
        case "ImageView":
            return {"path": unquote(text_at(item, "path").removeprefix("file://"))}
        case "ImageGeneration":
            return {"revisedPrompt": item.get("revised_prompt")}
        case "SubAgentActivity":
            return {"agentPath": item.get("agent_path")}
        case "CollabAgentToolCall" if text_at(item, "tool") == "spawn_agent":
            return {"tool": "spawnAgent"}
    return {}


def _change(path: str, change: object) -> Document:
    return {
        "path": path,
        "kind": change,
        "diff": text_at(change, "unified_diff") or text_at(change, "content"),
    }
