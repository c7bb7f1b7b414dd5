"""An ACP agent behind the harness seam."""

from collections.abc import Mapping
from typing import Any

from roost.agents.acp import probes
from roost.agents.acp.chat import AcpChat
from roost.agents.acp.command import command_for
from roost.agents.acp.known import KNOWN, Known
from roost.agents.belongings import Belongings, Move
from roost.agents.harness import (
    ChatReader,
    Command,
    Gleaning,
    Handover,
    HarnessFacts,
    Launch,
    Model,
    SignIn,
    Surroundings,
    TerminalReader,
    TranscriptReader,
)
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.usage import Cost


class _NoRecord:
    """The protocol doesn't tell where an agent keeps its own."""

    def read(self, line: Mapping[str, Any]) -> list[Gleaning]:
        return []


class AcpAgent:
    def __init__(self, name: str) -> None:
        title, command = KNOWN.get(name, Known(name, ""))
        self.facts = HarnessFacts(
            name=name,
            title=title,
            program=tuple(command.split()),
            install_hint="Install it as its makers describe.",
            sign_in_hint=f"Start {title} yourself, and sign in there.",
            has_terminal=False,
            enforces_readonly=False,
            guards_grants="none",
            lists_efforts=False,
            reports_each_response=False,
        )

    async def version(self, around: Surroundings) -> str | None:
        return await probes.version(around)

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return SignIn(None, "")  # it tells only when a conversation begins

    async def models(self, around: Surroundings) -> list[Model]:
        return await probes.models(around, self.facts)

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        return await command_for(self.facts.title, around, launch)

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        return Belongings(variables=tuple(move.connected))  # the protocol doesn't tell what it needs

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return None

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        raise Refusal(f"{self.facts.title} can't be given a history.", hint="Brief it in a first message.")

    def reader(self) -> TerminalReader:
        raise Refusal(f"{self.facts.title} runs only as a chat.", hint="Give --chat.")

    def chat_reader(self) -> ChatReader:
        return AcpChat()

    def transcript_reader(self) -> TranscriptReader:
        return _NoRecord()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return []
