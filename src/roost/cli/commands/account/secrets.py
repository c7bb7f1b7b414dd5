"""Taking a secret from a hidden prompt or from stdin, and never from an argument."""

import sys

import click

from roost.cli.arguments import Misuse, read_file
from roost.cli.terminal.hidden_input import read_hidden

# click would quote a stray argument in its complaint.
TAKES_STRAYS = {"allow_extra_args": True, "ignore_unknown_options": True}


def read_secret(prompt: str) -> str:
    if click.get_current_context().args:
        raise Misuse(
            "A secret can't be an argument: `ps` and your shell's history would show it.",
            hint="Leave it out, and type it or pipe it in.",
        )
    return (read_hidden(prompt) if sys.stdin.isatty() else read_file("-")).decode("utf-8-sig", "replace")
