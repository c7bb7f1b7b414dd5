"""Asking opencode about its version, its providers and its models. No question reaches a model."""

import asyncio
import json
import re
from contextlib import suppress

from roost.agents.arguments import Arguments
from roost.agents.belongings import keys_among
from roost.agents.documents import Document, json_lines, list_at, parse_json, table_at, text_at
from roost.agents.harness import Model, SignIn, Surroundings
from roost.agents.opencode.grammar import GRAMMAR
from roost.agents.opencode.settings import own_folder, users_settings
from roost.agents.probes import no_answer
from roost.agents.versions import installed_version

KEY_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "OPENAI_API_KEY",
    "OPENCODE_API_KEY",
    "OPENROUTER_API_KEY",
)


async def version(around: Surroundings) -> str | None:
    return await installed_version(around, Arguments(GRAMMAR, around.program).program)


async def is_version_1(around: Surroundings) -> bool:
    """One that doesn't tell is taken for the latest."""
    return (await version(around) or "").startswith("1.")


async def sign_in(around: Surroundings, *, keys_only: bool = False) -> SignIn:
    """Never "signed out": it has free models, and more ways to find a provider than roost knows."""
    logins, settings = await asyncio.gather(
        around.read(f"{own_folder(around, 'XDG_DATA_HOME', '.local/share')}/auth.json"),
        users_settings(around),
    )
    stored = parse_json(logins) or {}
    providers = {
        *(keys_among(stored, "api")[0] if keys_only else stored),
        *table_at(settings, "provider"),
        *table_at(settings, "providers"),
    }
    if providers:
        return SignIn(True, f"set up for {', '.join(sorted(providers))}")
    if variable := next(filter(around.environment.get, KEY_VARIABLES), None):
        return SignIn(True, f"with {variable}")
    return SignIn(None, "roost sees no provider in its settings or environment")


async def models(around: Surroundings) -> list[Model]:
    arguments = Arguments(GRAMMAR, around.program)
    is_first, settings = await asyncio.gather(is_version_1(around), users_settings(around))
    question = ("models", "--verbose") if is_first else ("api", "--standalone", "GET", "/api/model")
    output = await around.run([*arguments.program, *question])
    if is_first:
        entries = _indented_objects(output.stdout)
    else:
        entries = [entry for line in json_lines(output.stdout) for entry in list_at(line, "data")]
    default = (arguments.last("--model") or text_at(settings, "model")).partition("#")[0]
    if not entries:
        raise no_answer("opencode", "list its models", output)
    return [_model(entry, default) for entry in entries]


def _indented_objects(text: str) -> list[Document]:
    found = []
    for start in re.finditer(r"^\{", text, re.MULTILINE):
        with suppress(ValueError):
            found.append(json.JSONDecoder().raw_decode(text, start.start())[0])
    return found


def _model(entry: Document, default: str) -> Model:
    name = f"{text_at(entry, 'providerID')}/{text_at(entry, 'id')}"
    variants = table_at(entry, "variants") or [text_at(each, "id") for each in list_at(entry, "variants")]
    return Model(name, text_at(entry, "name") or name, tuple(variants), default=name == default)
