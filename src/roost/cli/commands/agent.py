from typing import Any

import click

from roost.cli.arguments import complete_agent
from roost.cli.launch_flags import TakesPrompt, prompt_file_flag
from roost.cli.launching import all_launch_flags, launch_agent


@click.command(cls=TakesPrompt)
@click.argument("harness", metavar="[NAME]", default="default", shell_complete=complete_agent)
@click.argument("prompt", metavar="[PROMPT] [-- ARGUMENTS]", required=False)
@prompt_file_flag
@all_launch_flags
def agent(harness: str, **flags: Any) -> int:
    """Start one of your Agents, or any harness, by its name.

    NAME is an Agent from `roost agents`, or `default`; claude, codex, opencode or pi; an agent that speaks
    ACP, such as gemini; or scripted, the demo's stand-in, which needs no key. Flags win over an Agent's own.

    \b
    Examples:
      roost agent reviewer "Review this change" --worktree login
      roost agent gemini "Fix the failing test"
      roost agent scripted "write hello.txt Hello"
    """
    return launch_agent(harness, flags)
