"""The limits that every request has, and the manual's table of all limits."""

import math
import pkgutil
import re
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest

from roost.model import input_limits, mcp
from roost.model.errors import Invalid
from roost.model.input_limits import (
    DEEPEST,
    LARGEST_NUMBER,
    LONGEST_NAME,
    LONGEST_TEXT,
    MOST_ITEMS,
    MOST_VALUES,
    require_within_limits,
)

MANUAL = Path(__file__).parents[2] / "docs/input-limits.md"
UNITS = {"KB": 2**10, "MB": 2**20}
CONSTANTS = {
    "A request's body": "model.input_limits:LARGEST_BODY",
    "A request's path and query": "model.input_limits:LONGEST_ADDRESS",
    "A name, title, path or reference in a request": "model.input_limits:LONGEST_NAME",
    "Any other text, such as a prompt or a message": "model.input_limits:LONGEST_TEXT",
    "A list or an object, other than files and a command's arguments": "model.input_limits:MOST_ITEMS",
    "All the values of a request": "model.input_limits:MOST_VALUES",
    "Nesting, also in TOML and in imported JSON": "model.input_limits:DEEPEST",
    "A number in a body, either side of 0": "model.input_limits:LARGEST_NUMBER",
    "A record's number in a path or a query": "server.context:LARGEST_NUMBER",
    "The body of a request with no credential": "server.gate:_LARGEST_PAIRING",
    "MCP over HTTP, and an agent's telemetry": "server.routes.agents:_LARGEST_BODY",
    "A WebSocket message": "model.input_limits:LARGEST_SOCKET_MESSAGE",
    "A file or stdin that a command reads": "model.input_limits:LARGEST_FILE",
    "A terminal's width or height": "holder.protocol:LARGEST_SIDE",
    "An image pasted into a terminal by `attach`": "cli.terminal.clipboard:_LARGEST",
    "A hook's payload, a tool call, or any frame to a holder": "holder.frames:LARGEST_REQUEST",
    "A line of a chat's protocol": "holder.lines:_LONGEST",
    "A line of a harness's own record": "steward.files:_MOST_BYTES",
    "A tool's output in a transcript": "agents.notebook:_LONGEST_OUTPUT",
    "An adopted conversation": "workbench.elsewhere.history:_MOST_PARTS",
    "An image in a report": "model.reports:LARGEST_IMAGE",
    "A session's new title": "workbench.sessions.titles:_LONGEST",
    "An image in a message": "workbench.transcripts.pictures:_LARGEST",
    "The images of a message": "workbench.transcripts.pictures:_MOST_IN_A_MESSAGE",
    "The vaults and projects of a session": "workbench.scope.grants:_MOST_NAMES",
    "A prompt for a cloud, with what roost adds": "workbench.cloud.prompt:_LONGEST",
    "A search": "workbench.transcripts.reading:_MOST_TERMS",
    "A task's title": "workbench.tasks.details:_LONGEST_TITLE",
    "An idea's request": "model.proposals:LONGEST_REQUEST",
    "A quick request": "workbench.ideas.quick_requests:_LONGEST_TEXT",
    "The unsubmitted notes on a plan": "workbench.proposals.notes:_MOST_PENDING",
    "A preset's line of text": "model.presets.form:LONGEST_LINE",
    "A preset's long text": "model.presets.form:LONGEST_TEXT",
    "A preset's prompt, filled in": "model.presets.template:LONGEST_PROMPT",
    "A variable's name": "model.variables:LONGEST_NAME",
    "A variable's value": "model.variables:LARGEST_VALUE",
    "All the variables of a project": "model.variables:LARGEST_TOTAL",
    "An account's key or token": "model.accounts:LONGEST_SECRET",
    "The number of uploaded dotfiles": "model.dotfiles:MOST_FILES",
    "The size of uploaded dotfiles": "model.dotfiles:MOST_BYTES",
    "`roost.toml`": "model.project_text:LARGEST",
    "A project's repositories": "model.repos:MOST_CHILDREN",
    "`monospecs.yaml`": "workbench.repos.children:_LARGEST_LIST",
    "`settings.toml`": "store.settings_file:LARGEST_SETTINGS",
    "Each file of a preset": "model.presets.records:LARGEST",
    "A preset's fields": "model.presets.reading:_MOST_FIELDS",
    "The presets of one source": "workbench.presets.finding:_MOST",
    "A skill's size": "model.skills:LARGEST",
    "A skill's files": "model.skills:MOST_FILES",
    "A skill's description": "model.skill_text:_LONGEST_DESCRIPTION",
    "A `.env` file": "workbench.variables.importing:_LARGEST_FILE",
    "A file of an OpenSpec change": "workbench.proposals.plans:_LARGEST_FILE",
    "An import's tasks": "workbench.tasks.importing.bounds:MOST_TASKS",
    "An import's lines": "workbench.tasks.importing.bounds:MOST_LINES",
    "An import's cells": "workbench.tasks.importing.bounds:MOST_CELLS",
}


def nested(levels):
    return reduce(lambda inner, _: {"a": inner}, range(levels), 1)


def test_the_manual_has_the_limits_of_the_code():
    rows = re.findall(r"^\| (.+?) \| (\d[\d,.]*) ?(\w*) \|", MANUAL.read_text(), re.MULTILINE)
    stated = {what: Fraction(number.replace(",", "")) * UNITS.get(unit, 1) for what, number, unit in rows}
    assert stated == {what: pkgutil.resolve_name(f"roost.{name}") for what, name in CONSTANTS.items()}
    shared = {f"model.input_limits:{name}" for name in vars(input_limits) if re.match("[A-Z]{2}", name)}
    assert shared <= set(CONSTANTS.values())


@pytest.mark.parametrize(
    ("request_with", "limit", "place"),
    [
        (lambda size: {"prompt": "x" * size}, LONGEST_TEXT, "prompt"),
        (lambda size: {"scope": {"vaults": ["a", "x" * size]}}, LONGEST_NAME, "scope.vaults.1"),
        (lambda size: {"environment": {"x" * size: ""}}, LONGEST_NAME, "environment.(a key)"),
        (lambda size: {"comments": [1] * size}, MOST_ITEMS, "comments"),
        (lambda size: {"command": ["a"] * (size - 1)}, MOST_VALUES, "The request"),
        (lambda size: {"line": -size}, LARGEST_NUMBER, "line"),
        (nested, DEEPEST, "The request"),
    ],
)
def test_a_refusal_names_the_field_and_the_limit(request_with, limit, place):
    require_within_limits(request_with(limit))
    with pytest.raises(Invalid) as raised:
        require_within_limits(request_with(limit + 1))
    assert raised.value.message.startswith(place)
    assert f"{limit:,}" in raised.value.message


@pytest.mark.parametrize(
    "body",
    [
        {"folder": "/a\0b"},
        {"command": ["echo", "hush\0"]},
        {"environment": {"TOKEN": "hush\ud83d"}},
        {"seconds": math.nan},
        {"seconds": math.inf},
    ],
)
def test_what_no_system_call_takes_is_refused_without_being_quoted(body):
    with pytest.raises(Invalid) as raised:
        require_within_limits(body)
    assert "hush" not in str(raised.value)


def test_what_real_use_sends_is_let_through():
    require_within_limits(
        {
            "prompt": "a binary diff \0, and an emoji cut in half \ud83d",
            "folder": "/home/caf\udce9",
            "environment": {"path": "x" * 100_000, "LATIN": "caf\udce9"},
            "values": {"name": "x" * 14_000},
            "arguments": {"details": "half \ud83d"},
            "images": ["A" * 5 * 2**20] * 10,
            "files": [{"path": "a", "new_mode": "100644", "new_id": "0"}] * 50_000,
        }
    )


def test_a_tool_call_beyond_a_limit_gets_its_refusal_as_a_result():
    call = {"id": 1, "method": "tools/call", "params": {"name": "create_task", "arguments": nested(900)}}
    result = mcp.respond(call, {})["result"]
    assert result["isError"]
    assert f"{DEEPEST} levels" in result["content"][0]["text"]
    assert mcp.respond({"id": nested(900), "method": "ping"}, {})["id"] is None
