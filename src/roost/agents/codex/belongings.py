"""What Codex takes along to a private home."""

import json
import posixpath
import tomllib
from contextlib import suppress

import tomlkit

from roost.agents.arguments import Arguments
from roost.agents.belongings import RENEW_WITHIN, Belongings, Move
from roost.agents.chatgpt import ChatGptLogin
from roost.agents.codex.app_server import ask
from roost.agents.codex.grammar import GRAMMAR
from roost.agents.codex.home import own_folder
from roost.agents.codex.overrides import as_config
from roost.agents.documents import Document, merged, parse_json, table_at, text_at
from roost.agents.harness import Surroundings
from roost.model.errors import Invalid, Refusal

_OF_OPENAI = ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "OPENAI_PROJECT")
_COPIES = ("AGENTS.md", "AGENTS.override.md", "agents", "prompts", "rules", "skills")
# These lead to programs and folders that aren't there, or may hold the keys of other services.
_SETTINGS_THAT_STAY = (
    *("hooks", "notify", "mcp_servers", "plugins", "marketplaces", "otel", "shell_environment_policy"),
    *("log_dir", "sqlite_home"),
)
_NAME_A_FILE = ("model_instructions_file", "model_catalog_json", "experimental_compact_prompt_file")


async def belongings(outside: Surroundings, move: Move) -> Belongings:
    folder, arguments = own_folder(outside), Arguments(GRAMMAR, outside.program, move.options.arguments)
    main, login_file = f"{folder}/config.toml", f"{folder}/auth.json"
    profiles = [f"{folder}/{name}.config.toml"] if (name := arguments.last("--profile")) else []
    layers = {path: await _read(outside, path) for path in (main, *profiles)}
    config = merged(*layers.values(), as_config(arguments.values("--config")))
    chosen = text_at(config, "model_provider") or "openai"
    provider = table_at(config, "model_providers", chosen)
    named = (text_at(provider, "env_key"), *map(str, table_at(provider, "env_http_headers").values()))
    needs_a_login = chosen == "openai" or provider.get("requires_openai_auth")

    copies = [*(f"{folder}/{name}" for name in _COPIES), f"{move.users_home}/.agents/skills"]
    files = {}
    for path, layer in layers.items():
        kept = move.without(_SETTINGS_THAT_STAY, layer, path)
        for key in filter(kept.get, _NAME_A_FILE):
            file = text_at(kept, key)
            copies.append(source := file if file.startswith("~/") else posixpath.join(folder, file))
            kept[key] = move.inside(source)
        kept |= {"projects": _trust(config, move), "cli_auth_credentials_store": "file"}
        files[path] = tomlkit.dumps(kept)
    return Belongings(
        variables=(
            *named,
            *((*_OF_OPENAI, "CODEX_API_KEY", "CODEX_ACCESS_TOKEN") if needs_a_login else ()),
            *(("AWS_*",) if "bedrock" in chosen else ()),
            "CODEX_OSS_*",
        ),
        file_variables=("CODEX_CA_CERTIFICATE",),
        folder_variables=("CODEX_HOME", "CODEX_SQLITE_HOME"),
        files=files,
        copies=tuple(copies),
        login={login_file: await _lent_login(outside, arguments, login_file, move)} if needs_a_login else {},
    )


async def _read(outside: Surroundings, path: str) -> Document:
    try:
        return tomllib.loads(await outside.read(path) or "")
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"{path} is not TOML: {error}.", hint="Correct it.") from None


def _trust(config: Document, move: Move) -> Document:
    """Unless the user has said no: whatever the worktree's settings start is fenced in too."""
    level = text_at(config, "projects", move.user_checkout or "", "trust_level") or "trusted"
    return {move.worktree: {"trust_level": level}}


async def _lent_login(outside: Surroundings, arguments: Arguments, path: str, move: Move) -> str | None:
    async def read() -> ChatGptLogin:
        return ChatGptLogin(parse_json(await outside.read(path)) or {})

    if move.chatgpt:
        return move.chatgpt.for_codex()
    if key := move.given.get("OPENAI_API_KEY"):  # it takes a key only from this file
        return json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": key})
    login = await read()
    if text_at(login.document, "tokens", "refresh_token") and 0 < login.ends_at < move.now + RENEW_WITHIN:
        with suppress(Refusal):  # then it serves until it ends
            await ask(outside, arguments.program, "account/read", {})  # it renews its login to answer
        login = await read()
    return None if not login.document or 0 < login.ends_at < move.now else login.for_codex()
