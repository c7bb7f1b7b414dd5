"""The command that starts `opencode acp`, with the settings and the plugin that a terminal would get."""

import secrets
from dataclasses import replace

from roost.agents.arguments import Arguments
from roost.agents.documents import Document
from roost.agents.harness import Command, Launch
from roost.agents.opencode.wiring import plugin_files


def as_chat(
    terminal: Command, launch: Launch, arguments: Arguments, for_the_plugin: Document, setup: Document
) -> Command:
    arguments.take("--agent", "--mini", "--no-replay")  # only its terminal has these
    model = for_the_plugin["model"]
    chosen = {
        "conversation": launch.conversation,
        "model": model and f"{model['providerID']}/{model['modelID']}",
        "effort": for_the_plugin["effort"],
        "agent": for_the_plugin["agent"],
    }
    variables = {
        # Or version 1 serves its whole API on port 4096 to every user of the machine.
        "OPENCODE_SERVER_PASSWORD": secrets.token_urlsafe(),
        "OPENCODE_ENABLE_QUESTION_TOOL": "1",
    }
    return replace(
        terminal,
        argv=(*arguments.program, "acp", *arguments.flags()),
        environment={**terminal.environment, **variables},
        # The protocol makes these choices, so the plugin must not.
        files=plugin_files(launch, for_the_plugin | dict.fromkeys(chosen) | {"is_chat": True}),
        setup=setup | chosen,
    )
