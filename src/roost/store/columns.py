"""The kinds of column that the tables are made of."""

import json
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
        self._adapter: TypeAdapter[Any] = TypeAdapter(shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(self._adapter.dump_python(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(json.loads(value))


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
