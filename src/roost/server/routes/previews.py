"""Links to previews and editors, and tunnels to Services."""

from asyncio import StreamReader, StreamWriter
from contextlib import closing, suppress

from fastapi import Request, WebSocket, WebSocketDisconnect

from roost.home import network_id
from roost.model.errors import Refusal
from roost.server.context import Actor, Bench, CallingDevice, TheWorktree
from roost.server.credentials import is_on_socket, site_of
from roost.server.routing import api_router
from roost.server.streams import until_first
from roost.wire import previews as wire
from roost.workbench.previews import editor
from roost.workbench.previews.dialling import dial_service
from roost.workbench.previews.origins import addresses_beside
from roost.workbench.previews.passes import link_to
from roost.workbench.references import find_worktree

router = api_router("previews")


@router.post("/worktrees/{worktree_id}/services/{name}/preview", status_code=201)
async def open_preview(
    bench: Bench, actor: Actor, device: CallingDevice, request: Request, worktree: TheWorktree, name: str
) -> wire.PreviewLink:
    addresses = addresses_beside(bench, _app_origin(bench, request), for_editor=False)
    return {"url": await link_to(bench, actor, device, addresses, worktree, name)}


@router.post("/worktrees/{worktree_id}/editor", status_code=201)
async def open_editor(
    bench: Bench,
    actor: Actor,
    device: CallingDevice,
    request: Request,
    worktree: TheWorktree,
    body: wire.EditorRequest,
) -> wire.PreviewLink:
    """Starts code-server, unless it runs."""
    addresses = addresses_beside(bench, _app_origin(bench, request), for_editor=True)
    await editor.start_editor(bench, actor, worktree, body.get("environment"))
    return {"url": await link_to(bench, actor, device, addresses, worktree, None)}


@router.delete("/worktrees/{worktree_id}/editor")
async def stop_editor(bench: Bench, actor: Actor, worktree: TheWorktree) -> wire.StoppedEditor:
    return {"was_running": await editor.stop_editor(bench, actor, worktree)}


def _app_origin(bench: Bench, request: Request) -> str:
    return str(bench.url) if is_on_socket(request.scope) else site_of(request.scope)


@router.get("/worktrees/{worktree_id}/network")
async def get_network(bench: Bench, worktree: TheWorktree) -> wire.Network:
    return {"id": network_id() if bench.place_for(worktree).shares_loopback else None}


@router.websocket("/worktrees/{worktree_id}/services/{name}/tunnel")
async def tunnel(bench: Bench, actor: Actor, client: WebSocket, worktree_id: str, name: str) -> None:
    """One TCP connection. First comes JSON: `{}`, or a problem.

    Then binary messages carry its bytes. An empty one says that its sender will send no more.
    """
    await client.accept()
    with suppress(WebSocketDisconnect):
        try:
            _, (reader, writer) = await dial_service(
                bench, actor, find_worktree(bench, actor, worktree_id), name
            )
        except Refusal as refusal:
            await client.send_json(refusal.to_json())
            await client.close()
            return
        with closing(writer):
            await client.send_json({})
            await until_first(_to_service(client, writer), _to_client(bench, reader, client))


async def _to_service(client: WebSocket, service: StreamWriter) -> None:
    has_ended = False
    while (message := await client.receive())["type"] == "websocket.receive":
        if has_ended or service.is_closing():  # its last bytes may still be on their way
            continue
        with suppress(OSError):
            if chunk := message.get("bytes"):
                service.write(chunk)
                await service.drain()
            else:
                has_ended = True
                service.write_eof()


async def _to_client(bench: Bench, service: StreamReader, client: WebSocket) -> None:
    try:
        while chunk := await service.read(2**16):
            await client.send_bytes(chunk)
    except OSError:
        await client.close()
        return
    await client.send_bytes(b"")
    await bench.closing.wait()  # the client may have more to send, and closes when it has not
