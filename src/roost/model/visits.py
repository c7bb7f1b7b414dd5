"""When the user last looked at the digest, and so where it begins."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta

from roost.model.errors import Invalid
from roost.model.setting_types import Setting

VISIT_MINUTES = Setting(
    "digest.visit_minutes", 30.0, "Minutes within which another look at the digest shows the same span."
)

_SECONDS_PER = {"m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_FIRST_SPAN = _SECONDS_PER["w"]


@dataclass(frozen=True)
class Visit:
    """A user's latest run of looks at one project. They all show what has happened `since`."""

    owner_id: str
    project_id: str
    since: float
    looked_at: float

    def with_a_look(self, at: float, pause: float) -> "Visit":
        """A look that comes `pause` seconds or more after the last one begins the next visit."""
        return replace(
            self, since=self.looked_at if at - self.looked_at >= pause else self.since, looked_at=at
        )


def first_visit(owner_id: str, project_id: str, adopted_at: float, at: float) -> Visit:
    return Visit(owner_id, project_id, max(adopted_at, at - _FIRST_SPAN), at)


def moment_meant(text: str, now: float) -> float:
    """A day is 24 hours here, and not the 8 of an estimate. A time with no date is the last one that was."""
    spelled = text.strip()
    moment = None
    with suppress(ValueError, OverflowError, OSError):
        if ago := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([mhdw])", spelled.lower()):
            moment = now - float(ago[1]) * _SECONDS_PER[ago[2]]
        elif clock := re.fullmatch(r"(\d{1,2}):(\d\d)", spelled):
            moment = _last_time_it_was(time(int(clock[1]), int(clock[2])), now)
        else:
            moment = datetime.fromisoformat(spelled).timestamp()
    if moment is None:
        raise Invalid(
            f"{text!r} is neither a length of time nor a moment.",
            hint="Write it like 90m, 12h, 3d, 22:00, 2026-03-01 or 2026-03-01T22:00.",
        )
    if moment > now:
        raise Invalid(f"{text!r} is still to come.", hint="Give a moment that is past.")
    return max(moment, 0)


def _last_time_it_was(clock: time, now: float) -> float:
    today = datetime.fromtimestamp(now, UTC).astimezone().date()
    moments = (datetime.combine(today - timedelta(ago), clock).timestamp() for ago in (0, 1))
    return max(each for each in moments if each <= now)
