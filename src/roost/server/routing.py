"""What the routes of every area share."""

import importlib
import pkgutil
import warnings
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from typing_extensions import is_typeddict

from roost import wire
from roost.server.bounds import Endpoint, bounded_json, with_bounded_body
from roost.server.lazy_route import LazyRoute
from roost.server.replies import replace_what_is_no_text
from roost.wire.server import Problem

API = "/api/v1"


class _Route(LazyRoute):
    """Its body is held to the limits.

    An environment is of use only on the machine that it comes from, so a device's is ignored.
    """

    def __init__(self, path: str, endpoint: Endpoint, **options: Any) -> None:
        super().__init__(path, with_bounded_body(endpoint), **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        replace_what_is_no_text(self)
        handle = super().get_route_handler()

        async def handle_without_environment(request: Request) -> Response:
            if isinstance(body := await bounded_json(request), dict) and "device" in request.scope:
                body.pop("environment", None)  # the request keeps what it has parsed
            return await handle(request)

        return handle_without_environment if self.body_field else handle


def api_router(tag: str, under: str = "") -> APIRouter:
    """Its routes are complete, so the app takes them as they are: `include_router` would build each twice."""
    return APIRouter(
        prefix=API + under,
        tags=[tag],
        route_class=_Route,
        responses={"4XX": {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
    )


def _defer_validators() -> None:
    """Each is built when it is first needed. Building all would be a third of a server's start."""
    # FastAPI silences this needless warning too, but only while it makes a route.
    warnings.filterwarnings("ignore", message=r"The '\w+' attribute with value .* `Field\(\)` function")
    for module in pkgutil.iter_modules(wire.__path__, f"{wire.__name__}."):
        for shape in filter(is_typeddict, vars(importlib.import_module(module.name)).values()):
            shape.__pydantic_config__ = getattr(shape, "__pydantic_config__", {}) | {"defer_build": True}


_defer_validators()
