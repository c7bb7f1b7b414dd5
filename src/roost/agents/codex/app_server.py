"""One question to Codex's app-server, which knows what its layers of settings add up to."""

import json
from collections.abc import Sequence

import roost
from roost.agents.arguments import Arguments
from roost.agents.documents import Document, json_lines, table_at, text_at
from roost.agents.harness import Output, Surroundings
from roost.agents.probes import no_answer

CLIENT = {"name": "roost", "version": roost.__version__}

_QUESTION = "roost-question"
_OPENING = ({"id": 0, "method": "initialize", "params": {"clientInfo": CLIENT}}, {"method": "initialized"})


def with_settings(arguments: Arguments) -> list[str]:
    """The program, with those of the user's flags that its subcommands take too."""
    flags = ("--config", "--enable", "--disable")
    return [*arguments.program, *(f"{flag}={value}" for flag in flags for value in arguments.values(flag))]


async def ask(around: Surroundings, program: Sequence[str], method: str, parameters: Document) -> Document:
    lines = (*_OPENING, {"id": _QUESTION, "method": method, "params": parameters})
    output = await around.run(
        [*program, "app-server"], stdin="".join(f"{json.dumps(line)}\n" for line in lines), until=_QUESTION
    )
    answer = next((line for line in json_lines(output.stdout) if line.get("id") == _QUESTION), {})
    if "result" not in answer:
        complaint = text_at(answer, "error", "message") or output.stderr
        raise no_answer("Codex", "read its settings", Output(output.status, "", complaint))
    return table_at(answer, "result")


async def read_config(around: Surroundings, arguments: Arguments) -> Document:
    return table_at(
        await ask(around, with_settings(arguments), "config/read", {"cwd": around.folder}), "config"
    )
