"""The command that starts opencode."""

import asyncio
import json
import re
from dataclasses import asdict, dataclass
from pathlib import PurePosixPath

from roost.agents.arguments import Arguments
from roost.agents.documents import Document, merged, text_at
from roost.agents.grants import reach_of
from roost.agents.harness import Command, Launch, Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.agents.opencode.chat_command import as_chat
from roost.agents.opencode.grammar import GRAMMAR, MODEL, new_conversation
from roost.agents.opencode.permissions import permissions_for
from roost.agents.opencode.probes import is_version_1, sign_in
from roost.agents.opencode.settings import (
    INLINE,
    has_permission_rules,
    inline_settings,
    refuse_broken,
    settings_files,
    settings_in,
)
from roost.agents.opencode.wiring import plugin_files, reach_for_the_plugin, skill_settings, wiring
from roost.model.errors import Invalid, Refusal

_STAND_IN = "The first message, from roost"


@dataclass(frozen=True)
class _Opening:
    """How it gets to its conversation and its first message."""

    flags: tuple[str, ...]
    for_the_plugin: Document


async def command_for(around: Surroundings, launch: Launch) -> Command:
    options = launch.options
    arguments = Arguments(GRAMMAR, around.program, options.arguments)
    _refuse_what_cannot_work(around, arguments)
    inline = inline_settings(around)
    is_first, files, reach = await asyncio.gather(
        is_version_1(around), settings_files(around), reach_of(around, launch)
    )
    if not is_first:
        refuse_broken(files)
    settings = settings_in(around, files)

    model = _chosen_model(options.model, arguments)
    if launch.fenced and not launch.may_sign_in and not model and not text_at(settings, "model"):
        await _require_a_provider(around, is_first=is_first)
    permissions = permissions_for(
        options, arguments, reach, user_has_rules=has_permission_rules(around, settings)
    )
    if options.fast:
        arguments.notices.append("opencode has no fast mode, so --fast is ignored.")
    is_auto = permissions.auto or bool(arguments.first_of("--auto"))
    arguments.take("--auto", "--standalone")
    opening = _opening_of_version_1(launch) if is_first else _opening_of_version_2(launch)
    flags = [*opening.flags, *(["--auto"] if is_auto else [])]
    ours = wiring(launch, permissions.rules, is_version_1=is_first)
    if launch.skills and not is_first:
        ours |= skill_settings(launch, inline)
    name = model[0].partition("#")[0] if model else None
    effort = options.effort or (model and model["variant"])
    if name and is_first:
        flags.append(f"--model={name}")
    elif not is_first and (name := name or (effort and text_at(settings, "model").partition("#")[0])):
        ours["model"] = f"{name}#{effort}" if effort else name

    for_the_plugin = opening.for_the_plugin | {
        **reach_for_the_plugin(launch, reach),
        "hook": launch.hook,
        "writable": _writable_folder(around, launch),
        "agent": arguments.last("--agent"),
        "model": model and {key: value for key, value in model.groupdict().items() if value},
        "effort": effort,
        "limits": permissions.limits,
        "approves_by_itself": is_auto,
        "has_tools": bool(launch.bridge),
        "telemetry": launch.telemetry and asdict(launch.telemetry),
        "users_config": around.environment.get(INLINE, ""),
    }
    command = Command(
        argv=(*arguments.program, *arguments.flags(), *flags),
        environment=without_enclosing_agent(around.environment) | {INLINE: json.dumps(merged(inline, ours))},
        files=plugin_files(launch, for_the_plugin),
        notices=tuple(arguments.notices),
    )
    setup = {"folder": around.folder, "is_version_1": is_first}
    return as_chat(command, launch, arguments, for_the_plugin, setup) if launch.chat else command


def _writable_folder(around: Surroundings, launch: Launch) -> str | None:
    """For the plugin, if it can't write beside itself."""
    process = PurePosixPath(launch.private_folder).parent.name
    return f"{around.environment['HOME']}/.local/state/roost/{process}" if launch.fenced else None


async def _require_a_provider(around: Surroundings, *, is_first: bool) -> None:
    """Its user's login may have stayed outside, and it would send the project to a free model unasked."""
    if not (await sign_in(around, keys_only=not is_first)).signed_in:  # version 2 ignores a lent login
        raise Refusal(
            "opencode has no login in the sandbox that roost can see.",
            hint="Run `roost secret set NAME` for your provider's key, or on a team's server "
            "`roost account connect PROVIDER`. If you have signed in from a "
            "`roost shell` of the worktree, or want a free model, name the model with --model.",
        )


def _refuse_what_cannot_work(around: Surroundings, arguments: Arguments) -> None:
    arguments.refuse(["--server"], "would run it outside this session's worktree", "Leave it out.")
    arguments.refuse(["--pure"], "would switch off the plugin through which roost hears it", "Leave it out.")
    arguments.refuse(["--prompt"], "would be sent again on each resume", "Put the prompt before --.")
    arguments.refuse(
        ["--continue", "--session", "--fork"], "chooses the conversation", "Use `roost resume` for that."
    )
    arguments.refuse_words()
    if around.environment.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        raise Invalid(
            "OPENCODE_PURE would switch off the plugin through which roost hears it.", hint="Unset it."
        )


def _chosen_model(option: str | None, arguments: Arguments) -> re.Match[str] | None:
    if option:
        arguments.yields("--model", "--model")
    name = next(reversed(arguments.take("--model")), option)
    if name and not MODEL.fullmatch(name):
        raise Invalid(
            f"opencode names a model as PROVIDER/MODEL, which {name!r} is not.",
            hint="See `roost models opencode`.",
        )
    return MODEL.fullmatch(name or "")


def _opening_of_version_1(launch: Launch) -> _Opening:
    if launch.conversation:  # then it would ignore --prompt
        told = {"conversation": launch.conversation, "prompt": launch.prompt}
        return _Opening((f"--session={launch.conversation}",), told)
    if not launch.prompt:
        return _Opening((), {})
    # Only --prompt surely opens the new conversation on the screen. But it runs a text such as /share
    # as a command, and has the size limit of an argument. So the plugin swaps the real text in.
    told_to_swap = {"is_prompted": True, "stand_in": {"shown": _STAND_IN, "meant": launch.prompt}}
    return _Opening((f"--prompt={_STAND_IN}",), told_to_swap)


def _opening_of_version_2(launch: Launch) -> _Opening:
    conversation = launch.conversation or new_conversation()
    # Without --standalone the turn runs in a shared server, which has neither our settings nor our `stop`.
    flags = ("--standalone", f"--session={conversation}")
    return _Opening(flags, {"conversation": conversation, "prompt": launch.prompt})
