"""The adapter for `program.py`."""

import json
from importlib.resources import files

from roost.agents.harness import Command, HarnessFacts, Launch, Model, Reader, SignIn, Surroundings
from roost.model.activity import AgentEvent, Blocked, ConversationChanged, Ready, TurnEnded, Worked
from roost.model.journal import Entry
from roost.model.options import Options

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
                f"--history={launch.conversation or f'{folder}/history'}",
                "--settings=" + " ".join(f"{name}={value}" for name, value in chosen.items() if value),
                *([f"--prompt={folder}/prompt"] if launch.prompt else []),
                *options.arguments,
            ),
            environment=around.environment,
            files={"agent.py": _PROGRAM, "prompt": launch.prompt or ""},
            notices=tuple(f"The scripted agent ignores {flag}." for flag, given in ignored.items() if given),
        )

    def reader(self) -> Reader:
        return _Reader()


class _Reader:
    def read(self, entry: Entry) -> list[AgentEvent]:
        try:
            payload = json.loads(entry.data["payload"]) if entry.kind == "hook" else None
        except ValueError:
            return []
        match payload:
            case {"event": "ready"}:
                return [Ready()]
            case {"event": "turn", "text": str(history)}:
                return [ConversationChanged(history), Worked()]
            case {"event": "permission", "text": str(action)}:
                return [Blocked("permission", action)]
            case {"event": "settled"}:
                return [Worked()]
            case {"event": "done", "text": str(said)}:
                return [TurnEnded(said)]
        return []
