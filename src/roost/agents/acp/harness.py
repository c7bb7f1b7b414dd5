"""An ACP agent behind the harness seam."""

from collections.abc import Mapping
from typing import Any

from roost.agents.acp.known import KNOWN, Known
from roost.agents.harness import (
    ChatReader,
    Command,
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
            reports_each_response=False,
        )

    async def version(self, around: Surroundings) -> str | None:
        return None

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return SignIn(None, "")  # it tells only when a conversation begins

    async def models(self, around: Surroundings) -> list[Model]:
        return []

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        raise NotImplementedError

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return None

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        raise Refusal(f"{self.facts.title} can't be given a history.", hint="Brief it in a first message.")

    def reader(self) -> TerminalReader:
        raise NotImplementedError

    def chat_reader(self) -> ChatReader:
        raise NotImplementedError

    def transcript_reader(self) -> TranscriptReader:
        raise NotImplementedError

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return []
