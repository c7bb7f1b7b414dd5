"""What every table's queries share: rows in, records out."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Table, bindparam, select, text

from roost.model.errors import NotFound

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")

# The number of a record that isn't stored yet: `add` gives it the next.
UNNUMBERED = 0

_ANSWERS = "answers"


@contextmanager
def remembering_answers(connection: Connection) -> Iterator[None]:
    """Only for a time in which it can see no change. The parts of a listing ask much the same."""
    connection.info[_ANSWERS] = {}
    try:
        yield
    finally:
        del connection.info[_ANSWERS]


class Connected:
    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect

    @property
    def _connection(self) -> Connection:
        return self._connect()


class Rows(Connected, Generic[Record]):
    table: ClassVar[Table]
    record: type[Record]
    when_gone: ClassVar[str | None] = None  # the refusal, for a kind that can be deleted while someone waits

    def add(self, record: Record) -> Record:
        values = {field.name: getattr(record, field.name) for field in fields(record)}
        if values.get("number") == UNNUMBERED:
            del values["number"]
            return replace(record, number=self._connection.execute(self.table.insert(), values).lastrowid)
        self._connection.execute(self.table.insert(), values)
        return record

    def change(self, record: Record, **changes: Any) -> Record:
        """Write only these fields, so a stale record can't undo what others have changed."""
        self._connection.execute(self.table.update().where(*self._key(record)).values(changes))
        return replace(record, **changes)

    def remove(self, record: Record) -> None:
        self._connection.execute(self.table.delete().where(*self._key(record)))

    def remove_all(self, **equal: Any) -> None:
        self._connection.execute(self.table.delete().filter_by(**equal))

    def find_all(self, **equal: Any) -> list[Record]:
        return self._matching(equal)

    def find(self, **equal: Any) -> Record | None:
        return self._first_matching(equal)

    def get(self, **equal: Any) -> Record:
        """For a record that another one names, and that therefore exists."""
        matching = self._matching(equal, limit=2)
        if not matching and self.when_gone:
            raise NotFound(self.when_gone, hint="`roost sessions --all` shows what there is now.")
        [found] = matching
        return found

    def with_ids(self, ids: Collection[str]) -> list[Record]:
        return self._all(select(self.table).where(self.table.c.id.in_(ids)))

    def _matching(
        self, equal: dict[str, Any], *, only: str = "", order: str = "", limit: int | None = None
    ) -> list[Record]:
        """For what is asked very often. `only` and `order` are SQL, with nothing in them that varies."""
        columns = tuple((name, value is None) for name, value in equal.items())
        query = _selection(self.table, columns, only, order, limit)
        if (answers := self._connection.info.get(_ANSWERS)) is None:
            return self._all(query, equal)
        if (question := (query, *equal.values())) not in answers:
            answers[question] = self._all(query, equal)
        return list(answers[question])

    def _first_matching(self, equal: dict[str, Any], *, only: str = "", order: str = "") -> Record | None:
        return next(iter(self._matching(equal, only=only, order=order, limit=1)), None)

    def _all(self, query: Select[Any], values: dict[str, Any] | None = None) -> list[Record]:
        rows = self._connection.execute(query, values)
        names = tuple(rows.keys())
        return [self.record(**dict(zip(names, row, strict=True))) for row in rows.all()]

    def _first(self, query: Select[Any]) -> Record | None:
        return next(iter(self._all(query.limit(1))), None)

    def _key(self, record: Record) -> list[ColumnElement[bool]]:
        return [column == getattr(record, column.name) for column in self.table.primary_key]


@lru_cache(512)
def _selection(
    table: Table, columns: tuple[tuple[str, bool], ...], only: str, order: str, limit: int | None
) -> Select[Any]:
    """Building one takes several times as long as running it. Each column is named, and is null or not."""
    equal: dict[str, Any] = {name: None if is_null else bindparam(name) for name, is_null in columns}
    query = select(table).filter_by(**equal).limit(limit)
    query = query.where(text(only)) if only else query
    return query.order_by(text(order)) if order else query
