"""The command that starts Claude Code."""

import asyncio
import json

from roost.agents.arguments import Arguments
from roost.agents.checkouts import usual_folder
from roost.agents.claude import mcp
from roost.agents.claude.grammar import (
    CHOOSE_A_CONVERSATION,
    CHOOSE_A_MODE,
    GRAMMAR,
    RUN_ELSEWHERE,
    SKIP_HOOKS,
)
from roost.agents.claude.inbox import announcing_hook
from roost.agents.claude.instructions import take_added_instructions
from roost.agents.claude.reader import events_of
from roost.agents.claude.settings import effective_settings, take_given_settings
from roost.agents.claude.telemetry import export_variables
from roost.agents.documents import Document, merged, text_at
from roost.agents.harness import Command, Launch, Surroundings
from roost.agents.hooks import hook_group
from roost.agents.nesting import without_enclosing_agent
from roost.agents.versions import installed_version
from roost.model.options import Approvals, Options
from roost.model.text import one_line

# Its help calls the first one `manual`, a name that older versions don't know.
_MODES: dict[Approvals, str] = {"ask": "default", "edits": "acceptEdits", "none": "bypassPermissions"}


async def command_for(around: Surroundings, launch: Launch) -> Command:
    options, folder = launch.options, launch.private_folder
    arguments = _checked_arguments(around, options)
    given = await take_given_settings(around, arguments, usual_folder(around, launch))
    settings, version = await asyncio.gather(
        effective_settings(around, arguments, launch.worktree, given),
        installed_version(around, arguments.program),
    )
    ours: Document = {"hooks": _hooks(launch, arguments, settings, version)}
    if options.approvals == "none":
        ours["skipDangerousModePermissionPrompt"] = True  # the user has just said so
    if launch.bridge:
        ours["permissions"] = {"allow": [mcp.ALL_TOOLS]}
    files = {"settings.json": json.dumps(merged(given, ours))}
    flags = [
        f"--settings={folder}/settings.json",
        *_model_flags(options, arguments),
        *_permission_flags(options, arguments, settings),
    ]
    if launch.bridge:
        files["mcp.json"] = json.dumps(mcp.config_for(launch.bridge))
        flags.append(f"--mcp-config={folder}/mcp.json")  # it adds to the user's, and the last name wins
    if instructions := await take_added_instructions(around, arguments, launch):
        files["instructions.md"] = instructions
        flags.append(f"--append-system-prompt-file={folder}/instructions.md")
    if launch.conversation:
        arguments.take(*CHOOSE_A_CONVERSATION)  # they chose the one that this continues
        flags.append(f"--resume={launch.conversation}")
    elif launch.name and not arguments.first_of("--name", *CHOOSE_A_CONVERSATION):
        flags.append(f"--name={one_line(launch.name)}")
    if launch.prompt:
        files["prompt.md"] = launch.prompt  # on stdin it has no limit, and a leading / or ! stays text

    environment = without_enclosing_agent(around.environment)
    if options.effort:
        environment.pop("CLAUDE_CODE_EFFORT_LEVEL", None)  # it would outrank the flag
    if launch.telemetry:
        environment |= export_variables(launch.telemetry, environment, settings)
    hooks_off_by = arguments.first_of(*SKIP_HOOKS) or (
        "disableAllHooks" if settings.get("disableAllHooks") else ""
    )
    if hooks_off_by:
        arguments.notices.append(
            f"Claude Code runs no hooks, because of {hooks_off_by}. roost goes by its screen alone, "
            "and a resume starts a new conversation."
        )
    return Command(
        argv=(*arguments.program, *arguments.flags(), *flags),
        environment=environment,
        files=files,
        stdin="prompt.md" if launch.prompt else None,
        type_when_ready="" if launch.prompt and not hooks_off_by else None,
        notices=tuple(arguments.notices),
    )


def _hooks(launch: Launch, arguments: Arguments, settings: Document, version: str | None) -> Document:
    hooks = {event: [hook_group(launch.hook)] for event in events_of(version)}
    # The dialog is shown while this waits, and the first answer counts.
    hooks["PermissionRequest"] = [hook_group([*launch.hook, "--wait"], mcp.LONGEST_WAIT)]
    mode = arguments.last("--permission-mode") or text_at(settings, "permissions", "defaultMode")
    bypasses = (
        launch.options.approvals == "none"
        or mode == _MODES["none"]
        or arguments.first_of("--dangerously-skip-permissions")
    )
    # Otherwise it holds each message for approval, or drops it.
    if not bypasses and settings.get("crossSessionInbound", "accept") == "accept":
        hooks["SessionStart"].append(announcing_hook(launch.hook))
    return hooks


def _checked_arguments(around: Surroundings, options: Options) -> Arguments:
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    arguments.refuse(RUN_ELSEWHERE, "would run it outside this session's worktree", "Leave it out.")
    arguments.refuse_words()
    if options.readonly:
        arguments.refuse(["--tools"], "would undo --readonly", "Leave out one of the two.")
    return arguments


def _model_flags(options: Options, arguments: Arguments) -> list[str]:
    flags = []
    if options.model and not arguments.yields("--model", "--model"):
        flags.append(f"--model={options.model}")
    if options.effort and not arguments.yields("--effort", "--effort"):
        # For an effort that it doesn't know, it would take its default and not its top one.
        flags.append(f"--effort={'max' if options.effort == 'ultra' else options.effort}")
    if options.fast:
        arguments.notices.append("Claude Code ignores --fast; its own fast mode is /fast.")
    return flags


def _permission_flags(options: Options, arguments: Arguments, settings: Document) -> list[str]:
    # Its plan mode is no guarantee: that still offers the tools that write.
    flags = ["--tools=Read,Grep,Glob"] if options.readonly else []
    if options.approvals:
        if not arguments.yields("--approvals", *CHOOSE_A_MODE):
            flags.append(f"--permission-mode={_MODES[options.approvals]}")
    elif not arguments.first_of(*CHOOSE_A_MODE) and not text_at(settings, "permissions", "defaultMode"):
        # Left alone it would choose `auto`, in which a model answers the prompts.
        flags.append(f"--permission-mode={_MODES['edits']}")
    return flags
