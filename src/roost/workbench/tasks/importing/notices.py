"""What the user is told about a file: what was left out or guessed, and what can't be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from roost.model.errors import Invalid
from roost.model.text import listed, one_line, title_from


class Notices:
    """Each is given once, with the places where it applies, so a long file doesn't bury them."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, notice: str, where: str = "") -> None:
        self._places.setdefault(notice, {}).update({where: None} if where else {})

    def worded(self) -> list[str]:
        return [one_line(f"{notice}{_places(list(places))}.") for notice, places in self._places.items()]


def _places(places: list[str]) -> str:
    if len(places) > 1 and all(place.startswith("line ") for place in places):
        return f" (lines {listed((place.removeprefix('line ') for place in places), 5)})"
    return f" ({listed(places, 5)})" if places else ""


def quoted(value: object) -> str:
    return f'"{title_from(one_line(str(value)), 60)}"'


@contextmanager
def located(where: str) -> Iterator[None]:
    """Makes an `Invalid` name its place in the file."""
    try:
        yield
    except Invalid as error:
        raise Invalid(f"{where[:1].upper()}{where[1:]}: {error.message}", error.hint) from None
