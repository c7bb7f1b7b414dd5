"""What stands between a command and a remote server: a proxy, a pause, and the user's SSH configuration."""

import asyncio
import os
import socket

import pytest
import uvicorn

from roost.client.http import exchange
from roost.client.ssh_aliases import without_alias
from roost.server.keepalive import DroppingOnlySilentBrowsers
from tests.support.repos import script


def test_a_proxy_may_ask_for_the_body_twice():
    ours, proxy = socket.socketpair()
    with proxy:
        proxy.sendall(
            b"HTTP/1.1 100 Continue\r\n\r\n" * 2 + b"HTTP/1.1 409 No\r\nContent-Length: 2\r\n\r\n{}"
        )
        response = exchange(ours, "POST", "/", {}, {"once": 1})
        assert (response.status, response.json()) == (409, {})
        assert proxy.makefile("rb").read().endswith(b'\r\n\r\n{"once": 1}')


async def test_a_command_that_answers_no_ping_outlasts_a_browser_that_answers_none():
    async def echo(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        while text := (await receive()).get("text"):
            await send({"type": "websocket.send", "text": text})

    async def connected(header):
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        writer.write(
            f"GET / HTTP/1.1\r\nHost: x\r\n{header}\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
        return reader, writer

    pings = {"ws": DroppingOnlySilentBrowsers, "ws_ping_interval": 0.05, "ws_ping_timeout": 0.05}
    server = uvicorn.Server(uvicorn.Config(echo, lifespan="off", log_config=None, **pings))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        command, browser = await connected("Authorization: Bearer token"), await connected("Cookie: a=b")
        await browser[0].readuntil(b"ping timeout")
        command[1].write(b"\x81\x85\0\0\0\0still")
        await command[0].readuntil(b"still")
        for _, writer in (command, browser):
            writer.close()
        server.should_exit = True
        await serving


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("work:acme/app.git", "git@forge.example:acme/app.git"),
        ("ada@forge.example-work:app", "ada@forge.example:app"),
        ("git@far:acme/app", "ssh://git@far.example:2222/acme/app"),
        ("ssh://work:23/acme/app", "ssh://git@forge.example:23/acme/app"),
        ("git@forge.example:app", None),
        ("git@unknown:app", None),
        ("https://work/app", None),
    ],
)
def test_an_ssh_alias_is_sent_as_its_host(tmp_path, monkeypatch, system_path, url, sent):
    (settings := tmp_path / "config").write_text(
        "Host work *-work\nHostName forge.example\nUser git\n"
        "Host far\nHostName far.example\nPort 2222\n"
        "Host forge.example\nHostName ssh.forge.example\n"
    )
    script(tmp_path / "ssh", f'PATH="{system_path}" exec ssh -F "{settings}" "$@"')
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert without_alias(url) == (sent or url)
