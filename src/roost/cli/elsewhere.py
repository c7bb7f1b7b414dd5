"""What the commands share for conversations that were started without roost."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roost.cli import describe
from roost.cli.arguments import session_named
from roost.cli.output import note
from roost.cli.tables import Cell, print_table
from roost.client import Client
from roost.model.errors import NotFound

if TYPE_CHECKING:
    from roost.wire.elsewhere import OutsideConversation
    from roost.wire.sessions import Session

_OF_A_SESSION = ("number", "task", "worktree", "branch", "model", "effort", "waiting", "ended", "report")


def session_or_adopted(client: Client, reference: str | None, task: str | None = None) -> Session:
    """A reference that is no session's may be a conversation's, which this adopts."""
    try:
        return session_named(client, reference)
    except NotFound as no_session:
        if not reference or client.remote:
            raise
        if task:
            client.task(task)  # so that a wrong key isn't taken for a wrong session
        try:
            adopted = client.adopt_conversation(reference, task=task)
        except NotFound:
            raise no_session from None
    for notice in adopted["notices"]:
        note(notice)
    return adopted["session"]


def like_a_session(found: OutsideConversation) -> dict[str, object]:
    """So that a script can read one listing of both."""
    unstarted = {"stage": "open", "archived": False, "outside": True, "usage": {"tokens": None}}
    return {**dict.fromkeys(_OF_A_SESSION), **unstarted, **found, "conversation": found["id"]}


def print_conversations(listing: list[OutsideConversation]) -> None:
    rows: list[list[Cell]] = [
        [
            found["short_id"],
            found["harness"],
            ("running", "yellow") if found["running"] else f"{describe.age(found['updated_at'])} ago",
            found["project"] or "-",
            _folder(found),
            found["title"],
        ]
        for found in listing
    ]
    print_table(["ID", "HARNESS", "ACTIVE", "PROJECT", "FOLDER", "TITLE"], rows)
    note("Take one in with `roost resume ID`, `roost task attach KEY ID` or `roost adopt --session ID`.")


def _folder(found: OutsideConversation) -> str:
    return (os.path.basename(found["path"]) or "/") + ("" if found["has_folder"] else " (gone)")
