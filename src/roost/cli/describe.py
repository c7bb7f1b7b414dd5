"""States and times in words."""

from __future__ import annotations

import signal
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roost.cli.output import Style
    from roost.wire.sessions import Ended, Session


def activity(session: Session) -> tuple[str, Style]:
    if ended := session["ended"]:
        return ending(ended), "red" if is_failure(ended) else "dim"
    if waiting := session["waiting"]:
        return f"waiting: {waiting['kind'].replace('_', ' ')}", "yellow"
    return session["activity"], "green" if session["activity"] == "working" else "plain"


def ending(ended: Ended) -> str:
    if ended["how"] == "exited":
        return f"exited {ended['code']}"
    if ended["how"] == "killed":
        names = {number.value: number.name for number in signal.Signals}
        return f"killed by {names.get(ended['signal'] or 0, ended['signal'])}"
    return ended["how"]


def is_failure(ended: Ended) -> bool:
    return ended["how"] in ("killed", "lost", "failed") or (ended["how"] == "exited" and ended["code"] != 0)


def model_and_effort(session: Session) -> tuple[str, str]:
    """What was asked for, else what the harness says that it chose."""
    if not session["harness"]:
        return "-", "-"
    reported = session["reported"]
    return session["model"] or reported["model"] or "default", session["effort"] or reported[
        "effort"
    ] or "default"


def age(moment: str) -> str:
    seconds = max(0, int((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()))
    for unit, size in (("d", 86_400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{seconds // size}{unit}"
    return f"{seconds}s"


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}"
