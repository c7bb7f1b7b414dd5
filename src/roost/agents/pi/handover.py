"""Writes another harness's history as a conversation of pi's."""

import json

from roost.agents.documents import Document, text_at
from roost.agents.harness import Handover, Surroundings
from roost.agents.pi.grammar import arguments_of
from roost.agents.pi.probes import new_conversation
from roost.model.errors import Refusal
from roost.model.times import moment
from roost.model.transcript import Remark

_FORMAT = 3
# pi resumes with the model of the last answer, unless that has this API. Then it chooses as at a fresh start.
_NO_MODEL = {"api": "pi-virtual", "provider": "roost", "model": "handover"}
_NOTHING = dict.fromkeys(("input", "output", "cacheRead", "cacheWrite"), 0)


async def take_over(around: Surroundings, handover: Handover) -> str:
    arguments = arguments_of(around.program, handover.options.arguments)
    arguments.refuse(["--no-session"], "keeps no conversation to put a history in", "Leave it out.")
    state = await new_conversation(around, arguments)
    conversation, path = text_at(state, "sessionId"), text_at(state, "sessionFile")
    if not conversation or not path:
        raise Refusal("pi doesn't say where it keeps conversations.", hint="See `roost doctor`.")
    began = moment(handover.history[0].at)
    header = {
        "type": "session",
        "version": _FORMAT,
        "id": conversation,
        "timestamp": began,
        "cwd": around.folder,
    }
    entries = [_entry(number, remark) for number, remark in enumerate(handover.history)]
    await around.write(path, "".join(json.dumps(line) + "\n" for line in (header, *entries)))
    return conversation


def _entry(number: int, remark: Remark) -> Document:
    message: Document = {
        "role": "user",
        "content": [{"type": "text", "text": remark.text}],
        "timestamp": int(remark.at * 1000),
    }
    if remark.by == "agent":
        usage = {**_NOTHING, "totalTokens": 0, "cost": {**_NOTHING, "total": 0}}
        message |= {"role": "assistant", **_NO_MODEL, "usage": usage, "stopReason": "stop"}
    return {
        "type": "message",
        "id": f"{number:08x}",
        "parentId": f"{number - 1:08x}" if number else None,
        "timestamp": moment(remark.at),
        "message": message,
    }
