"""Asking Codex about its sign-in and its models. Neither question reaches a model."""

import asyncio

from roost.agents.arguments import Arguments
from roost.agents.codex.app_server import read_config, with_settings
from roost.agents.codex.grammar import GRAMMAR
from roost.agents.codex.mcp import servers_in
from roost.agents.documents import Document, json_lines, list_at, table_at, text_at
from roost.agents.harness import Model, SignIn, Surroundings
from roost.agents.probes import no_answer
from roost.model.errors import Refusal
from roost.model.options import Options


async def sign_in(around: Surroundings, options: Options) -> SignIn:
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    if flag := arguments.first_of("--profile", "--oss"):
        return SignIn(None, f"it doesn't say for {flag}")
    try:
        config = await read_config(around, arguments)
    except Refusal as refusal:
        return SignIn(None, refusal.message)
    name = text_at(config, "model_provider") or "openai"
    provider = table_at(config, "model_providers", name)
    if variable := text_at(provider, "env_key"):
        if around.environment.get(variable):
            return SignIn(True, f"to {name}, with {variable}")
        return SignIn(False, f"its provider {name} needs {variable}")
    if name != "openai" and not provider.get("requires_openai_auth"):
        return SignIn(True, f"its provider {name} needs no sign-in")
    output = await around.run([*with_settings(arguments), "login", "status"])
    said = output.stdout + output.stderr  # not for showing: it quotes a part of the key
    if output.status == 0:
        return SignIn(True, "with ChatGPT" if "ChatGPT" in said else "with an API key")
    return SignIn(False, "not signed in") if "Not logged in" in said else SignIn(None, "it doesn't say")


async def models(around: Surroundings) -> list[Model]:
    arguments = Arguments(GRAMMAR, around.program)
    output, config = await asyncio.gather(
        around.run([*with_settings(arguments), "debug", "models"]), read_config(around, arguments)
    )
    catalogue = [model for line in json_lines(output.stdout) for model in list_at(line, "models")]
    chosen = arguments.last("--model") or text_at(config, "model")
    listed = [m for m in catalogue if text_at(m, "visibility") == "list" or text_at(m, "slug") == chosen]
    if not listed:
        raise no_answer("Codex", "list its models", output)
    listed.sort(key=lambda model: model.get("priority") or 0)
    default = chosen or text_at(listed[0], "slug")
    return [_model(model, default, text_at(config, "model_reasoning_effort")) for model in listed]


async def mcp_servers(around: Surroundings, options: Options) -> list[str] | None:
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    if arguments.first_of("--profile"):
        return None  # its app-server takes no profile
    try:
        return servers_in(await read_config(around, arguments))
    except Refusal:
        return None


def _model(entry: Document, default: str, users_effort: str) -> Model:
    slug = text_at(entry, "slug")
    return Model(
        id=slug,
        name=text_at(entry, "display_name") or slug,
        efforts=tuple(text_at(level, "effort") for level in list_at(entry, "supported_reasoning_levels")),
        default=slug == default,
        default_effort=users_effort or text_at(entry, "default_reasoning_level") or None,
    )
