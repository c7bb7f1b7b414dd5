"""The flags of the commands that start a process."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import click

from roost.cli.arguments import (
    Misuse,
    complete_agent,
    complete_project,
    complete_worktree,
    json_option,
    read_file,
)
from roost.model.errors import Invalid
from roost.model.opening import WAYS
from roost.model.options import EFFORTS, Approvals
from roost.model.text import as_unicode

Function = TypeVar("Function", bound=Callable[..., Any])
_Decorator = Callable[[Any], Any]


def together(*decorators: _Decorator) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


place_flag = click.option(
    "--place", metavar="PLACE", help="Where a new worktree's processes run: host, sandbox or kubernetes."
)
worktree_flags = together(
    click.option("--title", metavar="T", help="Call the session this."),
    click.option(
        "--project", metavar="P", shell_complete=complete_project, help="Launch in it, from anywhere."
    ),
    click.option("--name", metavar="N", help="Create the worktree of this name, or join it."),
    click.option("--worktree", metavar="N", shell_complete=complete_worktree, help="Join this worktree."),
    click.option("--here", is_flag=True, help="Work in your own folder."),
    click.option("--base", metavar="REF", help="Start from this, and not from your checkout's branch."),
    click.option("--branch", metavar="B", help="Work on a branch, or a worktree of yours, that exists."),
    click.option(
        "--pr", metavar="N", type=click.IntRange(1, 2**31), help="Work on a pull request that exists."
    ),
    place_flag,
)
with_flag = click.option(
    "--with",
    "harness",
    metavar="HARNESS",
    shell_complete=complete_agent,
    help="A harness or an Agent; else the default Agent.",
)
model_flags = together(
    click.option("--model", metavar="M", help="`roost models` lists them."),
    click.option(
        "--effort", type=click.Choice(EFFORTS), help="How hard it thinks; at most the model's highest."
    ),
)
approvals_flag = click.option(
    "--approvals",
    type=click.Choice(["ask", "edits", "none"]),
    help="Ask before everything, before all but edits, or never.",
)
ask_flag = click.option("--ask", is_flag=True, help="The same as --approvals ask.")
readonly_flag = click.option(
    "--readonly/--edit", default=None, help="Let it read and change nothing, or let it edit."
)
mode_flag = click.option(
    "--chat/--terminal", default=None, help="Run it as a conversation, or in its own terminal."
)
image_flag = click.option(
    "--image",
    "images",
    metavar="F",
    multiple=True,
    type=click.Path(readable=False),
    help="Send this image too.",
)
now_flag = click.option("--now", is_flag=True, help="Cut off a turn that is running.")
agent_flags = together(
    model_flags,
    click.option("--fast", is_flag=True, help="Priority processing, in Codex."),
    ask_flag,
    approvals_flag,
    readonly_flag,
    mode_flag,
    image_flag,
    click.option("--land/--no-land", default=None, help="Land after each turn with edits, or don't."),
    click.option(
        "--now", is_flag=True, help="Start even if autopilot's limit on live agents would queue it."
    ),
)
connect_flag = click.option(
    "--connect/--no-connect",
    "connect_app",
    default=None,
    help="Give a desktop app roost's tools first, or don't.",
)
open_flag = together(
    click.option(
        "--open",
        type=click.Choice(WAYS),
        help="In this terminal (roost), a new window, or the agent's desktop app or cloud.",
    ),
    connect_flag,
)
prompt_file_flag = click.option(
    "--prompt-file",
    metavar="F",
    type=click.Path(readable=False),
    help="Read the prompt from a file; - is stdin.",
)
no_tunnel_flag = click.option(
    "--no-tunnel", is_flag=True, help="Don't bring the worktree's web Services to localhost."
)
attendance_flags = together(
    click.option("-d", "--detach", is_flag=True, help="Print the session, and don't attach."),
    click.option("--foreground/--no-foreground", default=None, help="Stop it when this command exits."),
    no_tunnel_flag,
    json_option,
)


class TakesPrompt(click.Command):
    """A prompt may begin with a dash, and whatever follows `--` is the harness's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        take_a_value = {name for option in options if not option.is_flag for name in option.opts}
        flags: list[str] = []
        positional: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                break
            if word.startswith("-") and len(word.partition("=")[0].split()) == 1 and word != "-":
                flags += [
                    word,
                    *([value] if word in take_a_value and (value := next(words, None)) is not None else []),
                ]
            else:
                positional.append(word)
        ctx.meta[_PASSED_ON] = list(words)
        if (
            len(positional) > sum(isinstance(p, click.Argument) for p in self.params)
            and not ctx.resilient_parsing
        ):
            raise Misuse("The text is several arguments.", hint="Put it in quotes.")
        try:
            return super().parse_args(ctx, [*flags, "--", *positional] if positional else flags)
        except click.NoSuchOption as error:
            raise Misuse(
                f"There is no flag {error.option_name}.",
                hint="Put the harness's flags after --, and a prompt that looks like one in --prompt-file.",
            ) from None


_PASSED_ON = "roost.passed_on"


def passed_on() -> list[str]:
    """What followed `--` in a command that `TakesPrompt`."""
    arguments: list[str] = click.get_current_context().meta[_PASSED_ON]
    return arguments


def approvals_given(flags: Mapping[str, Any]) -> Approvals | None:
    if flags["ask"] and flags["approvals"] not in (None, "ask"):
        raise Misuse(f"--ask and --approvals {flags['approvals']} disagree.", hint="Give only one of them.")
    return "ask" if flags["ask"] else cast("Approvals | None", flags["approvals"])


def text_given(text: str | None) -> str:
    """A message: an argument, what follows `--`, or stdin for a lone dash."""
    if text is not None and passed_on():
        raise Misuse("The text is several arguments.", hint="Put it in quotes.")
    text = " ".join(passed_on()) if text is None else text
    if not (found := read_prompt(None, "-") if text == "-" else read_prompt(text, None)):
        raise Misuse("There is no text.", hint="Give it in quotes, or give - to read it from stdin.")
    return found


def read_prompt(prompt: str | None, prompt_file: str | None) -> str | None:
    if prompt_file is None:
        return as_unicode(prompt) if prompt and prompt.strip() else None
    if prompt is not None:
        raise Misuse("There is both a prompt and --prompt-file.", hint="Give only one of them.")
    try:
        content = read_file(prompt_file)
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid(f"{prompt_file} is not UTF-8 text.", hint="Save the prompt as UTF-8.") from None
    if not text.strip():
        raise Invalid(f"There is no prompt in {prompt_file}.", hint="Write one, or leave out --prompt-file.")
    if prompt_file == "-" and sys.stdout.isatty() and not sys.stdin.isatty():
        _take_keyboard_back()
    return text


def _take_keyboard_back() -> None:
    keyboard = os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY)
    os.dup2(keyboard, 0)
    os.close(keyboard)
