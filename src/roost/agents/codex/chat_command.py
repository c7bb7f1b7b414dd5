"""The command that starts Codex's app-server, from the flags that its terminal interface would get.

The server ignores most flags without a word, and a resumed conversation ignores `-c` for whatever it
remembers. So those choices go into the request that opens the conversation.
"""

import posixpath
from collections.abc import Sequence

from roost.agents.arguments import Arguments
from roost.agents.codex.grammar import BYPASS, GRAMMAR
from roost.agents.codex.overrides import as_config, override
from roost.agents.documents import Document
from roost.agents.harness import Command, Launch, Surroundings
from roost.agents.nesting import without_enclosing_agent
from roost.model.errors import Invalid

_PARAMETER_OF_A_KEY = {
    "model": "model",
    "service_tier": "serviceTier",
    "sandbox_mode": "sandbox",
    "default_permissions": "permissions",
    "approval_policy": "approvalPolicy",
    "approvals_reviewer": "approvalsReviewer",
}
_PARAMETER_OF_A_FLAG = {"--model": "model", "--sandbox": "sandbox", "--ask-for-approval": "approvalPolicy"}
_PARAMETERS_OF_A_SWITCH = {
    "--approve-for-me": {
        "sandbox": "workspace-write",
        "approvalPolicy": "on-request",
        "approvalsReviewer": "auto_review",
    },
    BYPASS: {"sandbox": "danger-full-access", "approvalPolicy": "never"},
}
_MEANINGLESS_IN_A_CHAT = ("--no-alt-screen", "--no-daemon")


def chat_command(around: Surroundings, launch: Launch, theirs: Arguments, ours: Sequence[str]) -> Command:
    arguments = Arguments(GRAMMAR, theirs.program, [*theirs.flags(), *ours])
    arguments.take(*_MEANINGLESS_IN_A_CHAT)
    thread = _thread_parameters(arguments, around.folder)
    if launch.conversation:
        # Only here: given a folder, `thread/start` would mark it as trusted in the user's settings.
        thread |= {"threadId": launch.conversation, "cwd": around.folder, "excludeTurns": True}
    flags = _server_flags(arguments)
    if left := arguments.flags():
        raise Invalid(
            f"Codex can't take {left[0].partition('=')[0]} in a chat.",
            hint="Leave it out, set the same with `-c KEY=VALUE`, or use its terminal.",
        )
    return Command(
        argv=(*arguments.program, "app-server", *flags),
        environment=without_enclosing_agent(around.environment),
        notices=tuple(theirs.notices),
        setup={"thread": thread},
    )


def _thread_parameters(arguments: Arguments, folder: str) -> Document:
    """Takes the flags that it translates."""
    config = as_config(arguments.values("--config"))
    flagged: Document = {
        name: values[-1] for flag, name in _PARAMETER_OF_A_FLAG.items() if (values := arguments.take(flag))
    }
    for switch, meaning in _PARAMETERS_OF_A_SWITCH.items():
        flagged |= meaning if _take_switch(arguments, switch) else {}
    parameters = {name: config[key] for key, name in _PARAMETER_OF_A_KEY.items() if key in config} | flagged
    if "permissions" in parameters:  # it takes only one of the two
        parameters.pop("permissions" if "sandbox" in flagged else "sandbox", None)
    if effort := config.get("model_reasoning_effort"):
        parameters["config"] = {"model_reasoning_effort": effort}
    if more := arguments.take("--add-dir"):
        roots = (posixpath.normpath(posixpath.join(folder, path)) for path in more)
        parameters["runtimeWorkspaceRoots"] = [folder, *roots]
    return parameters


def _server_flags(arguments: Arguments) -> list[str]:
    """Takes them too."""
    return [
        *(word for value in arguments.take("--config") for word in ("-c", value)),
        *(f"{flag}={value}" for flag in ("--enable", "--disable") for value in arguments.take(flag)),
        *(override("web_search", "live") if _take_switch(arguments, "--search") else ()),
        *(["--strict-config"] if _take_switch(arguments, "--strict-config") else ()),
    ]


def _take_switch(arguments: Arguments, name: str) -> bool:
    is_given = arguments.first_of(name) is not None
    arguments.take(name)
    return is_given
