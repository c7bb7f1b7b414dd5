"""An entry of a holder's journal, as its readers see it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from roost.model.activity import Ending

_YEAR_9999 = 253_370_764_800
_NUMBER_OR_NONE = (int, type(None))
# Of each kind's data, what its readers take on trust.
_RELIED_ON: dict[str, dict[str, tuple[type, ...]]] = {
    "started": {"pid": (int,), "holder_pid": (int,)},
    "call": {"payload": (str,)},
    "answered": {"request": (int,)},
    "abandoned": {"request": (int,)},
    "sent": {"id": (str,)},
    "screen": {"text": (str,)},
    "exit": {"code": _NUMBER_OR_NONE, "signal": _NUMBER_OR_NONE},
}


@dataclass(frozen=True)
class Entry:
    """One thing that happened to a process. Readers skip the kinds that they don't know.

    | kind        | data                                                                       |
    | ----------- | -------------------------------------------------------------------------- |
    | `started`   | `pid`, `holder_pid`; `setup` for an agent that speaks a protocol           |
    | `line`      | `text`: a line that such an agent printed on stdout                        |
    | `hook`      | `payload` (what the hook command was given), `waits` (for an answer)       |
    | `call`      | `payload`: the `name` and `arguments` of an MCP tool call, as JSON text    |
    | `answered`  | `request` (the number of the `hook` or `call` entry)                       |
    | `abandoned` | `request`: whoever waited for its answer has gone                          |
    | `sent`      | `id`, `text` (what roost typed, posted or wrote)                           |
    | `typed`     | nothing: a person pressed a key. At most one for each burst of typing.     |
    | `finding`   | `id`, `finding`: something that bears on the status, from the transcript   |
    | `screen`    | `text`, `title`: the screen, once it has settled                           |
    | `dropped`   | nothing: it was a `screen`, of a process that has ended since              |
    | `exit`      | `code`, `signal`, `stopped` (on request), `error` (why it could not start) |

    An `exit` also has `out_of_memory` if the process was killed, and its container had run out of that.
    """

    number: int  # rises from 1, with a gap only where the file is damaged
    at: float  # seconds since the epoch
    kind: str
    data: Mapping[str, Any]

    def ending(self) -> Ending:
        """How the process ended, for an `exit` entry."""
        code, signal = self.data.get("code"), self.data.get("signal")
        if self.data.get("error"):
            return Ending("failed")
        if self.data.get("stopped"):
            return Ending("stopped", code, signal)
        return Ending("killed" if signal else "exited", code, signal)


def entry_in(body: bytes) -> Entry | None:
    """None for what no holder would write. In a pod, whatever runs beside it can write to its file."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match fields:
        case {"number": int(number), "at": int(at) | float(at), "kind": str(kind), "data": dict(data)} if (
            0 < number < 2**53
            and 0 <= at < _YEAR_9999
            and all(_is_fit(data.get(name), types) for name, types in _RELIED_ON.get(kind, {}).items())
        ):
            return Entry(number, at, kind, data)
    return None


def _is_fit(value: object, types: tuple[type, ...]) -> bool:
    return type(value) in types and not (isinstance(value, int) and abs(value) >= 2**53)
