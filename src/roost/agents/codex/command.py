"""The command that starts Codex."""

import asyncio

from roost.agents.arguments import Arguments, overruled
from roost.agents.codex import without_hooks
from roost.agents.codex.app_server import read_config
from roost.agents.codex.first_message import FirstMessage, first_message
from roost.agents.codex.grammar import BYPASS, GRAMMAR, RUN_ELSEWHERE
from roost.agents.codex.mcp import server_flags
from roost.agents.codex.overrides import as_config, override
from roost.agents.codex.wiring import hook_flags
from roost.agents.harness import Command, Launch, Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.model.errors import Invalid
from roost.model.options import Approvals, Options

# Each flag that roost may set, and the user's flags and `-c` keys that set the same thing.
_RIVALS = {
    "--model": ("--model", "model"),
    "--sandbox": ("--sandbox", BYPASS, "--approve-for-me", "sandbox_mode", "default_permissions"),
    "--ask-for-approval": ("--ask-for-approval", BYPASS, "--approve-for-me", "approval_policy"),
}
# It asks only to leave its sandbox, so to be asked about edits takes a sandbox that allows none.
_APPROVALS: dict[Approvals, dict[str, str]] = {
    "ask": {"--sandbox": "read-only", "--ask-for-approval": "on-request"},
    "edits": {"--sandbox": "workspace-write", "--ask-for-approval": "on-request"},
    "none": {"--sandbox": "workspace-write", "--ask-for-approval": "never"},
}
_READONLY = {"--sandbox": "read-only", "--ask-for-approval": "never"}


async def command_for(around: Surroundings, launch: Launch) -> Command:
    arguments = Arguments(GRAMMAR, around.program, launch.options.arguments)
    arguments.refuse(RUN_ELSEWHERE, "would run it outside this session's worktree", "Leave it out.")
    arguments.refuse_words()
    flags = [*_model_flags(launch.options, arguments), *_permission_flags(launch.options, arguments)]
    hooks, config = await asyncio.gather(
        hook_flags(around, arguments, launch.hook), read_config(around, arguments)
    )
    if launch.bridge:
        flags += server_flags(launch.bridge, config)
    if not hooks:
        arguments.notices.append(without_hooks.NOTICE)
    if launch.conversation:
        arguments.take("--image")  # they went with the first message
        flags.append(f"--cd={around.folder}")  # or it asks which folder, if the conversation had another

    message = first_message(launch.prompt) if launch.prompt else FirstMessage()
    words = [word for word in (launch.conversation, message.argument) if word]
    return Command(
        argv=(
            *(() if hooks else without_hooks.announcing(around, launch.hook)),
            *arguments.program,
            *(["resume"] if launch.conversation else []),
            *arguments.flags(),
            *flags,
            # Any `-c` also keeps it from handing the turn to a shared daemon, which `stop` could not reach.
            *(hooks or without_hooks.flags_for(launch.hook, config)),
            *(["--", *words] if words else []),
        ),
        environment=without_enclosing_agent(around.environment),
        type_when_ready=message.keystrokes or ("" if message.argument else None),
        notices=tuple(arguments.notices),
    )


def _model_flags(options: Options, arguments: Arguments) -> list[str]:
    flags = []
    if options.model and not _yields(arguments, "--model", *_RIVALS["--model"]):
        flags.append(f"--model={options.model}")
    if options.effort and not _yields(arguments, "--effort", "model_reasoning_effort"):
        flags += override("model_reasoning_effort", options.effort)
    if options.fast and not _yields(arguments, "--fast", "service_tier"):
        flags += override("service_tier", "fast")
    return flags


def _permission_flags(options: Options, arguments: Arguments) -> list[str]:
    """With nothing named there are none: its own default is to ask for all but edits in the worktree."""
    if options.readonly:
        if rival := _first_given(arguments, *(rival for flag in _READONLY for rival in _RIVALS[flag])):
            raise Invalid(f"The harness's {rival} would undo --readonly.", hint="Leave out one of the two.")
        return [f"{flag}={value}" for flag, value in _READONLY.items()]
    wanted = _APPROVALS[options.approvals] if options.approvals else {}
    return [
        f"{flag}={value}"
        for flag, value in wanted.items()
        if not _yields(arguments, f"The {flag} of --approvals", *_RIVALS[flag])
    ]


def _yields(arguments: Arguments, option: str, *rivals: str) -> bool:
    if rival := _first_given(arguments, *rivals):
        arguments.notices.append(overruled(option, rival))
    return rival is not None


def _first_given(arguments: Arguments, *names: str) -> str | None:
    """The first of these flags and `-c` keys that the user gave."""
    config = as_config(arguments.values("--config"))
    return arguments.first_of(*names) or next((f"-c {name}" for name in names if name in config), None)
