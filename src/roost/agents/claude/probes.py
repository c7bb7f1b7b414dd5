"""Asking Claude Code about its sign-in and its models. Neither question reaches a model."""

import json

from roost.agents.arguments import Arguments
from roost.agents.claude import protocol
from roost.agents.claude.grammar import GRAMMAR
from roost.agents.claude.settings import effective_settings
from roost.agents.documents import Document, json_lines, list_at, parse_json, table_at, text_at
from roost.agents.harness import Model, SignIn, Surroundings
from roost.agents.probes import no_answer
from roost.model.options import Options

_METHODS = {
    "api_key": "with an API key",
    "api_key_helper": "with an API key helper",
    "claude.ai": "with a Claude account",
    "oauth_token": "with a token",
}
_HEADLESS = (
    *protocol.HEADLESS,
    "--no-session-persistence",
    "--strict-mcp-config",
    "--setting-sources=user",  # a headless run doesn't ask whether the repository is trusted
)
_CHOOSE_A_MODEL = ("model", "effortLevel", "modelSettings", "availableModels")


async def sign_in(around: Surroundings, options: Options) -> SignIn:
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    output = await around.run([*arguments.program, "auth", "status"])
    status = parse_json(output.stdout[output.stdout.find("{") :]) or {}
    if status.get("loggedIn") is True:
        return SignIn(
            True, _METHODS.get(text_at(status, "authMethod"), f"through {status.get('apiProvider')}")
        )
    if arguments.first_of("--settings"):
        return SignIn(None, "its --settings may hold a key")
    return (
        SignIn(False, "not signed in") if status.get("loggedIn") is False else SignIn(None, "it doesn't say")
    )


async def models(around: Surroundings) -> list[Model]:
    arguments = Arguments(GRAMMAR, around.program)
    settings = await effective_settings(around, arguments, around.folder, {})
    chosen = {key: settings[key] for key in _CHOOSE_A_MODEL if key in settings}
    if model := arguments.last("--model"):
        chosen["model"] = model
    questions = (protocol.request(question, question) for question in ("initialize", "get_settings"))
    output = await around.run(
        [*arguments.program, *_HEADLESS, f"--settings={json.dumps(chosen | {'disableAllHooks': True})}"],
        stdin="".join(f"{json.dumps(question)}\n" for question in questions),
    )
    answers = {
        text_at(line, "response", "request_id"): table_at(line, "response", "response")
        for line in json_lines(output.stdout)
    }
    if not (offered := list_at(answers, "initialize", "models")):
        raise no_answer("Claude Code", "list its models", output)
    return _catalogue(offered, table_at(answers, "get_settings", "applied"))


def _catalogue(offered: list[Document], applied: Document) -> list[Model]:
    """It lists the choices of its menu, several of which may be one model."""
    choices: dict[str, list[Document]] = {}
    for choice in offered:
        choices.setdefault(text_at(choice, "resolvedModel") or text_at(choice, "value"), []).append(choice)
    return [
        Model(
            id=model,
            name=text_at(same[-1], "displayName") or model,
            efforts=tuple(map(str, list_at(same[-1], "supportedEffortLevels"))),
            default=(default := model == applied.get("model")),
            default_effort=(text_at(applied, "effort") or None) if default else None,
            aliases=tuple(alias for choice in same if (alias := text_at(choice, "value")) != model),
        )
        for model, same in choices.items()
    ]
