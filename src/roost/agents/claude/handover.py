"""Another harness's history, written as a conversation of Claude Code's own."""

import json
import re
from uuid import uuid4

from roost.agents.claude.settings import projects_folder
from roost.agents.documents import Document
from roost.agents.harness import Handover, Surroundings
from roost.model.times import moment
from roost.model.transcript import Remark

_LONGEST_NAME = 200  # it cuts a longer one too, and finds a conversation in any project's folder


async def record_history(around: Surroundings, handover: Handover) -> str:
    conversation, parent, lines = str(uuid4()), None, []
    for remark in handover.history:
        key = str(uuid4())
        record = {"parentUuid": parent, "uuid": key, "sessionId": conversation, "cwd": around.folder}
        # With spaces in its JSON, the file is found only from its own folder.
        lines.append(json.dumps(record | _record_of(remark), separators=(",", ":")) + "\n")
        parent = key
    project = re.sub(r"[^A-Za-z0-9]", "-", around.folder)[:_LONGEST_NAME]
    await around.write(f"{projects_folder(around)}/{project}/{conversation}.jsonl", "".join(lines))
    return conversation


def _record_of(remark: Remark) -> Document:
    """It names no model, because a resume would go on with that one."""
    role = "user" if remark.by == "user" else "assistant"
    content = remark.text if remark.by == "user" else [{"type": "text", "text": remark.text}]
    at = moment(remark.at)
    return {"type": role, "timestamp": at, "message": {"role": role, "content": content}}
