"""The list of tasks that Claude Code keeps for itself."""

import asyncio
from collections.abc import Iterable

from roost.agents.claude.settings import config_folder
from roost.agents.documents import Document, list_at, parse_json, table_at, text_at
from roost.agents.harness import Surroundings
from roost.model.tasks import Step

PLAN_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet")

_AT_ONCE = 16
_KEPT = ("id", "subject", "status")


class TaskList:
    def __init__(self, tasks: Iterable[object] = ()) -> None:
        self._steps = _by_id(tasks)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self._steps.values())

    def follow(self, tool: str, given: Document, details: Document) -> None:
        """Take in a call of one of `PLAN_TOOLS` that succeeded."""
        key, status = text_at(given, "taskId"), text_at(given, "status")
        match tool:
            case "TodoWrite":
                todos = list_at(given, "todos")
                self._steps = {f"todo {n}": _step(todo, "content") for n, todo in enumerate(todos)}
            case "TaskList":
                self._steps = _by_id(list_at(details, "tasks"))
            case "TaskCreate":
                self._steps |= _by_id([table_at(details, "task")])
            case "TaskUpdate" if status == "deleted":
                self._steps.pop(key, None)
            case "TaskUpdate" if step := self._steps.get(key):
                done = status == "completed" if status else step.done
                self._steps[key] = Step(text_at(given, "subject") or step.text, done)


async def stored_tasks(around: Surroundings, conversation: str) -> list[Document]:
    """A resumed chat isn't told of them, and its updates name them by number alone."""
    folder, first = f"{config_folder(around)}/tasks/{conversation}", 1
    tasks: list[Document] = []
    while True:
        texts = await asyncio.gather(*(around.read(f"{folder}/{first + n}.json") for n in range(_AT_ONCE)))
        if not (found := list(filter(None, map(parse_json, texts)))):
            return tasks
        tasks += ({key: text_at(task, key) for key in _KEPT} for task in found)
        first += _AT_ONCE


def _by_id(tasks: Iterable[object]) -> dict[str, Step]:
    return {key: _step(task, "subject") for task in tasks if (key := text_at(task, "id"))}


def _step(task: object, title: str) -> Step:
    return Step(text_at(task, title), text_at(task, "status") == "completed")
