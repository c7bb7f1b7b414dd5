"""The command that starts pi."""

import json
from importlib.resources import files

from roost.agents.arguments import Arguments
from roost.agents.harness import Command, Launch, Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.agents.pi.grammar import CHOOSE_A_CONVERSATION, NO_TERMINAL, RUN_ELSEWHERE, arguments_of
from roost.agents.pi.settings import instructions_left_behind, trust_flags
from roost.model.options import Options

_EXTENSION, _WIRING = "roost.js", "pi-wiring.json"
_EXTENSION_SOURCE = files("roost.agents.pi").joinpath("extension.js").read_text(encoding="utf-8")
_STAND_IN = "(roost's first message)"  # the extension puts the prompt in its place
_TOOL_PREFIX = "roost_"
_READING_TOOLS = "read,grep,find,ls"


async def command_for(around: Surroundings, launch: Launch) -> Command:
    arguments = arguments_of(around.program, launch.options.arguments)
    arguments.refuse(NO_TERMINAL, "would not open its terminal interface", "Leave it out.")
    arguments.refuse(
        RUN_ELSEWHERE, "could run it outside this session's worktree", "Use `-- --fork ID` instead."
    )
    arguments.refuse_words()
    flags = [
        *_model_flags(launch.options, arguments),
        *_tool_flags(launch.options, arguments),
        *_conversation_flags(launch, arguments),
        *await trust_flags(around, arguments, launch),
    ]
    wiring = {
        "hook": launch.hook,
        "bridge": launch.bridge,
        "tool_prefix": _TOOL_PREFIX,
        "prompt": launch.prompt,
        "name": None if launch.conversation else launch.name,
        "stand_in": _STAND_IN,
        "instructions": await instructions_left_behind(around, arguments, launch),
        "metrics_url": launch.telemetry and launch.telemetry.url,
    }
    environment = without_enclosing_agent(around.environment)
    environment["ROOST_PI_WIRING"] = f"{launch.private_folder}/{_WIRING}"
    if launch.telemetry:
        environment["ROOST_PI_METRICS_TOKEN"] = launch.telemetry.token
    return Command(
        argv=(
            *arguments.program,
            # Before the flags: one that roost doesn't know might take it for its value.
            *([_STAND_IN] if launch.prompt else []),
            *("--extension", f"{launch.private_folder}/{_EXTENSION}"),
            *arguments.flags(),
            *flags,
        ),
        environment=environment,
        files={_EXTENSION: _EXTENSION_SOURCE, _WIRING: json.dumps(wiring)},
        type_when_ready="" if launch.prompt else None,
        notices=tuple(arguments.notices),
    )


def _model_flags(options: Options, arguments: Arguments) -> list[str]:
    """Each value is a word of its own: pi doesn't read `--flag=value`."""
    flags = []
    if options.model and not arguments.yields("--model", "--model"):
        flags += ["--model", options.model]
    if options.effort and not arguments.yields("--effort", "--thinking"):
        if options.effort == "ultra":
            arguments.notices.append("pi has no effort ultra; using max.")
        flags += ["--thinking", "max" if options.effort == "ultra" else options.effort]
    if options.fast:
        arguments.notices.append("pi has no fast mode, so --fast is ignored.")
    return flags


def _tool_flags(options: Options, arguments: Arguments) -> list[str]:
    if options.approvals in ("ask", "edits"):
        flag = "--ask" if options.approvals == "ask" else "--approvals edits"
        arguments.notices.append(f"pi runs its tools without asking, so {flag} is ignored.")
    if options.readonly:
        arguments.refuse(["--tools"], "would undo --readonly", "Leave out one of the two.")
    allowed = _READING_TOOLS if options.readonly else arguments.last("--tools")
    # A list of only +name and -name changes the defaults, among which roost's tools are.
    if allowed and not allowed.lstrip().startswith(("+", "-")):
        arguments.take("--tools")
        return ["--tools", f"{allowed},{_TOOL_PREFIX}*"]
    if arguments.first_of("--no-tools"):
        arguments.notices.append("With --no-tools, pi has none of roost's tools either.")
    return []


def _conversation_flags(launch: Launch, arguments: Arguments) -> list[str]:
    if arguments.first_of("--no-session"):
        arguments.notices.append("With --no-session, roost counts no tokens, and a resume starts afresh.")
    if launch.conversation:
        arguments.take(*CHOOSE_A_CONVERSATION, "--name")
        # Not --session-id, which starts an empty conversation if this one has gone.
        return ["--session", launch.conversation]
    return []
