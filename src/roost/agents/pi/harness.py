"""pi behind the harness seam."""

from collections.abc import Mapping
from typing import Any

from roost.agents.belongings import AccountUse, Belongings, Move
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
from roost.agents.pi import probes, settings
from roost.agents.pi.belongings import belongings
from roost.agents.pi.chat import PiChat
from roost.agents.pi.command import command_for
from roost.agents.pi.grammar import arguments_of
from roost.agents.pi.handover import take_over
from roost.agents.pi.reader import PiReader
from roost.agents.pi.transcript import PiTranscript
from roost.agents.pi.usage import costs_in
from roost.agents.versions import installed_version
from roost.model.options import Options
from roost.model.usage import Cost

_KEY_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_OAUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AZURE_OPENAI_API_KEY",
    "DEEPSEEK_API_KEY",
    "GEMINI_API_KEY",
    "GROQ_API_KEY",
    "MISTRAL_API_KEY",
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "XAI_API_KEY",
)


class Pi:
    # It has no `mcp_client`: "pi" is a part of other clients' names, such as Copilot's.
    facts = HarnessFacts(
        name="pi",
        title="pi",
        program=("pi",),
        tested_version="1.10.0",
        install_hint="Install it with `npm install -g @earendil-works/pi-coding-agent` (Node 22.19+).",
        sign_in_hint="Start `pi` and run /login, or set your provider's key, such as ANTHROPIC_API_KEY.",
        fenced_sign_in_hint="Run `roost secret set NAME` for your provider's key, or "
        "`pi auth login PROVIDER` in a `roost shell` of the worktree.",
        setup_files=(
            *(f"**/{name}" for name in settings.INSTRUCTION_FILES),
            # Not all of .pi, where it also installs packages and may keep conversations.
            *(f"**/.pi/*.{ending}" for ending in ("json", "md")),
            *(f"**/.pi/{folder}/**" for folder in ("extensions", "prompts", "skills", "themes")),
            "**/.agents/**",
        ),
        skill_folders=(
            OwnPath(".pi/skills"),
            OwnPath("skills", ".pi/agent", "PI_CODING_AGENT_DIR"),
            OwnPath(".agents/skills"),
            OwnPath("skills", ".agents"),
        ),
        accounts=AccountUse(variables=_KEY_VARIABLES, signs_in_inside=True),
        login_files=(OwnPath("auth.json", ".pi/agent", "PI_CODING_AGENT_DIR"),),
        conversation_folders=(OwnPath("sessions", ".pi/agent", "PI_CODING_AGENT_DIR"),),
        config_variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
        provider_variables=_KEY_VARIABLES,
        asks_permission=False,
    )

    async def version(self, around: Surroundings) -> str | None:
        return await installed_version(around, arguments_of(around.program).program)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return await probes.sign_in(around, options)

    async def models(self, around: Surroundings) -> list[Model]:
        return await probes.models(around)

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        return await command_for(around, launch)

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        return await belongings(outside, move, self.facts.provider_variables)

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return await settings.mcp_servers(around, arguments_of(around.program, options.arguments))

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        return await take_over(around, handover)

    def reader(self) -> TerminalReader:
        return PiReader()

    def chat_reader(self) -> ChatReader:
        return PiChat()

    def transcript_reader(self) -> TranscriptReader:
        return PiTranscript()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return costs_in(metrics)
