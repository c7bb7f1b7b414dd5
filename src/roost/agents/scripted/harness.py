"""The adapter for `program.py`."""

import glob
import json
import posixpath
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from roost.agents.documents import parse_json
from roost.agents.harness import (
    Command,
    HarnessFacts,
    Launch,
    Model,
    SignIn,
    Surroundings,
    TerminalReader,
    TranscriptReader,
)
from roost.agents.scripted.program import LINE_BREAK
from roost.model.activity import AgentEvent, Blocked, ConversationChanged, Heard, Ready, TurnEnded, Worked
from roost.model.intents import Answer, Delivery, Keys, Reply
from roost.model.journal import Entry
from roost.model.options import Options
from roost.model.text import one_line
from roost.model.usage import Cost, Finding, Response

_PROGRAM = files(__package__).joinpath("program.py").read_text(encoding="utf-8")


class Scripted:
    facts = HarnessFacts(
        name="scripted",
        title="The scripted agent",
        program=("env",),  # a prefix: the place's own Python runs the program
        install_hint="Run `roost config unset harness.scripted.command`.",
        setup_files=("SCRIPTED.local.md",),
        config_variables=("SCRIPTED_HOME",),
        provider_variables=("SCRIPTED_KEY",),
        mcp_client="scripted",
        real=False,
    )

    async def version(self, around: Surroundings) -> str | None:
        return None

    async def sign_in(self, around: Surroundings, options: Options) -> SignIn:
        return SignIn(True, "needs no key")

    async def models(self, around: Surroundings) -> list[Model]:
        return [Model("script", "Script", ("low", "medium", "high"), default=True)]

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        folder, options = launch.private_folder, launch.options
        chosen = {"model": options.model, "effort": options.effort, "approvals": options.approvals}
        ignored = {"--fast": options.fast, "--readonly": options.readonly}
        return Command(
            argv=(
                *around.program,
                *(launch.python, "-I", "-u", "-X", "utf8", f"{folder}/agent.py"),
                f"--hook={json.dumps(launch.hook)}",
                f"--bridge={json.dumps(launch.bridge)}",
                f"--history={launch.conversation or f'{folder}/history'}",
                "--settings=" + " ".join(f"{name}={value}" for name, value in chosen.items() if value),
                *([f"--prompt={folder}/prompt"] if launch.prompt else []),
                *options.arguments,
            ),
            environment=around.environment,
            files={"agent.py": _PROGRAM, "prompt": launch.prompt or ""},
            notices=tuple(f"The scripted agent ignores {flag}." for flag, given in ignored.items() if given),
        )

    def reader(self) -> TerminalReader:
        return _Reader()

    def transcript_reader(self) -> TranscriptReader:
        return _Tally()

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return around.environment.get("SCRIPTED_MCP_SERVERS", "").split()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return []


class _Reader:
    def __init__(self) -> None:
        self._history: str | None = None
        self._is_at_rest = False

    def read(self, entry: Entry) -> list[AgentEvent]:
        if entry.kind != "hook":
            return []
        events = self._events_of(parse_json(entry.data["payload"]))
        if events:
            last = events[-1]
            self._is_at_rest = last != Worked() and not (
                isinstance(last, Blocked) and last.kind == "permission"
            )
        return events

    def explain(self, entry: Entry) -> str:
        return one_line(entry.data["payload"])[:200]

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        line = LINE_BREAK.join(map(one_line, text.splitlines()))
        return Keys(line + "\r", r"\n>\Z") if self._is_at_rest else None

    def answer(self, answer: Answer) -> Delivery:
        return Keys("n\r" if answer.decision == "deny" else "y\r", r"\[y/n\]\Z")

    def leftovers(self) -> Sequence[Reply]:
        return ()

    def transcripts(self) -> Sequence[str]:
        return [f"{glob.escape(posixpath.dirname(self._history))}/tally.jsonl"] if self._history else []

    def _events_of(self, payload: object) -> list[AgentEvent]:
        match payload:
            case {"event": "ready"}:
                return [Ready()]
            case {"event": "turn", "text": str(history), "more": str(message)}:
                self._history = history
                return [ConversationChanged(history), Heard(message), Worked()]
            case {"event": "permission", "text": str(action)}:
                return [Blocked("permission", action)]
            case {"event": "settled"}:
                return [Worked()]
            case {
                "event": "failed",
                "text": "limit" | "capacity" | "sign_in" | "error" as kind,
                "more": str(why),
            }:
                return [Blocked(kind, why)]
            case {"event": "done", "text": str(said)}:
                return [TurnEnded(said)]
        return []


class _Tally:
    def read(self, line: Mapping[str, Any]) -> list[Response | Finding]:
        match line:
            case {"id": str(key), "at": float(at)}:
                return [Response(key, at, "script", input=60, cached=40, output=10)]
        return []
