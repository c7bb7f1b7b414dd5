"""A route that is built when a request may be for it. Building all would be a third of a server's start."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope


class LazyRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self.path = path
        self._start, self._end = path.partition("{")[0], path.rpartition("}")[2]
        self._build: Callable[[], None] | None = partial(super().__init__, path, endpoint, **options)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        asked: str = scope["path"]
        if asked.startswith(self._start) and asked.endswith(self._end):
            return super().matches(scope)
        return Match.NONE, {}

    def __getattr__(self, name: str) -> Any:
        """Python asks this only for what the route doesn't have yet."""
        build, self._build = self._build, None
        if not build:
            raise AttributeError(name)
        build()
        return getattr(self, name)
