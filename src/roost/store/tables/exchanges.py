"""What passes between users and agents."""

from typing import Any

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, select

from roost.model.exchanges import Message, Question, Request, Token, ToolResult
from roost.model.inbox import Mark
from roost.model.transcript import Picture
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

messages = Table(
    "messages",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions", index=True),
    owner(),
    required("text"),
    required("now", Boolean),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
    Column("sent_at", Float),
    Column("problem", Text),
    required("pictures", Json(tuple[Picture, ...])),
    sqlite_autoincrement=True,
)

questions = Table(
    "questions",
    metadata,
    identifier(),
    link("session_id", "sessions", index=True),
    required("text"),
    required("choices", Json(tuple[str, ...])),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
    required("expires_at", Float),
    Column("answer", Text),
)

requests = Table(
    "requests",
    metadata,
    identifier(),
    link("project_id", "projects"),
    link("session_id", "sessions", optional=True),
    required("kind"),
    link("task_id", "tasks"),
    Column("harness", Text),
    required("text"),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
)

marks = Table(
    "marks",
    metadata,
    Column("item", Text, primary_key=True),
    required("notified", Boolean),
    required("dismissed", Boolean),
    Column("snoozed_until", Float),
    required("pushed", Boolean),
)

tool_results = Table(
    "tool_results",
    metadata,
    Column("call", Text, primary_key=True),
    required("text"),
    required("created_at", Float),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    required("door"),
    owner(),
    link("project_id", "projects"),
    link("process_id", "processes", optional=True),
    required("created_at", Float),
)


class Messages(Rows[Message]):
    table, record = messages, Message

    def of(self, session_id: str) -> list[Message]:
        return self._all(select(messages).filter_by(session_id=session_id).order_by(messages.c.number))

    def undelivered(self, session_id: str) -> list[Message]:
        query = select(messages).filter_by(session_id=session_id).where(messages.c.state != "delivered")
        return self._all(query.order_by(messages.c.number))

    def in_state(self, *states: str, **equal: Any) -> list[Message]:
        query = select(messages).where(messages.c.state.in_(states)).filter_by(**equal)
        return self._all(query.order_by(messages.c.number))


class Questions(Rows[Question]):
    table, record = questions, Question

    def pending(self, **equal: Any) -> list[Question]:
        return self._all(
            select(questions).filter_by(state="pending", **equal).order_by(questions.c.created_at)
        )


class Requests(Rows[Request]):
    table, record = requests, Request

    def pending(self, **equal: Any) -> list[Request]:
        return self._all(select(requests).filter_by(state="pending", **equal).order_by(requests.c.created_at))


class Marks(Rows[Mark]):
    table, record = marks, Mark

    def by_item(self) -> dict[str, Mark]:
        return {mark.item: mark for mark in self._all(select(marks))}

    def put(self, item: str, **changes: Any) -> None:
        self.change(self.find(item=item) or self.add(Mark(item)), **changes)


class ToolResults(Rows[ToolResult]):
    table, record = tool_results, ToolResult

    def forget_before(self, moment: float) -> None:
        self._connection.execute(tool_results.delete().where(tool_results.c.created_at < moment))


class Tokens(Rows[Token]):
    table, record = tokens, Token

    def revoke(self, **equal: Any) -> int:
        return self._connection.execute(tokens.delete().filter_by(**equal)).rowcount
