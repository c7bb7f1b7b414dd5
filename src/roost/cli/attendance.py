"""What a command does once its process runs: attach to it, pass it through, wait for it, or leave."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from roost.cli import describe
from roost.cli.arguments import Misuse
from roost.cli.output import note, print_json, say, styled
from roost.cli.queueing import wait_for_a_seat, ways_out
from roost.cli.terminal.attach import attach, terminal_size
from roost.cli.terminal.link import hold_leash
from roost.cli.terminal.pass_through import pass_through
from roost.cli.tunnels import web_tunnels
from roost.client import Client, Refusal
from roost.model.keys import Key, parse_key
from roost.model.text import one_line

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from roost.wire.launches import RunRequest, Started
    from roost.wire.sessions import Ended, Process, Session

_USUAL_DETACH_KEY = Key("]")
_TO_BE_ON_RECORD = 5  # seconds
_ELSEWHERE = {"window": "a terminal window", "app": "its desktop app", "cloud": "its cloud"}


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@dataclass(frozen=True)
class Attendance:
    is_agent: bool
    detach: bool = False
    foreground: bool | None = None
    as_json: bool = False
    tunnels: bool = True

    @staticmethod
    def of(flags: Mapping[str, Any], *, is_agent: bool) -> Attendance:
        if flags["detach"] and flags["foreground"]:
            raise Misuse(
                "--detach leaves it running, and --foreground stops it.", hint="Give only one of them."
            )
        return Attendance(
            is_agent, flags["detach"], flags["foreground"], flags["as_json"], not flags["no_tunnel"]
        )

    @property
    def attaches(self) -> bool:
        # A command's stderr stays apart when it is redirected, which a terminal can't do.
        is_interactive = has_terminal() and (self.is_agent or sys.stderr.isatty())
        return is_interactive and not self.detach and not self.as_json

    @property
    def _uses_pipes(self) -> bool:
        return not (self.is_agent or self.detach or self.attaches)

    def request(self) -> RunRequest:
        request: RunRequest = {
            "foreground": False if self.detach else self.foreground,
            "terminal": not self._uses_pipes,
            "awaits_reader": self.attaches or self._uses_pipes,
        }
        if has_terminal():
            request["columns"], request["rows"] = terminal_size()
        return request

    def attend(self, client: Client, started: Started) -> int:
        """Returns the exit status."""
        session, process, notices = started["session"], started["process"], started["notices"]
        if session["queued"] and started["opened"] == "roost":
            return self._wait_in_the_queue(client, started)
        if not process or started["opened"] != "roost":
            self._announce_elsewhere(started)
            return 0
        with ExitStack() as stack:
            if started["leashed"]:
                stack.enter_context(hold_leash(partial(client.terminal, process)))
            if self.attaches and self.tunnels:
                stack.enter_context(web_tunnels(client, session["worktree_id"]))
            if self.attaches and session["mode"] == "chat":
                from roost.cli.chat.view import converse

                return converse(client, session, notices=notices, leashed=started["leashed"])
            if self.is_agent and self.attaches:
                return attach_to(client, session, process, notices=notices, leashed=started["leashed"])
            for notice in notices:
                note(notice)
            if not self.is_agent and not self.detach:
                return self._pass_through(client, started, process)
            self._announce(session, leashed=started["leashed"])
            if not started["leashed"]:
                return 0
            return _status_of_agent(client.wait(session["id"], "ended")["ended"])

    def _wait_in_the_queue(self, client: Client, started: Started) -> int:
        session = started["session"]
        for notice in started["notices"]:
            note(notice)
        if self.attaches:
            seated = wait_for_a_seat(client, session)
            process = next(each for each in seated["processes"] if each["id"] == seated["process"])
            return self.attend(client, {**started, "session": seated, "process": process, "notices": []})
        if self.as_json:
            print_json(session)
        else:
            say(f"{session['id']} (#{session['number']}) is queued in the worktree {session['worktree']}.")
            note(ways_out(session))
        return 0

    def _announce(self, session: Session, *, leashed: bool) -> None:
        if self.as_json:
            print_json(session)
            sys.stdout.flush()
            return
        say(f"{session['id']} (#{session['number']}) is running in the worktree {session['worktree']}.")
        until = " It stops when this command exits." if leashed else ""
        note(f"Attach with `roost attach {session['id']}`.{until}")

    def _announce_elsewhere(self, started: Started) -> None:
        session = started["session"]
        if self.as_json:
            print_json(session)
        else:
            say(f"{session['id']} (#{session['number']}) is open in {_ELSEWHERE[started['opened']]}.")
            if session["cloud"] and session["cloud"]["url"]:
                say(session["cloud"]["url"])
        for notice in started["notices"]:
            note(notice)

    def _pass_through(self, client: Client, started: Started, process: Process) -> int:
        session, dial = started["session"], partial(client.terminal, process)
        if self.attaches:
            note(f"Session {session['id']}, in the worktree {session['worktree']}.")
            ended = attach(dial, detach_key(client), from_start=True, reconnects=client.is_relayed(process))
        else:
            ended = pass_through(
                dial, stdout=2 if self.as_json else 1, await_server=awaiting(client, process)
            )
        if not ended:
            say_detached(session, leashed=started["leashed"])
            return 0
        wait_for_record(client, process)
        if self.as_json:
            print_json(client.session(session["id"]))
        return status_of_command(ended)


def attach_to(
    client: Client, session: Session, process: Process, *, notices: Sequence[str] = (), leashed: bool = False
) -> int:
    key = detach_key(client)
    # On the process's own screen, since attaching scrolls whatever was printed before out of sight.
    lines = [
        *notices,
        f"Session {session['id']}, in the worktree {session['worktree']}. {key.label} detaches.",
    ]
    preface = "".join(styled(one_line(line), "dim") + "\r\n" for line in lines)
    ended = attach(
        partial(client.terminal, process), key, preface=preface, reconnects=client.is_relayed(process)
    )
    if not ended:
        say_detached(session, leashed=leashed)
        return 0
    if (on_record := wait_for_record(client, process)) and on_record["stopped_for"] == "successor":
        note(f"Session {session['id']} goes on elsewhere. `roost attach {session['id']}` returns to it.")
        return 0
    again = "continues it" if session["harness"] else "runs it again"
    note(f"Session {session['id']}: {describe.ending(ended)}. `roost resume {session['id']}` {again}.")
    return _status_of_agent(ended)


def awaiting(client: Client, process: Process) -> Callable[[], None] | None:
    """What a pipe to it waits with, when its connection has broken."""
    return client.await_server if client.is_relayed(process) else None


def detach_key(client: Client) -> Key:
    """A mistake in the settings must not keep anyone from their agent."""
    try:
        return parse_key(str(client.setting("attach.detach_key")["value"]))
    except Refusal:
        return _USUAL_DETACH_KEY


def wait_for_record(client: Client, process: Process) -> Process | None:
    """So that the next command finds it ended."""
    with suppress(Refusal):
        return client.wait_for_process(process["id"], timeout=_TO_BE_ON_RECORD)
    return None


def status_of_command(ended: Ended) -> int:
    """As a shell gives it."""
    if ended["signal"]:
        return 128 + ended["signal"]
    return os.EX_SOFTWARE if ended["code"] is None else ended["code"]


def _status_of_agent(ended: Ended | None) -> int:
    return int(bool(ended and describe.is_failure(ended)))


def say_detached(session: Session, *, leashed: bool) -> None:
    key = session["id"]
    if leashed:
        note(f"Session {key} ran in the foreground, so it stops. `roost resume {key}` continues it.")
    else:
        note(f"Detached. The session goes on; `roost attach {key}` returns to it.")
