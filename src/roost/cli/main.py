"""The `roost` command. It loads only the command that is asked for, and words every failure."""

import gc
import importlib
import io
import keyword
import os
import signal
import sys
from typing import NoReturn

import click

from roost import __version__
from roost.cli.output import complain
from roost.model.errors import Refusal, refusal_for

_AREAS = {
    "Launch": ("claude", "codex", "opencode", "pi", "agent", "run", "preset", "task", "compare"),
    "Proposals": ("idea", "proposal", "quick", "favorite"),
    "Conversations": ("transcript", "search", "send", "message", "interrupt", "set", "pickup"),
    "Autopilot": ("autopilot", "digest"),
    "Who needs you": ("inbox", "next", "answer", "why"),
    "Progress": ("status", "trophies"),
    "Browser and phone": ("web", "pair", "devices"),
    "A remote server": ("login", "logout", "pull"),
    "Team": ("whoami", "team", "audit"),
    "Sessions": (
        *("sessions", "show", "attach", "rejoin", "open", "shell", "logs", "screen", "events", "wait"),
        *("usage", "stop", "resume", "finish", "close", "rename", "share", "archive", "delete"),
    ),
    "Review": ("turns", "viewed", "comment", "comments", "continue", "review"),
    "Landing": ("check", "land", "pr", "queue", "clean"),
    "Worktrees": (
        "worktrees",
        "setup",
        "repo",
        "path",
        "code",
        "tunnel",
        "diff",
        "conflicts",
        "update",
        "checkpoints",
        "restore",
        "undo",
    ),
    "Workspaces": ("service", "services"),
    "Set-up": (
        "demo",
        "adopt",
        "projects",
        "vault",
        "init",
        "trust",
        "env",
        "secret",
        "account",
        "agents",
        "skills",
        "models",
        "config",
        "connect",
        "mcp",
        "slack",
        "doctor",
        "tidy",
        "server",
        "backup",
        "completion",
    ),
}
_COMMANDS = [name for names in _AREAS.values() for name in names]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            name = f"{cmd_name}_" if keyword.iskeyword(cmd_name) else cmd_name
            command: click.Command = getattr(importlib.import_module(f"roost.cli.commands.{name}"), name)
            return command
        if ctx.resilient_parsing:
            return None
        import difflib

        near = difflib.get_close_matches(cmd_name, _COMMANDS, 1)
        raise click.UsageError(
            f"There is no command {cmd_name}." + "".join(f" Did you mean {n}?" for n in near), ctx
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for area, names in _AREAS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(area):
                formatter.write_dl([(f"{c.name:{width}}", c.get_short_help_str(80)) for c in commands])


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, "--version", message="roost %(version)s")
@click.option("--local", is_flag=True, help="Use this machine's server, though you are logged in to another.")
@click.pass_context
def roost(context: click.Context, local: bool) -> None:
    """Run coding agents in git worktrees, in terminals that outlive everything.

    With no command, in a terminal, it opens the dashboard.

    \b
    Examples:
      roost demo
      roost claude "Fix the failing test"
      roost sessions
    """
    if local:
        os.environ["ROOST_LOCAL"] = "1"  # for the commands that the dashboard runs too
    if context.invoked_subcommand:
        return
    # Textual draws on stderr.
    if all(map(os.isatty, (0, 1, 2))) and os.environ.get("TERM") != "dumb":
        from roost.cli.arguments import connect, current_folder
        from roost.tui.app import run_dashboard

        context.exit(run_dashboard(connect(), current_folder()))
    click.echo(context.get_help())


def _open_closed_streams() -> None:
    """Or Python has None for one, and the next socket takes its descriptor."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, closefd=False))


def main() -> NoReturn:
    _open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a title need not fit the locale
    try:
        status = roost.main(prog_name="roost", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "roost"
        complain(
            " ".join(error.format_message().split()),
            getattr(error, "hint", f"`{command} --help` shows how to use it."),
        )
        status = 2
    except Refusal as refusal:
        complain(refusal.message, refusal.hint)
        status = 1
    except (click.Abort, KeyboardInterrupt):
        status = 128 + signal.SIGINT
    except BrokenPipeError:
        os._exit(1)  # the reader has gone, as `head` does; flushing at exit would fail again
    except OSError as error:
        failure = refusal_for(error, "the output")
        complain(failure.message, failure.hint)
        os._exit(1)
    gc.freeze()  # or Python would search every module for garbage as it exits
    sys.exit(status)
