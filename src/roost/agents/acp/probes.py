"""Asking an agent about its version and its models. No question reaches a model."""

from roost.agents.acp import messages
from roost.agents.acp.choices import choices_in
from roost.agents.acp.failures import failure
from roost.agents.chat import lines
from roost.agents.documents import Document, json_lines, table_at, text_at
from roost.agents.harness import HarnessFacts, Model, Output, Surroundings
from roost.agents.probes import no_answer
from roost.agents.requests import headline
from roost.model.errors import Refusal

_LAST = "roost-probe"


async def version(around: Surroundings) -> str | None:
    reply, _ = await _reply_to(around, messages.request(_LAST, "initialize", messages.GREETING))
    return headline(text_at(reply, "result", "agentInfo", "version")) or None


async def models(around: Surroundings, facts: HarnessFacts) -> list[Model]:
    reply, output = await _reply_to(
        around,
        messages.request("greeting", "initialize", messages.GREETING),
        messages.request(_LAST, "session/new", {"cwd": around.folder, "mcpServers": []}),
    )
    if not reply:
        raise no_answer(facts.title, "list its models", output)
    if "error" in reply:
        reason = failure(table_at(reply, "error")).reason.rstrip(".")
        raise Refusal(f"{facts.title} did not list its models: {reason}.", hint=facts.sign_in_hint)
    choices = choices_in(table_at(reply, "result"))
    if not (model := choices.get("model")):
        return []
    # It tells only the efforts of the model that it is on.
    efforts = tuple(choices["effort"].offered) if "effort" in choices else ()
    return [
        Model(value, name, efforts if value == model.current else (), default=value == model.current)
        for value, name in model.offered.items()
    ]


async def _reply_to(around: Surroundings, *requests: Document) -> tuple[Document, Output]:
    output = await around.run(around.program, stdin=lines(*requests).text, until=_LAST)
    replies = (line for line in json_lines(output.stdout) if line.get("id") == _LAST)
    return next(replies, {}), output
