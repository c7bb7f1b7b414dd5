from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import click

from roost.cli.arguments import Misuse, complete_preset, connect, given
from roost.cli.attendance import Attendance, has_terminal
from roost.cli.commands.preset.naming import where
from roost.cli.commands.preset.reading import described
from roost.cli.launch_flags import TakesPrompt, read_prompt, with_flag
from roost.cli.launching import agent_request, all_launch_flags
from roost.cli.opening import offering_to_connect
from roost.cli.output import complain, note, print_json, styled
from roost.cli.steps import showing_steps
from roost.model.errors import Refusal
from roost.model.text import as_unicode, listed, one_line

if TYPE_CHECKING:
    from roost.client import Client
    from roost.model.opening import Connect
    from roost.wire.launches import Started
    from roost.wire.presets import Preset, PresetField, PresetPreview, PresetRequest


@click.command(cls=TakesPrompt)
@click.argument("reference", metavar="NAME [-- ARGUMENTS]", shell_complete=complete_preset)
@click.option("--set", "settings", metavar="FIELD=VALUE", multiple=True, help="Fill in a field. Repeatable.")
@click.option(
    "--set-file", "files", metavar="FIELD=F", multiple=True, help="The same, from a file; - is stdin."
)
@click.option("--preview", is_flag=True, help="Print the agent's first message, and start nothing.")
@click.option("-y", "--yes", is_flag=True, help="Start without showing the prompt and asking.")
@with_flag
@all_launch_flags
def run(reference: str, settings: tuple[str, ...], files: tuple[str, ...], **flags: Any) -> int:
    """Fill in a preset's form, and start it.

    In a terminal it asks for what is missing, shows the prompt, and asks whether to start. Without one, a
    preset from a project or a git source needs --yes.

    \b
    Examples:
      roost preset run code-review --set worktree=fix-login --with codex
      roost preset run research --set-file question=notes.md --set findings=notes --preview
    """
    values: dict[str, str | bool] = dict(map(_pair, settings))
    values |= {field: read_prompt(None, file) or "" for field, file in map(_pair, files)}
    launch = agent_request(flags["harness"], {**flags, "prompt": None, "prompt_file": None})
    request = cast("PresetRequest", {**launch, "values": values})
    attendance, client = Attendance.of(flags, is_agent=True), connect()
    asks = has_terminal() and not flags["as_json"]

    preview = client.preview_preset(given(reference) or "", **request)
    preset = client.preset(reference, **where(flags["project"]))
    if asks:
        preview = _complete(client, preset, request, preview)
    if obstacle := preview["obstacle"]:
        raise Refusal(obstacle["message"], obstacle["hint"])
    if flags["preview"]:
        return _show(preview, as_json=flags["as_json"])
    if not flags["yes"] and not _agrees(preset, preview, asks=asks):
        return 1

    if preset["starts"] == "proposal":
        attendance = replace(attendance, detach=True)
    request |= cast("PresetRequest", {**attendance.request(), "previewed": preview["text"]})

    def start(connect: Connect) -> Started:
        with showing_steps(client, "Preparing the worktree"):
            return client.start_preset(preset["id"], **request | {"connect": connect})

    started = offering_to_connect(start, flags["connect_app"], as_json=flags["as_json"])
    session = started["session"]
    if preset["starts"] == "proposal":
        started["notices"].append(f"`roost proposal show {session['id']}` shows how far it is.")
    elif preset["starts"] == "review":
        started["notices"].append(
            f"Its findings become drafts; `roost comments {session['worktree']}` lists them."
        )
    return attendance.attend(client, started)


def _pair(setting: str) -> tuple[str, str]:
    field, equals, value = setting.partition("=")
    if not equals or not field:
        raise Misuse(f"{setting[:40]!r} names no field.", hint="Write it as FIELD=VALUE.")
    return as_unicode(field), as_unicode(value)


def _complete(
    client: Client, preset: Preset, request: PresetRequest, preview: PresetPreview
) -> PresetPreview:
    """Ask for the required fields, and for what to review, until each answer is one that the server takes."""
    values = request["values"]
    for field in preset["fields"]:
        is_target = preset["starts"] == "review" and field["type"] in ("worktree", "branch")
        while field["name"] in preview["missing"] or (is_target and preview["obstacle"]):
            answer = {field["name"]: _answer(client, field)}
            try:
                preview = client.preview_preset(preset["id"], **request | {"values": values | answer})
            except Refusal as refusal:
                complain(refusal.message, refusal.hint)
            else:
                values.update(answer)
                is_target = False
    return preview


def _answer(client: Client, field: PresetField) -> str:
    note(described(field))
    if field["type"] == "vault":
        names = [each["name"] for each in client.vaults() if each["kind"] != "roost" or not field["editable"]]
        if not names:
            raise Refusal("You have no vault.", hint="Add one with `roost vault add PATH`.")
        note(f"You have {listed(names)}.")
    return as_unicode(click.prompt(field["name"], default="", show_default=False))


def _show(preview: PresetPreview, *, as_json: bool) -> int:
    if as_json:
        print_json(preview)
        return 0
    print(preview["text"], flush=True)
    if preview["needs"]:
        note(f"Conditions: {' · '.join(need['words'] for need in preview['needs'])}")
    return 0


def _agrees(preset: Preset, preview: PresetPreview, *, asks: bool) -> bool:
    if asks:
        print(styled(one_line(f"The first message, from {preset['id']}:"), "bold"))
        _show(preview, as_json=False)
        return click.confirm("Start it?", default=True)
    if preset["origin"] in ("project", "git"):
        raise Refusal(
            f"Someone else may have written the prompt of {preset['id']}.",
            hint="Read it with --preview, then add --yes.",
        )
    return True
