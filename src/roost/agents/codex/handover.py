"""Another agent's history, written as a rollout of Codex's."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from uuid import uuid4

from roost.agents.arguments import Arguments
from roost.agents.codex.app_server import read_config
from roost.agents.codex.grammar import GRAMMAR
from roost.agents.codex.home import rollout_folder, with_profile
from roost.agents.documents import Document, text_at
from roost.agents.harness import Handover, Surroundings
from roost.model.times import moment
from roost.model.transcript import Remark

_Record = tuple[float, str, Document]


async def write_rollout(around: Surroundings, handover: Handover, version: str) -> str:
    """`version` is that of the Codex whose format this is."""
    thread, began = str(uuid4()), handover.history[0].at
    meta = {
        "id": thread,
        "timestamp": moment(began),
        "cwd": around.folder,
        "originator": "roost",
        "cli_version": version,
        "source": "cli",
        "model_provider": await _provider(around, handover),
        "history_mode": "paginated",  # or it goes on in an older format, which records few tool calls
    }
    records = [(began, "session_meta", meta), *_turns(thread, handover.history)]
    text = "".join(
        json.dumps({"timestamp": moment(at), "ordinal": ordinal, "type": kind, "payload": payload}) + "\n"
        for ordinal, (at, kind, payload) in enumerate(records)
    )
    name = f"{datetime.fromtimestamp(began, UTC):%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{thread}.jsonl"
    await around.write(f"{rollout_folder(around)}/{name}", text)
    return thread


async def _provider(around: Surroundings, handover: Handover) -> str:
    """A conversation stays with the one that its rollout names."""
    arguments = Arguments(GRAMMAR, around.program, handover.options.arguments)
    config = await with_profile(around, arguments, await read_config(around, arguments))
    return text_at(config, "model_provider") or "openai"


def _turns(thread: str, history: Sequence[Remark]) -> Iterator[_Record]:
    for asked, answered in zip(history[::2], history[1::2], strict=True):
        turn = {"turn_id": str(uuid4())}
        yield asked.at, "event_msg", {"type": "task_started", **turn}
        for remark in (asked, answered):
            message, item = _for_the_model(remark), _for_the_screen(remark)
            event = {"thread_id": thread, **turn, "item": item, "completed_at_ms": int(remark.at * 1000)}
            yield remark.at, "response_item", message
            yield remark.at, "event_msg", {"type": "item_completed", **event}
        yield answered.at, "event_msg", {"type": "task_complete", **turn, "last_agent_message": None}


def _for_the_model(remark: Remark) -> Document:
    role, kind = ("user", "input_text") if remark.by == "user" else ("assistant", "output_text")
    return {"type": "message", "role": role, "content": [{"type": kind, "text": remark.text}]}


def _for_the_screen(remark: Remark) -> Document:
    item, kind = ("UserMessage", "text") if remark.by == "user" else ("AgentMessage", "Text")
    return {"type": item, "id": str(uuid4()), "content": [{"type": kind, "text": remark.text}]}
