"""The MCP server that an agent talks to on stdio. It passes each call on, and answers the rest itself."""

import json
import os
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from roost.holder.frames import LARGEST_REQUEST
from roost.holder.hook import connect, hand_over
from roost.holder.record import Record
from roost.model import mcp
from roost.model.input_limits import too_large_a_body

CATALOGUE = "mcp-catalogue.json"


def main(arguments: list[str]) -> None:
    """For a launched agent. Its holder keeps a call until the server has answered, however long that is."""
    record, socket = arguments

    def call(tool: mcp.ToolCall, client: str) -> mcp.Message:
        payload = json.dumps({"name": tool.name, "arguments": tool.arguments}).encode()
        if len(payload) > LARGEST_REQUEST:
            return mcp.tool_result(str(too_large_a_body()), is_error=True)
        try:
            with closing(connect(record, socket)) as holder:
                result: mcp.Message = json.loads(hand_over(holder, b'{"role": "call"}', payload, waits=True))
        except (OSError, ValueError):
            return mcp.tool_result("roost can't be reached: this session has ended.", is_error=True)
        return result

    with open(f"{Record(record).private_folder}/{CATALOGUE}", "rb") as catalogue:
        serve(json.load(catalogue), call, finishes_calls=False)


def serve(
    catalogue: Mapping[str, Any], call: Callable[[mcp.ToolCall, str], mcp.Message], *, finishes_calls: bool
) -> None:
    """Until stdin ends. `call` also gets the name that the client gave itself."""
    writing, client = threading.Lock(), ""

    def say(message: mcp.Message) -> None:
        with writing:
            try:
                print(json.dumps(message), flush=True)
            except BrokenPipeError:
                os._exit(0)

    def make(tool: mcp.ToolCall) -> None:
        say(mcp.success(tool.id, call(tool, client)))

    for line in filter(bytes.strip, sys.stdin.buffer):
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            say(mcp.failure(None, mcp.PARSE_ERROR, "That line is not JSON."))
            continue
        match message:
            case {"method": "initialize", "params": {"clientInfo": {"name": str(name)}}}:
                client = name
        match mcp.respond(message, catalogue):
            case mcp.ToolCall() as tool:  # in a thread, since a question may wait while the agent goes on
                threading.Thread(target=make, args=(tool,), daemon=not finishes_calls).start()
            case dict(reply):
                say(reply)
    if not finishes_calls:
        writing.acquire()  # for good: Python aborts if it exits while a daemon thread is printing
