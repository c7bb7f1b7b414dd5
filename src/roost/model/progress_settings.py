"""The settings of the status bar and the trophies."""

from roost.model.deeds import Kind
from roost.model.setting_types import Setting, Value

SHOW_STATUS = Setting("progress.status", True, "Show harness health, live sessions and today's cost.")
LOOK_MINUTES = Setting(
    "progress.look_minutes",
    30.0,
    "Minutes after which the harnesses are asked for their sign-in again.",
    least=1,
)
SHOW_TROPHIES = Setting("progress.trophies", True, "Show daily goals and lifetime milestones.")


def _daily(kind: Kind, default: int) -> Setting[int]:
    return Setting(f"progress.daily_{kind}", default, f"The daily goal for work {kind}; 0 is none.", most=100)


DAILY_GOALS: dict[Kind, Setting[int]] = {
    "checked": _daily("checked", 3),
    "reviewed": _daily("reviewed", 2),
    "landed": _daily("landed", 1),
}
PROGRESS: tuple[Setting[Value], ...] = (SHOW_STATUS, LOOK_MINUTES, SHOW_TROPHIES, *DAILY_GOALS.values())
