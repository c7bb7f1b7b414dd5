"""Opening and stopping shells, and relaying a terminal to a client that can't reach its holder."""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from fastapi import WebSocket, WebSocketDisconnect

from roost.holder import protocol
from roost.model.errors import Invalid, Refusal
from roost.model.masking import Mask
from roost.server.context import Actor, Bench, TheWorktree, View
from roost.server.masked_terminal import MaskedTerminal
from roost.server.routing import api_router
from roost.wire.launches import OpenedShell, RunRequest, ShellRequest
from roost.wire.sessions import Process
from roost.workbench.processes import shell
from roost.workbench.processes.output import dial_terminal, find_process
from roost.workbench.processes.start import Connection
from roost.workbench.references import find_session

router = api_router("terminals")

_HELD_BACK = 0.1  # seconds that what may be a secret's beginning waits for its rest


def connection_of(body: RunRequest | ShellRequest) -> Connection:
    usual = Connection()
    return Connection(
        terminal=body.get("terminal", usual.terminal),
        columns=body.get("columns", usual.columns),
        rows=body.get("rows", usual.rows),
        awaits_reader=body.get("awaits_reader", usual.awaits_reader),
    )


@router.post("/worktrees/{worktree_id}/shells")
async def open_shell(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree, body: ShellRequest
) -> OpenedShell:
    session = find_session(bench, actor, named) if (named := body.get("session")) else None
    process, new = await shell.open_shell(
        bench,
        actor,
        worktree,
        session,
        body.get("environment"),
        connection_of(body),
        new=body.get("new", False),
    )
    return {"process": view.process(process), "new": new}


@router.get("/worktrees/{worktree_id}/shells")
async def list_shells(bench: Bench, actor: Actor, view: View, worktree: TheWorktree) -> list[Process]:
    return [view.process(process) for process in shell.shells_left_open(bench, actor, worktree)]


@router.post("/shells/{process_id}/stop")
async def stop_shell(bench: Bench, actor: Actor, view: View, process_id: str) -> Process:
    return view.process(await shell.stop_shell(bench, actor, process_id))


@router.get("/processes/{process_id}")
async def get_process(bench: Bench, actor: Actor, view: View, process_id: str) -> Process:
    return view.process(find_process(bench, actor, process_id))


@router.websocket("/processes/{process_id}/terminal")
async def relay_terminal(bench: Bench, actor: Actor, client: WebSocket, process_id: str) -> None:
    """Binary messages carry the holder's frames, cut anywhere."""
    await client.accept()
    with suppress(WebSocketDisconnect):
        try:
            opening = await _next_chunk(client)
            while not protocol.is_terminal_opening(opening):
                opening += await _next_chunk(client)
            reader, writer = await dial_terminal(bench, actor, process_id)
        except Refusal as refusal:
            await client.send_bytes(protocol.refused(refusal))
            await client.close()
            return
        with closing(writer):
            writer.write(opening)
            directions = [asyncio.create_task(_to_holder(client, writer))]
            if protocol.role_of(opening) == protocol.ATTACH:
                mask = partial(bench.masks.of_worktree, bench.read.processes.get(id=process_id).worktree_id)
                directions.append(asyncio.create_task(_masked_to_client(reader, client, mask)))
            else:  # a command's own output, on its way to a pipe or a file
                directions.append(asyncio.create_task(_to_client(reader, client)))
            try:
                await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for direction in directions:
                    direction.cancel()


async def _next_chunk(client: WebSocket) -> bytes:
    message = await client.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(message["code"])
    if not isinstance(chunk := message.get("bytes"), bytes):
        raise Invalid(
            "A terminal takes no text message.", hint="Send the holder's frames as binary messages."
        )
    return chunk


async def _to_holder(client: WebSocket, holder: StreamWriter) -> None:
    with suppress(WebSocketDisconnect, Invalid):  # a frame of its own would cut into one of the holder's
        while True:
            chunk = await _next_chunk(client)
            # A holder that has stopped listening may still have its last output on the way.
            with suppress(ConnectionError):
                if not holder.is_closing():
                    holder.write(chunk)
                    await holder.drain()


async def _to_client(holder: StreamReader, client: WebSocket) -> None:
    with suppress(ConnectionError, WebSocketDisconnect):
        while chunk := await holder.read(2**18):
            await client.send_bytes(chunk)
        await client.close()


async def _masked_to_client(holder: StreamReader, client: WebSocket, mask: Callable[[], Mask]) -> None:
    terminal = MaskedTerminal()
    with suppress(ConnectionError, WebSocketDisconnect):
        while not holder.at_eof():
            try:
                async with asyncio.timeout(_HELD_BACK if terminal.is_holding else None):
                    chunk = await holder.read(2**18)
                shown = terminal.feed(mask(), chunk)
            except TimeoutError:
                shown = terminal.release(mask())
            if shown:
                await client.send_bytes(shown)
        await client.close()
