"""Comments as commands name and print them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roost.cli.arguments import current_folder, given
from roost.cli.output import Style, note, say, styled
from roost.client import Client, Refusal
from roost.model.errors import NotFound
from roost.model.text import as_lines, counted, one_line

if TYPE_CHECKING:
    from roost.wire.review import Comment, Sent
    from roost.wire.worktrees import Worktree

_STYLES: dict[str, Style] = {"draft": "cyan", "pending": "yellow", "sent": "green"}
_MOST_QUOTED = 6  # lines


def worktree_and_rest(client: Client, words: list[str]) -> tuple[Worktree, list[str]]:
    """The first word names a worktree; inside one, it may be a file's name instead."""
    try:
        return client.worktree(given(words[0]), folder=current_folder()), words[1:]
    except NotFound as no_worktree:
        try:
            return client.worktree(None, folder=current_folder()), words
        except NotFound:
            raise no_worktree from None


def path_in(worktree: Worktree, typed: str) -> str:
    """From the worktree's top, which is also how to read it unless it is a file in the current folder."""
    path = os.path.normpath(os.path.join(current_folder() or worktree["path"], typed))
    is_there = path.startswith(worktree["path"] + os.sep) and (os.path.lexists(path) or os.path.isabs(typed))
    path = os.path.relpath(path, worktree["path"]) if is_there else os.path.normpath(typed)
    return os.fsencode(path).decode(errors="backslashreplace")


def where(comment: Comment) -> str:
    path, line, last = comment["path"], comment["line"], comment["end_line"]
    lines = "" if line is None else f":{line}" if last == line else f":{line}-{last}"
    spot = f"{path}{lines}{' (old side)' * (comment['side'] == 'old')}" if path else "the whole change"
    return f"{spot} in {comment['worktree']}" if "/" in comment["worktree"] else spot


def print_comment(comment: Comment) -> None:
    state = comment["state"]
    is_in_doubt = state == "sent" and comment["delivery"] in ("queued", "unconfirmed")
    heading = [
        styled(f"{comment['number']}  {one_line(where(comment))}", "bold"),
        styled(f"{state}, {comment['delivery']}" if is_in_doubt else state, _STYLES.get(state, "dim")),
        *([styled("outdated", "red")] if comment["outdated"] else []),
        *(
            [one_line(f"by {comment['author']}")]
            if (comment["origin"], comment["author"]) != ("user", "you")
            else []
        ),
        *([styled(one_line(comment["url"]), "dim")] if comment["url"] else []),
    ]
    print("  ".join(heading))
    print_quote(comment)
    for line in as_lines(comment["text"]).splitlines():
        print(f"    {line}".rstrip())


def print_quote(comment: Comment) -> None:
    quote = comment["quote"]
    for line in quote[:_MOST_QUOTED] + ["…"] * (len(quote) > _MOST_QUOTED):
        print("    " + styled(one_line(f"> {line[:200].expandtabs(4)}"), "dim"), flush=True)


def require_not_failed(sent: Sent) -> None:
    if (message := sent["message"]) and message["state"] == "failed":
        raise Refusal(
            f"The message with the comments failed. {message['problem']}",
            hint=f"They are pending again; `roost continue {sent['session']['id']}` tries once more.",
        )


def say_sent(sent: Sent) -> None:
    key, message, what = sent["session"]["id"], sent["message"], counted(len(sent["comments"]), "comment")
    if message and message["state"] == "queued":
        say(f"Queued {what} in message {message['number']}. {key} gets it as soon as it can take a message.")
    elif message and message["state"] == "unconfirmed":
        say(f"Sent {what} to {key}, which has not confirmed it.")
    else:
        say(f"Sent {what} to {key}.")
    for notice in sent["notices"]:
        note(notice)
