"""The settings by which roost sees agents through limits, errors and stalls."""

from roost.model.errors import Invalid
from roost.model.setting_types import Setting, Settings, Value


def _check_choice(text: str) -> None:
    if text not in ("wait", "fallback"):
        raise Invalid(f"{text!r} is no choice.", hint="Choose wait or fallback.")


def _seconds(name: str, default: float, about: str) -> Setting[float]:
    return Setting(f"autopilot.{name}", float(default), about, per_project=True, least=0.01, most=86_400)


AT_LIMIT = Setting(
    "autopilot.at_limit",
    "wait",
    "At a usage limit: `wait` for the reset, or move to a `fallback`.",
    per_project=True,
    delegated=True,
    check=_check_choice,
)
FALLBACK = Setting(
    "autopilot.fallback",
    "",
    "The harnesses or Agents to move to, in order, such as `codex, spare`.",
    per_project=True,
    delegated=True,
)
LIMIT_TRIES = Setting(
    "autopilot.limit_tries",
    10,
    "Times in a row that a session waits out a limit.",
    per_project=True,
    delegated=True,
)
LIMIT_PAUSE = _seconds("limit_seconds", 300, "The first wait at a limit with no reset time; it doubles.")
OWN_RESUME = _seconds(
    "own_resume_seconds", 300, "Time after a reset for an agent that goes on by itself, before it is told to."
)
RETRIES = Setting(
    "autopilot.retries",
    5,
    "Times in a row that a capacity or server error is retried.",
    per_project=True,
    delegated=True,
)
RETRY_PAUSE = _seconds("retry_seconds", 30, "The wait before an error's first retry; it doubles.")
SETTLE = _seconds("settle_seconds", 5, "Time after a turn's end, or a limit's reset, before roost acts.")
STALL = _seconds("stall_seconds", 1200, "Time without progress after which an agent is interrupted.")
INTERRUPT_GRACE = _seconds(
    "interrupt_seconds", 30, "Time for a halted agent to heed its interrupt, before it is stopped."
)

MINDING: tuple[Setting[Value], ...] = (
    *(AT_LIMIT, FALLBACK, LIMIT_TRIES, LIMIT_PAUSE, OWN_RESUME, RETRIES, RETRY_PAUSE),
    *(SETTLE, STALL, INTERRUPT_GRACE),
)


def fallback_names(settings: Settings) -> list[str]:
    """None, in a project that waits."""
    return settings[FALLBACK].replace(",", " ").split() if settings[AT_LIMIT] == "fallback" else []
