"""What a holder and its clients say to each other, in `frames`.

The holder says HELLO, and the client, without waiting for that, OPENs the connection in one role:

| role           | with                | the holder sends                                              |
| -------------- | ------------------- | ------------------------------------------------------------- |
| `attach`       | `columns`, `rows`   | SNAPSHOT (again if it falls behind), STDOUT and LINES; EXIT    |
| `pass_through` | a size, if any      | every byte from the first, as STDOUT, LINES and STDERR; EXIT   |
| `leash`        |                     | DONE; it stops the process when the connection ends            |
| `journal`      | `after`, `revival`  | ENTRY, up to the exit, and READY once it has caught up; DONE   |
| `output`       | `follow`            | STDOUT, STDERR and GAP; DONE                                   |
| `screen`       | `styled`, if wanted | DONE, with the text; if styled, with colour sequences in it    |
| `send`         | `id`, `text`        | DONE                                                           |
| `send_if`      | also `after`, `when` | DONE; refuses after a later hook or key, or another screen    |
| `post`         | also `path`         | DONE, once `text` is written to that unix socket               |
| `finding`      | `id`, `finding`     | DONE                                                           |
| `banner`       | `text`, or ""       | DONE; terminals show it over their top row                     |
| `answer`       | `request`, `text`   | DONE                                                           |
| `stop`         |                     | DONE, once everything has ended                                |
| `hook`         | `waits`; then INPUT | DONE, with the answer if it waits                              |
| `call`         | then INPUT          | DONE, with the answer                                          |

An `attach` may bring a `preface`: text to head the screen of a process that awaits its reader.
With `adapts`, the client can show a screen of any size. Each SNAPSHOT then comes after the process's SIZE,
and is for a terminal that has been reset. Such a client gives way to any other that attaches later.

Any of them can end in REFUSED. New roles, kinds and fields leave VERSION alone. It rises when a
meaning changes, and then it is the client that adapts, because a running holder can't be upgraded.
"""

import json

from roost.holder import frames
from roost.model.errors import Invalid, Refusal, Unauthorized

VERSION = 1
LARGEST_SIDE = 4096  # of a terminal, in cells
A_BURST_OF_TYPING = 2  # seconds after a `typed` entry in which more keys leave none
SECOND_LOOK = 45  # seconds after the start at which the screen is journalled, even if nothing has changed

ATTACH = "attach"
PASS_THROUGH = "pass_through"
LEASH = "leash"
JOURNAL = "journal"
OUTPUT = "output"
SCREEN = "screen"
SEND = "send"
SEND_IF = "send_if"
POST = "post"
FINDING = "finding"
BANNER = "banner"
ANSWER = "answer"
STOP = "stop"
HOOK = "hook"
CALL = "call"

# What comes of taking JSON of another shape for a request.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)

_TERMINAL_ROLES = (ATTACH, PASS_THROUGH, LEASH)
_LONGEST_TERMINAL_OPENING = 4096


class HolderLost(Refusal):
    """The record's lock is free, and its journal has no exit."""

    code = "holder_lost"


class NeverStarted(Refusal):
    """There is no record."""

    code = "never_started"


class MovedOn(Refusal):
    """Nothing was sent, since the process is no longer where the sender saw it."""

    code = "moved_on"


def moved_on() -> MovedOn:
    return MovedOn("The agent has moved on meanwhile.", hint="See where it is now with `roost show`.")


def holder_lost() -> HolderLost:
    return HolderLost(
        "The process was lost: its holder was killed, or the machine restarted.",
        hint="Run `roost resume` to continue its session.",
    )


def never_started() -> NeverStarted:
    return NeverStarted("The process never started, or its record was removed.", hint="Launch it again.")


def takes_no_input() -> Refusal:
    return Refusal("The process has ended or takes no more input.", hint="Run `roost resume` first.")


def not_understood(problem: object) -> Invalid:
    return Invalid(
        f"The process's holder did not understand the request: {str(problem)[:200]}.",
        hint="If roost was upgraded since the launch, stop the session and resume it.",
    )


def pack_json(kind: int, value: object) -> bytes:
    return frames.pack(kind, json.dumps(value).encode())


def hello() -> bytes:
    return pack_json(frames.HELLO, {"version": VERSION})


def opening(role: str, **fields: object) -> bytes:
    return pack_json(frames.OPEN, {"role": role, **fields})


def refused(refusal: Refusal) -> bytes:
    return pack_json(frames.REFUSED, refusal.to_json())


def raise_if_refused(kind: int, payload: bytes) -> None:
    """A client passes every frame through here."""
    if kind == frames.REFUSED:
        raise Refusal.from_json(json.loads(payload))
    if kind == frames.HELLO and json.loads(payload)["version"] > VERSION:
        raise Refusal("A newer roost started this process.", hint="Upgrade roost, then try again.")


def gap_notice(missing: int) -> bytes:
    """What people see in place of a GAP."""
    return f"[roost: {missing:,} bytes of output were not kept]\r\n".encode()


def is_terminal_opening(received: bytes) -> bool:
    """For a relay: whether a client's first bytes open an attach, a pass-through or a leash.

    False means that the opening frame is not whole yet; any other opening raises `Unauthorized`. A
    connection never changes its role, so after True everything can be relayed unread.
    """
    try:
        decoded = frames.Decoder(_LONGEST_TERMINAL_OPENING).feed(_first_frame(received))
        if not decoded:
            return False
        kind, payload = decoded[0]
        if kind == frames.OPEN and json.loads(payload)["role"] in _TERMINAL_ROLES:
            return True
    except MALFORMED:
        pass
    raise Unauthorized(
        "A relayed connection can only attach to a process, pass it through, or hold its leash.",
        hint="Use the HTTP API for anything else.",
    )


def role_of(opening: bytes) -> str:
    """Of first bytes that `is_terminal_opening` has passed."""
    return str(json.loads(_first_frame(opening)[frames.HEADER_SIZE :])["role"])


def _first_frame(received: bytes) -> bytes:
    return received[: frames.HEADER_SIZE + int.from_bytes(received[1 : frames.HEADER_SIZE])]
