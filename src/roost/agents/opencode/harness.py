"""opencode behind the harness seam."""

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
from roost.agents.opencode import probes
from roost.agents.opencode.belongings import belongings
from roost.agents.opencode.chat import OpencodeChat
from roost.agents.opencode.command import command_for
from roost.agents.opencode.handover import take_over
from roost.agents.opencode.reader import OpencodeReader
from roost.agents.opencode.settings import servers_in, users_settings
from roost.agents.opencode.transcript import OpencodeTranscript
from roost.agents.opencode.usage import costs_in
from roost.model.options import Options
from roost.model.usage import Cost


class Opencode:
    facts = HarnessFacts(
        name="opencode",
        title="opencode",
        program=("opencode",),
        tested_version="1.19.5 and 2.2.5",
        install_hint="Install it with `npm install -g @opencode/cli`.",
        sign_in_hint="Run `opencode auth login`, or set your provider's key.",
        fenced_sign_in_hint="Run `roost secret set NAME` for your provider's key, or `opencode auth login` "
        "in a `roost shell` of the worktree.",
        setup_files=(
            "**/AGENTS.md",
            "**/CLAUDE.md",
            "**/opencode.json",
            "**/opencode.jsonc",
            # Not all of .opencode, where it installs packages by itself.
            ".opencode/*",
            *(
                f".opencode/{kind}{plural}/**"
                for kind in ("agent", "command", "mode", "plugin", "skill", "theme", "tool")
                for plural in ("", "s")
            ),
            ".agents/**",
            ".claude/skills/**",
        ),
        skill_folders=(
            OwnPath(".opencode/skill"),
            OwnPath(".opencode/skills"),
            OwnPath("opencode/skill", ".config", "XDG_CONFIG_HOME"),
            OwnPath("opencode/skills", ".config", "XDG_CONFIG_HOME"),
            OwnPath(".claude/skills"),
            OwnPath("skills", ".claude"),
            OwnPath(".agents/skills"),
            OwnPath("skills", ".agents"),
        ),
        accounts=AccountUse(variables=probes.KEY_VARIABLES, signs_in_inside=True),
        login_files=(
            *(
                OwnPath(f"opencode/{name}", ".local/share", "XDG_DATA_HOME")
                for name in ("auth.json", "opencode.db", "opencode.db-wal")
            ),
        ),
        config_variables=("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"),
        provider_variables=probes.KEY_VARIABLES,
        mcp_client="opencode",
    )

    async def version(self, around: Surroundings) -> str | None:
        return await probes.version(around)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return await probes.sign_in(around)

    async def models(self, around: Surroundings) -> list[Model]:
        return await probes.models(around)

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        return await command_for(around, launch)

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        return await belongings(outside, move)

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return servers_in(await users_settings(around))

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        return await take_over(around, handover)

    def reader(self) -> TerminalReader:
        return OpencodeReader()

    def chat_reader(self) -> ChatReader:
        return OpencodeChat()

    def transcript_reader(self) -> TranscriptReader:
        return OpencodeTranscript()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return costs_in(metrics)
