"""Reading a tool call, as its updates so far describe it."""

import json

from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.notebook import unified_diff
from roost.model.transcript import Action

_ACTIONS: dict[str, Action] = {
    "read": "read",
    "edit": "edit",
    "delete": "edit",
    "move": "edit",
    "search": "search",
    "execute": "run",
    "fetch": "fetch",
}


def action_of(call: Document) -> Action:
    return _ACTIONS.get(text_at(call, "kind"), "other")


def subject_of(call: Document) -> str:
    paths = ", ".join(paths_of(call)) if action_of(call) in ("read", "edit") else ""
    return text_at(call, "rawInput", "command") or paths or text_at(call, "title")


def paths_of(call: Document) -> list[str]:
    named = (text_at(each, "path") for each in (*list_at(call, "locations"), *list_at(call, "content")))
    return list(dict.fromkeys(filter(None, named)))


def output_of(call: Document) -> str:
    texts = (text_at(each, "content", "text") for each in list_at(call, "content"))
    if shown := "\n".join(filter(None, texts)) or text_at(call, "rawOutput"):
        return shown
    raw = table_at(call, "rawOutput")
    return json.dumps(raw, ensure_ascii=False) if raw else ""


def images_of(call: Document) -> list[str]:
    blocks = (table_at(each, "content") for each in list_at(call, "content"))
    return [text_at(block, "data") for block in blocks if block.get("type") == "image"]


def diff_of(call: Document) -> str:
    return "".join(
        unified_diff(text_at(each, "path"), _old_text(each), text_at(each, "newText"))
        for each in list_at(call, "content")
        if text_at(each, "type") == "diff"
    )


def _old_text(diff: Document) -> str | None:
    return None if diff.get("oldText") is None else text_at(diff, "oldText")
