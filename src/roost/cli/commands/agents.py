from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import Misuse, complete_agent, connect, json_option
from roost.cli.launch_flags import (
    TakesPrompt,
    approvals_flag,
    model_flags,
    passed_on,
    read_prompt,
    readonly_flag,
    together,
)
from roost.cli.output import note, print_json, say
from roost.cli.sheets import print_facts, print_section
from roost.cli.tables import Cell, print_table

if TYPE_CHECKING:
    from roost.wire.profiles import Agent, AgentRequest

_CLEARED: dict[str, object] = {
    "model": None,
    "effort": None,
    "approvals": None,
    "arguments": [],
    "instructions": "",
    "avatar": "",
}

_name = click.argument("name", shell_complete=complete_agent)
_flags = together(
    click.option("--harness", metavar="H", help="claude, codex, opencode, pi, or an ACP agent."),
    model_flags,
    click.option("--fast/--no-fast", default=None, help="Priority processing, in Codex."),
    approvals_flag,
    readonly_flag,
    click.option(
        "--env", "variables", metavar="NAME=VALUE", multiple=True, help="A variable for the harness."
    ),
    click.option("--instructions", metavar="T", help="Added to the harness's own."),
    click.option("--instructions-file", metavar="F", help="Read them from a file; - is stdin."),
    click.option("--avatar", metavar="A", help="An emoji, or a few letters."),
    click.option("--enable/--disable", "enabled", default=None, help="One that is off can't be launched."),
    click.option("--default", is_flag=True, help="Make it the default."),
    json_option,
)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def agents(context: click.Context, as_json: bool) -> None:
    """List your Agents: named ways to launch a harness.

    \b
    Examples:
      roost agents add reviewer --harness claude --effort high --readonly
      roost agent reviewer "Review this change" --worktree login
    """
    if not context.invoked_subcommand:
        context.invoke(list_, as_json=as_json)


@agents.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List them, the default first.

    \b
    Examples:
      roost agents list --json
    """
    found = connect().agents()
    if as_json:
        print_json(found)
    elif found:
        print_table(["NAME", "HARNESS", "MODEL", "EFFORT", "APPROVALS", "STATE"], map(_row, found))
    else:
        say("You have no Agents.")
        note("Add one with `roost agents add NAME --harness claude`.")


@agents.command()
@_name
@json_option
def show(name: str, as_json: bool) -> None:
    """Show one. Its variables' values can't be read back.

    \b
    Examples:
      roost agents show reviewer
    """
    agent = connect().agent(name)
    if as_json:
        print_json(agent)
        return
    facts: dict[str, Cell | None] = {
        "name": f"{agent['avatar']} {agent['name']}",
        "harness": agent["harness"],
        "model": agent["model"],
        "effort": agent["effort"],
        "approvals": agent["approvals"],
        "flags": " ".join(
            flag for flag, on in (("--fast", agent["fast"]), ("--readonly", agent["readonly"])) if on
        ),
        "arguments": shlex.join(agent["arguments"]),
        "variables": ", ".join(agent["variables"]),
        "state": _state(agent),
    }
    print_facts(facts)
    print_section("Instructions", [agent["instructions"]])


@agents.command(cls=TakesPrompt)
@click.argument("name", metavar="NAME [-- ARGUMENTS]")
@_flags
def add(name: str, as_json: bool, **flags: Any) -> None:
    """Add one. The first becomes the default. Arguments after -- reach its harness.

    \b
    Examples:
      roost agents add quick --harness codex --effort low --default
      roost agents add docs --harness claude --instructions "Write plainly." -- --add-dir ../docs
    """
    agent = connect().add_agent(name, **_request(flags, ()))
    _tell(agent, f"Added {agent['name']}. `roost agent {agent['name']}` launches it.", as_json=as_json)


@agents.command(cls=TakesPrompt)
@click.argument("name", metavar="NAME [-- ARGUMENTS]", shell_complete=complete_agent)
@_flags
@click.option(
    "--unset", metavar="WHAT", multiple=True, help=f"Clear a variable, or one of {', '.join(_CLEARED)}."
)
def edit(name: str, unset: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Change one. Sessions that it has launched keep their options.

    \b
    Examples:
      roost agents edit quick --default
      roost agents edit docs --unset model --disable
    """
    client, request = connect(), _request(flags, unset)
    if not request:
        raise Misuse("There is nothing to change.", hint="`roost agents edit --help` lists the flags.")
    if unknown := set(unset) - {*_CLEARED, *client.agent(name)["variables"]}:
        raise Misuse(
            f"{name} has no {min(unknown)} to unset.",
            hint=f"Name a variable, or one of {', '.join(_CLEARED)}.",
        )
    agent = client.edit_agent(name, **request)
    _tell(agent, f"Changed {agent['name']}.", as_json=as_json)


@agents.command()
@_name
@json_option
def rm(name: str, as_json: bool) -> None:
    """Remove one.

    \b
    Examples:
      roost agents rm quick
    """
    agent = connect().remove_agent(name)
    _tell(agent, f"Removed {agent['name']}.", as_json=as_json)


def _request(flags: dict[str, Any], unset: tuple[str, ...]) -> AgentRequest:
    variables: dict[str, str | None] = {name: None for name in unset if name not in _CLEARED}
    for name, equals, value in (given.partition("=") for given in flags.pop("variables")):
        if not equals:
            raise Misuse(f"--env {name} has no value.", hint="Write it as NAME=VALUE.")
        variables[name] = value
    if file := flags.pop("instructions_file"):
        if flags["instructions"] is not None:
            raise Misuse("There is both --instructions and a file.", hint="Give only one of them.")
        flags["instructions"] = read_prompt(None, file)
    flags |= {
        "default": flags["default"] or None,
        "arguments": passed_on() or None,
        "variables": variables or None,
    }
    request = {name: value for name, value in flags.items() if value is not None}
    return cast("AgentRequest", {name: _CLEARED[name] for name in unset if name in _CLEARED} | request)


def _tell(agent: Agent, text: str, *, as_json: bool) -> None:
    if as_json:
        print_json(agent)
    else:
        say(text)


def _state(agent: Agent) -> Cell:
    return ("default", "green") if agent["default"] else "on" if agent["enabled"] else ("off", "dim")


def _row(agent: Agent) -> list[Cell]:
    chosen = (agent["model"], agent["effort"], agent["approvals"])
    return [
        f"{agent['avatar']} {agent['name']}",
        agent["harness"],
        *(each or "-" for each in chosen),
        _state(agent),
    ]
