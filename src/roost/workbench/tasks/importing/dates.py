"""Dates in any usual spelling. Whether the day or the month comes first is settled once for a file."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal, TypeAlias

from roost.model.errors import Invalid
from roost.workbench.tasks.importing.notices import Notices, quoted

Order: TypeAlias = Literal["dmy", "mdy"]

# Not from `calendar`, whose names follow the locale.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), start=1) for length in (3, 4, 9)
}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?)"
    r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[-+]\d\d(?::?\d\d)?)?(?: \(.*\))?$"
)
_MIDNIGHT = re.compile(r"[0:.,]+|12:[0:]+ ?am")
_YEAR_FIRST = re.compile(r"(\d{4})([-/. ]) ?(\d{1,2})\2 ?(\d{1,2})\.?|(\d{4})()(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SERIALS = range(36_526, 73_051)  # this century
_FIRST = {"dmy": "day", "mdy": "month"}
_LONGEST = 200  # characters; no spelling of a date comes near
_ISO = "Write it as YYYY-MM-DD."


class Dates:
    def __init__(self, chosen: Order | None, all_dates: Iterable[str], notices: Notices) -> None:
        self._chosen = chosen
        self._notices = notices
        self._shown: dict[Order, str] = {}  # a date that can only be in that order
        for text in all_dates:
            if parts := _YEAR_LAST.fullmatch(_split(text)[0]):
                first, second = int(parts[1]), int(parts[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    self._shown.setdefault("dmy" if first > second else "mdy", text)

    def read(self, text: str, where: str) -> str:
        """As YYYY-MM-DD."""
        day, time = _split(text)
        if time and not _MIDNIGHT.fullmatch(time):
            self._notices.add("Kept a date as it is written, and left out its time of day", where)
        try:
            found = self._date(day, text, where)
        except (ValueError, OverflowError):
            found = None
        if found is None or not 1970 <= found.year < 2200:
            raise Invalid(f"{quoted(text)} is not a date with a day, a month and a year.", hint=_ISO)
        return found.isoformat()

    def _date(self, day: str, text: str, where: str) -> date | None:
        if parts := _YEAR_FIRST.fullmatch(day):
            return date(*(int(part) for part in parts.groups() if part and part.isdigit()))
        if parts := _YEAR_LAST.fullmatch(day):
            if not self._chosen and re.fullmatch(r"[23]\d-\d\d-\d\d", day):
                raise Invalid(
                    f"{quoted(text)} may have the day or the year first.", hint=f"{_ISO} Or pass --dates dmy."
                )
            first, second = int(parts[1]), int(parts[3])
            if first != second and self._order(first, second, parts[2], text) == "dmy":
                first, second = second, first
            return date(self._year(parts[4], where), first, second)
        if (serial := re.fullmatch(r"(\d{5})([.,]\d+)?", day)) and int(serial[1]) in _SERIALS:
            self._notices.add("Read a number as a spreadsheet's date, in days since 1900", where)
            return _SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))
        match re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", day)):
            case [year, month, number] if month in _MONTHS and len(year) == 4:
                return date(int(year), _MONTHS[month], int(number))
            case [month, number, year] if month in _MONTHS:
                return date(self._year(year, where), _MONTHS[month], int(number))
            case [number, month, year] if month in _MONTHS:
                return date(self._year(year, where), _MONTHS[month], int(number))
        return None

    def _year(self, digits: str, where: str) -> int:
        if len(digits) != 2:
            return int(digits)
        self._notices.add(f"Read the {digits} that ends a date as the year 20{digits}", where)
        return 2000 + int(digits)

    def _order(self, first: int, second: int, separator: str, text: str) -> Order:
        if min(first, second) > 12 or max(first, second) > 31:
            raise ValueError(text)
        if self._chosen:
            if (second if self._chosen == "dmy" else first) > 12:
                raise Invalid(
                    f"{quoted(text)} can't have the {_FIRST[self._chosen]} first, as --dates says.",
                    hint=f"Pass the other order. Or: {_ISO}",
                )
            return self._chosen
        if len(self._shown) > 1:
            raise Invalid(
                f"{quoted(self._shown['dmy'])} has the day first, and {quoted(self._shown['mdy'])} not.",
                hint="Write all dates as YYYY-MM-DD.",
            )
        for order, proof in self._shown.items():
            if max(first, second) <= 12:
                self._notices.add(f"Read dates with the {_FIRST[order]} first, as in {quoted(proof)}")
            return order
        if separator == ".":
            self._notices.add("Read dates with dots as having the day first; --dates mdy says otherwise")
            return "dmy"
        raise Invalid(
            f"{quoted(text)} may have the day or the month first.",
            hint="Pass --dates dmy or --dates mdy, or write it as YYYY-MM-DD.",
        )


def _split(text: str) -> tuple[str, str]:
    """The day, and the time of day."""
    if len(text) > _LONGEST:
        return "", ""
    text = _WEEKDAY.sub("", " ".join(unicodedata.normalize("NFKC", text).lower().split()).removeprefix("'"))
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    time = _TIME.search(text)
    return (text[: time.start()], time[1]) if time else (text, "")
