"""Another harness's history as a conversation of opencode's, through its own import."""

import asyncio
import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from roost.agents.arguments import Arguments
from roost.agents.documents import Document, list_at, parse_json, text_at
from roost.agents.harness import Handover, Surroundings
from roost.agents.opencode.grammar import GRAMMAR, MODEL, new_conversation
from roost.agents.opencode.probes import version
from roost.agents.opencode.settings import own_folder, users_settings
from roost.agents.probes import no_answer
from roost.agents.requests import headline
from roost.model.errors import Refusal
from roost.model.transcript import Remark

_UNSPENT = {"cost": 0, "tokens": {"input": 0, "output": 0, "reasoning": 0, "cache": {"read": 0, "write": 0}}}
_ANOTHER_MODEL = {"providerID": "roost", "id": "handover"}


@dataclass(frozen=True)
class _Message:
    id: str
    at: int  # in milliseconds
    is_users: bool
    text: str


async def take_over(around: Surroundings, handover: Handover) -> str:
    arguments = Arguments(GRAMMAR, around.program, handover.options.arguments)
    installed, settings = await asyncio.gather(version(around), users_settings(around))
    conversation, messages = new_conversation(), list(_messages(handover.history))
    agent = arguments.last("--agent") or text_at(settings, "default_agent") or "build"
    info: Document = {
        "id": conversation,
        "projectID": "global",  # the import puts in that of its folder
        "title": headline(messages[0].text),
        "time": {"created": messages[0].at, "updated": messages[-1].at},
    }
    question: tuple[str, ...]
    if installed and installed.startswith("1."):
        named = arguments.last("--model") or handover.options.model
        model = await _model(
            around, named or text_at(settings, "agent", agent, "model") or text_at(settings, "model")
        )
        info |= {"slug": "handover", "directory": around.folder, "version": installed}
        entries = list(_entries_of_version_1(messages, conversation, agent, model, around.folder))
        question = ("import",)
    else:
        info |= {"location": {"directory": around.folder}, **_UNSPENT}
        entries = list(_entries_of_version_2(messages, agent))
        question = ("session", "import", "--standalone")

    path = f"{handover.scratch}/{conversation}.json"
    await around.write(path, json.dumps({"info": info, "messages": entries}))
    output = await around.run([*arguments.program, *question, path])
    if output.status != 0 or f"Imported session: {conversation}" not in output.stdout:
        raise no_answer("opencode", "import the history", output)
    return conversation


def _messages(history: Sequence[Remark]) -> Iterator[_Message]:
    """opencode orders them by time and by id, and begins its own ids with the time."""
    at, last = 0, int(history[-1].at * 1000)
    for order, remark in enumerate(history, last * 0x1000 - len(history)):
        at = max(at, int(remark.at * 1000))
        yield _Message(
            f"msg_{order % 2**48:012x}{secrets.token_hex(7)}", at, remark.by == "user", remark.text
        )


async def _model(around: Surroundings, name: str) -> Document:
    """Version 1 goes on with the model of the last message, so this must be the one that it would choose."""
    if found := MODEL.fullmatch(name):
        return {key: found[key] for key in ("providerID", "modelID")}
    state = await around.read(f"{own_folder(around, 'XDG_STATE_HOME', '.local/state')}/model.json")
    for recent in list_at(parse_json(state), "recent"):
        return {key: text_at(recent, key) for key in ("providerID", "modelID")}
    raise Refusal("opencode 1 imports a history only for a known model.", hint="Name one with --model.")


def _entries_of_version_1(
    messages: Sequence[_Message], conversation: str, agent: str, model: Document, folder: str
) -> Iterator[Document]:
    for index, message in enumerate(messages):
        info: Document = {"id": message.id, "sessionID": conversation, "agent": agent}
        if message.is_users:
            info |= {"role": "user", "time": {"created": message.at}, "model": model}
        else:
            info |= {
                "role": "assistant",
                "time": {"created": message.at, "completed": message.at},
                "parentID": messages[index - 1].id,
                "mode": agent,
                "path": {"cwd": folder, "root": folder},
                "finish": "stop",
                **model,
                **_UNSPENT,
            }
        place = {"id": message.id.replace("msg_", "prt_"), "sessionID": conversation, "messageID": message.id}
        yield {"info": info, "parts": [place | {"type": "text", "text": message.text}]}


def _entries_of_version_2(messages: Sequence[_Message], agent: str) -> Iterator[Document]:
    for message in messages:
        time = {"created": message.at}
        if message.is_users:
            yield {"id": message.id, "type": "user", "time": time, "text": message.text}
            continue
        yield {
            "id": message.id,
            "type": "assistant",
            "time": time | {"completed": message.at},
            "agent": agent,
            "model": _ANOTHER_MODEL,
            "content": [{"type": "text", "text": message.text}],
            "finish": "stop",
        }
        yield {"id": f"{message.id}z", "type": "idle", "time": time, "outcome": "succeeded"}
