"""The kinds of column that the tables are made of."""

import json
from functools import cache, lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Column, Dialect, ForeignKey, Text, TypeDecorator


class Json(TypeDecorator[Any]):
    """A value of the model's, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(_adapter_of(self.shape).dump_python(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else _parse(self.shape, value)


class SharedJson(Json):
    """One that is read far more often than it changes. All readers get the same, so it is immutable."""

    cache_ok = True

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else _parse_once(self.shape, value)


@cache
def _adapter_of(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _parse(shape: Any, text: str) -> Any:
    return _adapter_of(shape).validate_python(json.loads(text))


_parse_once = lru_cache(2048)(_parse)  # room for those of some hundreds of live sessions


def required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def link(name: str, table: str, *, optional: bool = False, index: bool = False) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=optional, index=index)


def key_link(name: str, table: str, *, index: bool = False) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True, index=index)


def identifier() -> Column[str]:
    return Column("id", Text, primary_key=True)


def owner() -> Column[str]:
    return Column("owner_id", Text, ForeignKey("users.id"), nullable=False)
