from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli import describe
from roost.cli.arguments import Misuse, connect, json_option, session_argument, session_named
from roost.cli.launch_flags import approvals_flag, model_flags, now_flag, readonly_flag
from roost.cli.output import note, print_json, say
from roost.cli.progress import progress

if TYPE_CHECKING:
    from roost.wire.sessions import OptionsRequest


@click.command("set")
@session_argument
@model_flags
@readonly_flag
@approvals_flag
@now_flag
@json_option
def set(reference: str | None, now: bool, as_json: bool, **flags: Any) -> None:  # noqa: A001 - commands are found by their names
    """Change a session's model or effort, or switch it between Edit and Readonly.

    A chat takes another model at any time. Every other change restarts the agent with its conversation, so
    it is made between turns. So does `--model default`, which leaves the choice to the harness.

    \b
    Examples:
      roost set 12 --readonly
      roost set 12 --edit --model opus
    """
    if not (
        given := {name: value for name, value in flags.items() if value is not None and str(value).strip()}
    ):
        raise Misuse(
            "There is nothing to change.", hint="Give --model, --effort, --approvals, --readonly or --edit."
        )
    if given.get("model") == "default":
        given["model"] = None
    client = connect()
    key = session_named(client, reference)["id"]
    with progress(f"Changing {key}"):
        adjusted = client.set_options(key, **cast("OptionsRequest", given | {"now": now}))
    for notice in adjusted["notices"]:
        note(notice)
    session = adjusted["session"]
    if as_json:
        print_json(session)
        return
    model, effort = describe.model_and_effort(session)
    access = "Readonly" if session["readonly"] else "Edit"
    approvals = f" Its approvals are `{session['approvals']}`." if "approvals" in given else ""
    say(f"{key} is in {access}, with the model {model} and the effort {effort}.{approvals}")
