"""The adapter for `program.py`."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from roost.agents.belongings import Belongings, Move
from roost.agents.grants import GUARD_PY, reach_of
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
from roost.agents.scripted.readers import ScriptedChat, ScriptedRecord, ScriptedTerminal
from roost.agents.skills import with_skills_listed
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.usage import Cost

_PROGRAM = {
    f"agent/agents/scripted/{name}": files(__package__).joinpath(name).read_text(encoding="utf-8")
    for name in ("__init__.py", "agent.py", "channels.py", "program.py", "script.py")
} | {
    "agent/__main__.py": "from agents.scripted.program import main\n\nmain()\n",
    "agent/agents/__init__.py": "",
    "agent/agents/guard.py": GUARD_PY,
}


class Scripted:
    facts = HarnessFacts(
        name="scripted",
        title="The scripted agent",
        program=("env",),  # a prefix: the place's own Python runs the program
        install_hint="Run `roost config unset harness.scripted.command`.",
        setup_files=("SCRIPTED.local.md",),
        conversation_folders=(OwnPath("", "scripted"),),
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
        names = ["script", *around.environment.get("SCRIPTED_MODELS", "").split()]
        efforts = ("low", "medium", "high")
        return [Model(name, name.capitalize(), efforts, default=name == "script") for name in names]

    async def command(self, around: Surroundings, launch: Launch) -> Command:
        folder, options = launch.private_folder, with_skills_listed(launch).options
        history = f"{folder}/history"
        if launch.fenced:
            history = f"{around.environment['HOME']}/scripted/{folder.split('/')[-2]}/history"
        zones = (await reach_of(around, launch)).zones
        chosen = {"model": options.model, "effort": options.effort, "approvals": options.approvals}
        chosen["instructions"] = options.instructions
        switches = {"--chat": launch.chat, "--readonly": options.readonly}
        return Command(
            argv=(
                *around.program,
                *(launch.python, "-I", "-B", "-u", "-X", "utf8", f"{folder}/agent"),
                f"--hook={json.dumps(launch.hook)}",
                f"--bridge={json.dumps(launch.bridge)}",
                f"--history={launch.conversation or history}",
                "--settings=" + " ".join(f"{name}={value}" for name, value in chosen.items() if value),
                *([f"--zones={json.dumps(zones)}"] if zones else []),
                *([f"--model={options.model}"] if options.model else []),
                *([f"--prompt={folder}/prompt"] if launch.prompt else []),
                *(flag for flag, is_on in switches.items() if is_on),
                *options.arguments,
            ),
            environment=around.environment,
            files={**_PROGRAM, "prompt": launch.prompt or ""},
            notices=("The scripted agent ignores --fast.",) if options.fast else (),
        )

    def reader(self) -> TerminalReader:
        return ScriptedTerminal()

    def chat_reader(self) -> ChatReader:
        return ScriptedChat()

    async def take_over(self, around: Surroundings, handover: Handover) -> str:
        raise Refusal("It has no model to read a history.", hint="Give it a brief.")

    def transcript_reader(self) -> TranscriptReader:
        return ScriptedRecord()

    async def belongings(self, outside: Surroundings, move: Move) -> Belongings:
        return Belongings(variables=self.facts.provider_variables)

    async def mcp_servers(self, around: Surroundings, options: Options) -> list[str] | None:
        return around.environment.get("SCRIPTED_MCP_SERVERS", "").split()

    def costs(self, metrics: Mapping[str, Any]) -> list[Cost]:
        return []
