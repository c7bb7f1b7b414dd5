"""A transcript, worded for an agent that takes the conversation over."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal

from roost.model.changes import FileChange
from roost.model.text import shortened
from roost.model.transcript import Ask, Part, Plan, Remark, ToolCall, Words

# In characters. Files can be read again, so little of each result is worth its room.
_OF_A_RESULT = 2_000
_OF_THE_GOAL = 8_000
_OF_THE_LATEST_TURNS = 16_000
_MOST_FILES = 100

_PREFACE = (
    "[This conversation began with another agent. Its tool calls are described in square brackets. "
    "Use your own tools, and don't write such descriptions.]"
)
_OPENING = "You are taking over a conversation from another agent, in the same folder. This is a brief of it."
_NO_MESSAGE = "Say in a sentence where the work stands, and wait for the user."


def history_of(parts: Iterable[Part]) -> list[Remark]:
    """Tool calls become text: an API may refuse calls of tools that it wasn't offered."""
    said = [remark for part in parts if (remark := _remark(part))]
    history = []
    for by, group in groupby(said, key=lambda remark: remark.by):
        remarks = list(group)
        history.append(Remark(by, "\n\n".join(remark.text for remark in remarks), remarks[0].at))
    if history and history[0].by == "agent":
        history.insert(0, Remark("user", "[The first message is not on record.]", history[0].at))
    if history and history[-1].by == "user":
        history.append(Remark("agent", "[The turn was cut off here.]", history[-1].at))
    return history


def introduced(history: Sequence[Remark]) -> list[Remark]:
    """After the first message's own text, from which harnesses make a conversation's title."""
    return [replace(history[0], text=f"{history[0].text}\n\n{_PREFACE}"), *history[1:]]


def brief(parts: Sequence[Part], files: Sequence[FileChange] | None, message: str | None) -> str:
    """A first message that stands in for the history. `files` is None where roost can't tell."""
    goal, *turns = history_of(parts)
    plan = next((part for part in reversed(parts) if isinstance(part, Plan)), None)
    sections = {
        "The goal": shortened(goal.text, _OF_THE_GOAL),
        "The latest turns": _latest(turns),
        "The plan": _steps(plan) if plan else "",
        "The change so far": "" if files is None else _listed(files),
        "Now": message or _NO_MESSAGE,
    }
    return "\n\n".join([_OPENING, *(f"## {title}\n{text}" for title, text in sections.items() if text)])


def _remark(part: Part) -> Remark | None:
    def remark(by: Literal["user", "agent"], *lines: str) -> Remark | None:
        text = "\n".join(filter(None, lines))
        return Remark(by, text, part.at) if text.strip() else None

    match part:
        case Words(kind="user", text=text) if text.startswith(_OPENING):  # the rest of it is here already
            return remark("user", text.rpartition("\n\n## Now\n")[2])
        case Words(kind="user" | "agent" as by):
            return remark(by, part.text, *("[An image, which is not carried over.]" for _ in part.pictures))
        case ToolCall():
            given = part.subject or json.dumps(dict(part.input), ensure_ascii=False)
            call = f"[Tool {part.name}, {part.state}: {shortened(given, _OF_A_RESULT)}]"
            return remark("agent", call, shortened(part.diff or part.output, _OF_A_RESULT))
        case Plan():
            return remark("agent", "[The plan]", _steps(part))
        case Ask(answer=str(answer)):
            return remark("user", f"[In answer to: {part.text}]", answer)
    return None


def _latest(turns: Sequence[Remark]) -> str:
    texts: list[str] = []
    room = _OF_THE_LATEST_TURNS
    for remark in reversed(turns):
        text = f"{remark.by.capitalize()}: {shortened(remark.text, _OF_THE_LATEST_TURNS // 4)}"
        if (room := room - len(text)) < 0:
            break
        texts.insert(0, text)
    return "\n\n".join(texts)


def _steps(plan: Plan) -> str:
    return "\n".join(f"- [{'x' if step.done else ' '}] {step.text}" for step in plan.steps)


def _listed(files: Sequence[FileChange]) -> str:
    lines = [
        f"- {file.path}: {file.status}" + ("" if file.added is None else f", +{file.added} -{file.removed}")
        for file in files[:_MOST_FILES]
    ]
    more = [f"- and {len(files) - _MOST_FILES:,} more"] if len(files) > _MOST_FILES else []
    return "\n".join([*lines, *more]) or "No file has changed."
