"""Claude Code behind the harness seam."""

from collections.abc import Mapping
from typing import Any

from roost.agents.arguments import Arguments
from roost.agents.belongings import AccountUse, Belongings, Move
from roost.agents.claude import probes
from roost.agents.claude.belongings import belongings
from roost.agents.claude.chat import ClaudeChat
from roost.agents.claude.command import command_for
from roost.agents.claude.grammar import GRAMMAR
from roost.agents.claude.handover import record_history
from roost.agents.claude.mcp import configured_servers
from roost.agents.claude.reader import TESTED_VERSION, ClaudeReader
from roost.agents.claude.telemetry import costs_in
from roost.agents.claude.transcript import ClaudeTranscript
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


class ClaudeCode:
    facts = HarnessFacts(
        name="claude",
        title="Claude Code",
        program=("claude",),
        app=DesktopApp("Claude Desktop", "claude://code/new", "folder", "q", ("Claude.app",)),
        tested_version=TESTED_VERSION,
        install_hint="Install it with `npm install -g @anthropic-ai/claude-code`.",
        sign_in_hint="Run `claude auth login`, or set ANTHROPIC_API_KEY.",
        fenced_sign_in_hint="Run `claude auth login`. If it keeps its login in a keychain, as on macOS, run "
        "`claude setup-token`, and then `roost secret set CLAUDE_CODE_OAUTH_TOKEN`.",
        # Its trust, its memory and its MCP servers of the local scope belong to the repository, so a
        # worktree has those already.
        setup_files=(
            "**/CLAUDE.md",
            "**/CLAUDE.local.md",
            "**/AGENTS.md",
            "**/.mcp.json",
            ".claude/**",
            "**/.claude/**",
        ),
        skill_folders=(
            OwnPath(".claude/skills"),
            OwnPath("skills", ".claude", "CLAUDE_CONFIG_DIR"),
        ),
        accounts=AccountUse(
            ("claude", "anthropic"), ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
        ),
        login_files=(OwnPath(".credentials.json", ".claude", "CLAUDE_CONFIG_DIR"),),
        conversation_folders=tuple(
            OwnPath(name, ".claude", "CLAUDE_CONFIG_DIR") for name in ("projects", "tasks", "plans")
        ),
        config_variables=("CLAUDE_CONFIG_DIR",),
        provider_variables=(
            "ANTHROPIC_API_KEY",
            "ANTHROPIC_AUTH_TOKEN",
            "ANTHROPIC_BASE_URL",
            "CLAUDE_CODE_OAUTH_TOKEN",
            "CLAUDE_CODE_USE_BEDROCK",
            "CLAUDE_CODE_USE_FOUNDRY",
            "CLAUDE_CODE_USE_VERTEX",
        ),
        goes_on_after_a_limit=True,
        mcp_client="claude",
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
        return await configured_servers(around, options)

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        return await record_history(around, handover)

    def reader(self) -> TerminalReader:
        return ClaudeReader()

    def chat_reader(self) -> ChatReader:
        return ClaudeChat()

    def transcript_reader(self) -> TranscriptReader:
        return ClaudeTranscript()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return costs_in(metrics)
