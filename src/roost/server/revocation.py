"""Ends what a device has open, at the moment when it is revoked or its user loses access to something."""

import asyncio
from collections import deque

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roost.model.errors import Unreachable
from roost.server.credentials import signed_out
from roost.server.problems import problem_response

POLICY_VIOLATION = 1008
_TRY_AGAIN = 1013


async def serve_until(
    revoked: asyncio.Event, narrowed: asyncio.Event, app: ASGIApp, scope: Scope, receive: Receive, send: Send
) -> None:
    last_sent = ""

    async def send_and_note(message: Message) -> None:
        nonlocal last_sent
        last_sent = message["type"]
        await send(message)

    serving = asyncio.ensure_future(app(scope, receive, send_and_note))
    tasks = [serving, asyncio.create_task(revoked.wait()), asyncio.create_task(narrowed.wait())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    await asyncio.wait([serving])
    if not serving.cancelled():
        await serving
    elif scope["type"] == "websocket" and last_sent != "websocket.close":
        try:
            code, reason = (POLICY_VIOLATION, "revoked") if revoked.is_set() else (_TRY_AGAIN, "narrowed")
            await send({"type": "websocket.close", "code": code, "reason": reason})
        except OSError:
            return  # it has gone by itself
    elif not last_sent:
        changed = Unreachable("What you may do has just changed.", hint="Try again.")
        await problem_response(signed_out() if revoked.is_set() else changed)(scope, receive, send)


async def serve_unless(
    revoked: asyncio.Event, app: ASGIApp, scope: Scope, receive: Receive, send: Send
) -> None:
    """A change that has begun is seen through. It begins with the end of its body, which can be held back."""
    received = deque([await receive()])
    while received[-1].get("more_body") and not revoked.is_set():
        received.append(await receive())

    async def receive_again() -> Message:
        return received.popleft() if received else await receive()

    await (problem_response(signed_out()) if revoked.is_set() else app)(scope, receive_again, send)
