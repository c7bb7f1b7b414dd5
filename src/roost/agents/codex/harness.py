"""Codex behind the harness seam."""

from collections.abc import Mapping
from typing import Any

from roost.agents.arguments import Arguments
from roost.agents.belongings import AccountUse, Belongings, Move
from roost.agents.codex import probes
from roost.agents.codex.belongings import belongings
from roost.agents.codex.chat import CodexChat
from roost.agents.codex.command import command_for
from roost.agents.codex.grammar import GRAMMAR
from roost.agents.codex.handover import write_rollout
from roost.agents.codex.reader import CodexReader
from roost.agents.codex.transcript import CodexTranscript
from roost.agents.desktop_app import DesktopApp
from roost.agents.harness import (
    ChatReader,
    Command,
    Handover,
    HarnessFacts,
    Launch,
    Model,
    OwnPath,
    SignIn,
    Surroundings,
    TerminalReader,
    TranscriptReader,
)
from roost.agents.versions import installed_version
from roost.model.options import Options
from roost.model.usage import Cost

_TESTED_VERSION = "0.177.3"


class Codex:
    facts = HarnessFacts(
        name="codex",
        title="Codex",
        program=("codex",),
        app=DesktopApp("Codex Desktop", "codex://new", "path", "prompt", ("Codex.app", "ChatGPT.app")),
        tested_version=_TESTED_VERSION,
        install_hint="Install it with `npm install -g @openai/codex`.",
        sign_in_hint="Run `codex login`, or set the variable that your provider's `env_key` names.",
        fenced_sign_in_hint="Run `codex login`, with its login in a file and not a keyring. Or run "
        "`roost secret set NAME` for OPENAI_API_KEY, or for your provider's `env_key`.",
        # It takes a worktree's trust, and its project hooks with their review, from the main checkout.
        setup_files=(
            "**/AGENTS.md",
            "**/AGENTS.override.md",
            ".codex/**",
            "**/.codex/**",
            ".agents/**",
            "**/.agents/**",
        ),
        skill_folders=(
            OwnPath(".codex/skills"),
            OwnPath("skills", ".codex", "CODEX_HOME"),
            OwnPath(".agents/skills"),
            OwnPath("skills", ".agents"),
        ),
        accounts=AccountUse(("codex", "openai"), ("OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN")),
        login_files=(OwnPath("auth.json", ".codex", "CODEX_HOME"),),
        conversation_folders=(OwnPath("sessions", ".codex", "CODEX_HOME"),),
        config_variables=("CODEX_HOME", "CODEX_SQLITE_HOME"),
        provider_variables=("OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY"),
        mcp_client="codex",
        guards_grants="commands",
    )

    async def version(self, around: Surroundings) -> str | None:
        return await installed_version(around, Arguments(GRAMMAR, around.program).program)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return await probes.sign_in(around, options)

    async def models(self, around: Surroundings) -> list[Model]:
        return await probes.models(around)

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        return await command_for(around, launch)

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        return await belongings(outside, move)

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return await probes.mcp_servers(around, options)

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        return await write_rollout(around, handover, _TESTED_VERSION)

    def reader(self) -> TerminalReader:
        return CodexReader()

    def chat_reader(self) -> ChatReader:
        return CodexChat()

    def transcript_reader(self) -> TranscriptReader:
        return CodexTranscript()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return []  # it exports none, and its rollout has the tokens
