"""The settings of chains, and of autopilot's landings."""

from roost.model.errors import Invalid
from roost.model.setting_types import Setting, Value


def _check_way(text: str) -> None:
    if text not in ("off", "local", "pull-request"):
        raise Invalid(f"{text!r} is no way to land.", hint="Give off, local or pull-request.")


LAND = Setting(
    "autopilot.land",
    "off",
    "How autopilot lands a task whose checks have passed: off, local or pull-request.",
    per_project=True,
    delegated=True,
    check=_check_way,
)
CHAIN_RETRY = Setting(
    "chains.retry_seconds", 30.0, "Time before a chain that is held up is tried again.", least=0.01
)

CHAINS: tuple[Setting[Value], ...] = (LAND, CHAIN_RETRY)
