"""Lengths of work, as people write them."""

import re
from fractions import Fraction

from roost.model.errors import Invalid

_DAY = 8 * 60
_LONGEST = 10 * 260 * _DAY  # ten working years
_MINUTES_PER = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Fraction(1, 60)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), Fraction(1)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), Fraction(60)),
    **dict.fromkeys(("d", "day", "days"), Fraction(_DAY)),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), Fraction(5 * _DAY)),
}
# No third digit after a comma, which could as well be grouping thousands.
_NUMBER = r"\d{1,9}(?:\.\d{1,20}|,\d{1,2})?|\.\d{1,20}"
_PART = re.compile(rf"({_NUMBER}) ?([a-z]+)\.?(?:,? and |, | |)")
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?|(\d{1,4})h([0-5]\d)")
_SPELLINGS = "Write it like 90m, 1.5h, 1h 30m, 1:30 or 2d."


def minutes_in(text: str) -> int:
    """A day is 8 hours and a week 5 days. Anything above nothing is at least a minute."""
    spelled = " ".join(text.lower().split())
    if re.fullmatch(_NUMBER, spelled):
        raise Invalid(f"{text!r} has no unit.", hint=f"Write {spelled}m, {spelled}h or {spelled}d.")
    minutes = _on_a_clock(spelled)
    if minutes is None:
        minutes = _in_units(spelled)
    if minutes is None or minutes > _LONGEST:
        raise Invalid(f"{text!r} is not a length of time.", hint=_SPELLINGS)
    return max(1, int(minutes + Fraction(1, 2))) if minutes else 0


def _on_a_clock(text: str) -> Fraction | None:
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, *seconds = (int(digits) for digits in clock.groups() if digits)
    return hours * 60 + minutes + Fraction(sum(seconds), 60)


def _in_units(text: str) -> Fraction | None:
    amounts: dict[Fraction, Fraction] = {}
    position = 0
    while position < len(text):
        part = _PART.match(text, position)
        if not part or not (unit := _MINUTES_PER.get(part[2])) or unit in amounts:
            return None
        if unit <= 1 and re.fullmatch(r"[1-9]\d*\.\d{3}", part[1]):
            return None  # nobody means thousandths of a minute; the dot may be grouping thousands
        amounts[unit] = Fraction(part[1].replace(",", "."))
        position = part.end()
    return sum((unit * amount for unit, amount in amounts.items()), Fraction()) if amounts else None
