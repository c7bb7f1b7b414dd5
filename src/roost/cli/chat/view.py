"""Attaching to a session that has no terminal."""

from __future__ import annotations

import os
import queue
import select
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from roost.cli import describe
from roost.cli.attendance import detach_key, say_detached
from roost.cli.chat.keyboard import ending_lines_at, read_message
from roost.cli.chat.orders import Orders
from roost.cli.chat.printer import Printer
from roost.client import Client, Refusal

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from roost.wire.sessions import Session
    from roost.wire.transcripts import Ask, Part

_EARLIER_PARTS = 40


def converse(client: Client, session: Session, *, notices: Sequence[str] = (), leashed: bool = False) -> int:
    if ChatView(client, session).run(notices):
        if leashed:  # the leash holds only its first process, and a change or a message starts another
            client.stop(session["id"])
        say_detached(session, leashed=leashed)
    return 0


class ChatView:
    def __init__(self, client: Client, session: Session) -> None:
        self._client = client
        self._id = session["id"]
        self._worktree = session["worktree"]
        self._printer = Printer(lambda text: print(text, end="", flush=True))
        self._orders = Orders(client, self._id)
        self._ask: Ask | None = None
        self._typed: list[str] = []  # which the transcript has yet to show
        self._ending: str | None = None
        self._news: queue.SimpleQueue[list[Part] | Refusal | None] = queue.SimpleQueue()
        self._is_over = False
        self._bell, self._rope = os.pipe()

    def run(self, notices: Sequence[str], until: Callable[[Session], bool] | None = None) -> bool:
        """Returns whether it was the user who left."""
        client, key = self._client, detach_key(self._client)
        earlier = client.transcript(self._id, last=_EARLIER_PARTS)
        for notice in (
            *notices,
            f"Session {self._id}, in the worktree {self._worktree}. {key.label} detaches; /help says more.",
        ):
            self._printer.line(notice, "dim")
        self._show(earlier)
        revision = max((part["revision"] for part in earlier), default=0)
        self._listen(client.follow_transcript(self._id, after=revision))
        self._listen(client.follow_status(self._id))
        with ending_lines_at(key):
            try:
                while True:
                    try:
                        if 0 not in select.select([0, self._bell], [], [])[0]:
                            if not self._take_news(until):
                                return False
                        elif (line := read_message(key)) is None:
                            self._printer.line("")
                            return True
                        elif line:
                            self._obey(line)
                    except KeyboardInterrupt:
                        self._printer.line("")
                        if not self._interrupt():
                            return True
            finally:
                self._is_over = True
                self._printer.end_line()

    def _listen(self, source: Iterable[list[Part] | None]) -> None:
        def ring(news: list[Part] | Refusal | None) -> None:
            self._news.put(news)
            os.write(self._rope, b"!")

        def listen() -> None:
            try:
                for news in source:
                    if self._is_over:
                        return
                    ring(news)
            except Refusal as refusal:
                ring(refusal)

        threading.Thread(target=listen, daemon=True).start()

    def _take_news(self, until: Callable[[Session], bool] | None) -> bool:
        """Returns whether to stay."""
        os.read(self._bell, 1)
        if isinstance(news := self._news.get(), Refusal):
            raise news
        if news is not None:
            self._show(news)
            return True
        session = self._client.session(self._id)
        if session["mode"] != "chat":
            self._printer.line(f"It has moved to a terminal. `roost attach {self._id}` shows that.", "dim")
            return False
        ending = describe.activity(session)[0] if session["ended"] else None
        if ending and ending != self._ending:
            self._printer.line(ending if session["idle_minutes"] else f"{ending} · reply to resume", "dim")
        self._ending = ending
        return not (until and until(session))

    def _show(self, parts: list[Part]) -> None:
        for part in parts:
            if part["kind"] == "user" and part["text"] in self._typed:
                self._typed.remove(part["text"])
                self._printer.pass_over(part)
            self._printer.print([part])
            if part["kind"] != "permission" and part["kind"] != "question":
                continue
            if part["state"] == "open":
                self._ask = part
                if part["kind"] == "permission":
                    self._printer.line(
                        "  y allows it, a always allows it, n denies it, and n TEXT says why.", "dim"
                    )
            elif self._ask and self._ask["number"] == part["number"]:
                self._ask = None

    def _obey(self, line: str) -> None:
        try:
            if not (told := self._orders.obey(line, self._ask)):
                self._typed = [line]
        except Refusal as refusal:
            self._printer.line(f"{refusal.message} {refusal.hint}", "red")
            return
        for text in told:
            self._printer.line(text, "dim")

    def _interrupt(self) -> bool:
        with suppress(Refusal):
            return self._client.interrupt(self._id)["interrupted"]
        return False
