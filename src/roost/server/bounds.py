"""Holds each request to `model/input_limits.py`, before any use case sees it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from fastapi import Request
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from roost.model.errors import Invalid
from roost.model.input_limits import (
    LARGEST_BODY,
    require_short_address,
    require_within_limits,
    too_deep,
    too_large_a_body,
)
from roost.server.problems import problem_response
from roost.server.revocation import POLICY_VIOLATION

Endpoint = Callable[..., Awaitable[Any]]


class Bounds:
    """What its head shows to be too much is refused unread. Any other body is counted as it comes."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            _require_fit_head(scope)
        except Invalid as refusal:
            reply = problem_response(refusal) if scope["type"] == "http" else WebSocketClose(POLICY_VIOLATION)
            await reply(scope, receive, send)
            return
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise too_large_a_body()
            return message

        await self._app(scope, receive_counted, send)


def _require_fit_head(scope: Scope) -> None:
    require_short_address(len(scope["raw_path"]) + len(scope["query_string"]))
    if "\0" in scope["path"] or b"%00" in scope["query_string"]:
        raise Invalid(
            "The request's address has U+0000, which no name or path can hold.", hint="Take it out."
        )
    if int(Headers(scope=scope).get("content-length", 0)) > LARGEST_BODY:
        raise too_large_a_body()


async def bounded_json(request: Request) -> object:
    """Before FastAPI validates it, which would word a fault for each of a million wrong items."""
    body = None
    try:
        with suppress(ValueError, ClientDisconnect):  # FastAPI says what is wrong
            body = await request.json()
    except RecursionError:
        raise too_deep() from None
    require_within_limits(body)
    return body


def with_bounded_body(endpoint: Endpoint) -> Endpoint:
    """Once more after FastAPI has validated it, since that makes numbers of "1e999" and of "NaN"."""

    @wraps(endpoint)
    async def bounded(**given: Any) -> Any:
        require_within_limits(given["body"])
        return await endpoint(**given)

    return bounded if "body" in endpoint.__annotations__ else endpoint
