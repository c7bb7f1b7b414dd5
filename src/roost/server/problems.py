"""Every failure reaches a client in one shape: a code, a cause and a remedy."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from roost.model.errors import (
    DiskFull,
    Forbidden,
    Foreign,
    Invalid,
    NotFound,
    Outdated,
    Refusal,
    TooOften,
    Unauthorized,
    Unreachable,
    not_text,
    refusal_for,
)
from roost.model.text import as_unicode
from roost.wire.server import Problem

_STATUS = {
    Invalid: 400,
    Unauthorized: 401,
    Forbidden: 403,
    Foreign: 403,
    NotFound: 404,
    Outdated: 426,
    TooOften: 429,
    Unreachable: 503,
    DiskFull: 507,
}
_SEE_THE_SCHEMA = "/api/v1/openapi.json describes the API."


def problem_response(refusal: Refusal, status: int | None = None) -> Response:
    status = status or _STATUS.get(type(refusal), 409)
    return Response(json.dumps(refusal.to_json()), status, media_type="application/json")


def problem_view(refusal: Refusal | None) -> Problem | None:
    """For one that is part of a reply that succeeds."""
    if not refusal:
        return None
    return {"code": refusal.code, "message": as_unicode(refusal.message), "hint": as_unicode(refusal.hint)}


async def _refused(request: Request, refusal: Refusal) -> Response:
    mask = request.app.state.serving.bench.masks.of_all
    refusal.message, refusal.hint = mask.text(refusal.message), mask.text(refusal.hint)
    return problem_response(refusal)


async def _system_call_failed(request: Request, error: OSError) -> Response:
    return await _refused(request, refusal_for(error, request.app.state.serving.bench.home.folder))


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    # Without the input that FastAPI would echo: it holds the caller's environment.
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
    return problem_response(Invalid(f"{field}: {first['msg']}.", _SEE_THE_SCHEMA))


async def _not_text(request: Request, error: UnicodeEncodeError) -> Response:
    return await _refused(request, not_text(error))


async def _no_route(request: Request, error: HTTPException) -> Response:
    kind = NotFound if error.status_code == 404 else Invalid
    refusal = kind(f"{request.method} {request.url.path}: {error.detail}.", _SEE_THE_SCHEMA)
    return problem_response(refusal, error.status_code)


async def _fault(request: Request, error: Exception) -> Response:
    refusal = Refusal(
        f"roost ran into a fault of its own ({type(error).__name__}).",
        hint=f"The details are in {request.app.state.serving.bench.home.log}; please report them.",
    )
    return problem_response(refusal, 500)


HANDLERS: dict[type[Exception], Callable[[Request, Any], Awaitable[Response]]] = {
    Refusal: _refused,
    OSError: _system_call_failed,
    RequestValidationError: _malformed,
    UnicodeEncodeError: _not_text,
    HTTPException: _no_route,
    Exception: _fault,
}
