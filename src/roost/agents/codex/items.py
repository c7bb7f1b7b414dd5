"""The items of Codex's app-server, as parts of a transcript."""

from dataclasses import replace

from roost.agents.codex import calls
from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.notebook import Notebook
from roost.model.tasks import Step
from roost.model.transcript import Notice, Part, ToolCall, ToolState, Words

_STATES: dict[str, ToolState] = {"failed": "failed", "declined": "refused", "interrupted": "interrupted"}
_REFUSALS_OF_AN_MCP_CALL = ("user rejected", "user cancelled", "requires approval")


def finished(item: Document, at: float, notebook: Notebook) -> Part | None:
    """None if it has nothing to show. The notebook keeps its pictures."""
    key = text_at(item, "id")
    match text_at(item, "type"):
        case "userMessage":
            urls = (text_at(block, "url") for block in list_at(item, "content"))
            return Words(key, at, "user", calls.texts_in(item, "content"), notebook.pictures(at, *urls))
        case "agentMessage" | "plan" if text := text_at(item, "text"):
            return Words(key, at, "agent", text)
        case "reasoning" if text := _paragraphs(item, "summary") or _paragraphs(item, "content"):
            return Words(key, at, "reasoning", text)
        case "contextCompaction":
            return Notice(key, at, "Codex compacted the conversation.")
    if not (call := call_in(item, at)):
        return None
    error = text_at(item, "error", "message")
    is_refused = any(sign in error for sign in _REFUSALS_OF_AN_MCP_CALL)
    images = (text_at(block, "data") for block in list_at(item, "result", "content"))
    return replace(
        call,
        output=text_at(item, "aggregatedOutput") or calls.texts_in(item, "result", "content") or error,
        state="refused" if is_refused else _STATES.get(text_at(item, "status"), "done"),
        pictures=notebook.pictures(at, *images, text_at(item, "result")),
    )


def call_in(item: Document, at: float) -> ToolCall | None:
    """As it stands while it runs."""
    key = text_at(item, "id")
    match text_at(item, "type"):
        case "commandExecution":
            return calls.command_call(key, at, calls.without_its_shell(text_at(item, "command")))
        case "fileChange":
            return calls.edit_call(key, at, list_at(item, "changes"))
        case "mcpToolCall":
            server, tool = text_at(item, "server"), text_at(item, "tool")
            return calls.mcp_call(key, at, server, tool, table_at(item, "arguments"))
        case "webSearch" if url := text_at(item, "action", "url"):
            return ToolCall(key, at, "web_search", "fetch", url, table_at(item, "action"))
        case "webSearch":
            return ToolCall(key, at, "web_search", "search", text_at(item, "query"), table_at(item, "action"))
        case "imageView":
            return ToolCall(key, at, "view_image", "read", text_at(item, "path"))
        case "imageGeneration":
            return ToolCall(key, at, "image_generation", subject=text_at(item, "revisedPrompt"))
        case "subAgentActivity" if text_at(item, "kind") == "started":
            return ToolCall(key, at, "spawn_agent", "delegate", text_at(item, "agentPath"))
        case "collabAgentToolCall" if text_at(item, "tool") == "spawnAgent":
            return ToolCall(key, at, "spawn_agent", "delegate", text_at(item, "prompt"))
    return None


def steps_in(holder: Document) -> tuple[Step, ...]:
    plan = list_at(holder, "plan")
    return tuple(Step(text_at(step, "step"), text_at(step, "status") == "completed") for step in plan)


def _paragraphs(item: Document, field: str) -> str:
    return "\n\n".join(filter(None, map(text_at, list_at(item, field))))
