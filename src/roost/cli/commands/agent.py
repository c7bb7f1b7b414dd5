from typing import Any

import click

from roost.cli.launch_flags import (
    TakesPrompt,
    agent_flags,
    attendance_flags,
    prompt_file_flag,
    worktree_flags,
)
from roost.cli.launching import launch_agent


@click.command(cls=TakesPrompt)
@click.argument("harness", metavar="NAME")
@click.argument("prompt", metavar="[PROMPT] [-- ARGUMENTS]", required=False)
@prompt_file_flag
@worktree_flags
@agent_flags
@attendance_flags
def agent(harness: str, **flags: Any) -> int:
    """Start an agent by its name.

    NAME is claude, codex, opencode, pi, or scripted: the demo's stand-in, which needs no key.

    \b
    Examples:
      roost agent codex "Fix the failing test"
      roost agent scripted "write hello.txt Hello"
    """
    return launch_agent(harness, flags)
