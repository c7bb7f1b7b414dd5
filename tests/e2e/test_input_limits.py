"""Input beyond a limit, or that is no text, at each door of a real server."""

import json
import socket
import subprocess
from contextlib import suppress

import httpx
import psutil
import pytest
from inline_snapshot import snapshot
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import unix_connect

from roost.holder import frames, protocol
from roost.model.input_limits import LARGEST_BODY, LARGEST_FILE
from tests.support.cli import PATIENCE

pytestmark = pytest.mark.full


def test_each_door_refuses_with_the_limit_and_a_remedy(roost):
    session = roost.agent("say hello")
    transport = httpx.HTTPTransport(uds=roost.home.server_socket)
    with httpx.Client(transport=transport, base_url="http://localhost/api/v1", timeout=PATIENCE) as api:

        def refusal(method, path, content=None):
            answer = api.request(method, path, content=content, headers={"Content-Type": "application/json"})
            assert answer.status_code == 400, answer.text
            return answer.json()["message"]

        comments = f"/worktrees/{roost.client.worktrees()[0]['id']}/comments"
        assert [
            refusal("POST", "/tasks", (b" " * 2**20 for _ in range(65))),
            refusal("POST", "/tasks", "[" * 100_000),
            refusal("POST", "/sessions", json.dumps({"harness": "scripted", "base": "a\0b"})),
            refusal("POST", comments, json.dumps({"text": "Why?", "path": "a", "line": "9" * 30})),
            refusal("POST", "/inbox/put-aside", '{"reference": "1", "seconds": NaN}'),
            refusal("PATCH", f"/comments/{2**63}", '{"text": "Why?"}'),
            refusal("GET", "/lookup/session?folder=/a%00b"),
        ] == snapshot(
            [
                "The request is over the limit of 64 MB.",
                "The request is nested over the limit of 64 levels.",
                "base has U+0000, which no name, path or command can hold.",
                "line is not a number within the limit of ±9,007,199,254,740,992.",
                "seconds is not a number within the limit of ±9,007,199,254,740,992.",
                "number: Input should be less than or equal to 9223372036854775807.",
                "The request's address has U+0000, which no name or path can hold.",
            ]
        )

    with socket.socket(socket.AF_UNIX) as unsent:
        unsent.settimeout(PATIENCE)
        unsent.connect(roost.home.server_socket)
        unsent.sendall(
            b"POST /api/v1/tasks HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n" % (LARGEST_BODY + 1)
        )
        assert unsent.recv(12) == b"HTTP/1.1 400"

    terminal = f"ws://localhost/api/v1/processes/{roost.client.session(session['id'])['processes'][-1]['id']}/terminal"
    with unix_connect(roost.home.server_socket, terminal) as relay:
        relay.send("text")
        assert relay.recv(PATIENCE)[0] == frames.REFUSED
    with unix_connect(roost.home.server_socket, terminal) as relay:
        relay.send(protocol.opening(protocol.ATTACH, columns=80, rows=24))
        relay.send("text")
        with suppress(ConnectionClosed):
            assert all(isinstance(message, bytes) for message in relay)

    assert "the limit is 32,000" in roost.run("search", "é" * 50_000).stderr
    assert roost.run(
        "send", session["id"], "-", stdin=b"y\n" * (LARGEST_FILE // 2 + 1)
    ).transcript == snapshot("""\
error: The input is over the limit of 32 MB.
hint: Check that it is the file that you meant, or give a part of it.
[exit 1]""")
    assert roost.json("task", "list") == []

    for odd, cause in (({"id": "caf\udce9"}, "not UTF-8"), ({"project": "caf\udce9"}, "caf?")):
        result = roost.client.call_tool(
            **{"id": "1", "project": "app"} | odd, name="list_tasks", arguments={}
        )
        assert result["isError"]
        assert cause in result["content"][0]["text"]


def test_half_an_emoji_from_an_agent_stops_neither_its_status_nor_a_listing(roost):
    session = roost.agent("say hello")
    process = psutil.Process(roost.client.session(session["id"])["processes"][-1]["pid"])
    [hook] = (word for word in process.cmdline() if word.startswith("--hook="))
    payload = json.dumps({"event": "failed", "text": "error", "more": "Cut \ud83d"}).encode()
    subprocess.run(json.loads(hook.partition("=")[2]), input=payload, env={}, check=True, timeout=PATIENCE)
    roost.event(session, lambda event: "Cut ?" in json.dumps(event))
    assert "Cut ?" in roost.ok("sessions", "--json").stdout
    roost.ok("inbox")


def test_a_stored_byte_that_is_not_utf8_breaks_no_listing(roost):
    assert roost.agent("say hello", "--model", "caf\udce9")["model"] == "caf?"
    assert [session["model"] for session in roost.json("sessions")] == ["caf?"]
