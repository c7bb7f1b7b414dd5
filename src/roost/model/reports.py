"""What an agent says when it hands work back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.changes import FileChange
from roost.model.errors import Invalid
from roost.model.tasks import Outcome
from roost.model.text import listed

Verdict: TypeAlias = Literal["met", "partly", "not_met"]

LARGEST_IMAGE = 20 * 2**20


@dataclass(frozen=True)
class Criterion:
    item: int | None  # of the Done-when list, from 1; None where the agent judged something else
    text: str
    verdict: Verdict
    note: str


@dataclass(frozen=True)
class Link:
    url: str
    title: str = ""


@dataclass(frozen=True)
class Claim:
    outcome: Outcome
    summary: str
    criteria: tuple[Criterion, ...] = ()
    verify: str = ""  # how to check it
    questions: tuple[str, ...] = ()
    details: str = ""
    links: tuple[Link, ...] = ()
    follow_ups: tuple[str, ...] = ()  # the keys of the tasks that were filed


@dataclass(frozen=True)
class Feedback:
    """What the work was sent back with, by the user or for failing its checks."""

    kind: Literal["changes", "answer", "checks"]
    text: str
    at: float


@dataclass(frozen=True)
class Report:
    number: int
    session_id: str
    task_id: str | None
    claim: Claim
    files: tuple[FileChange, ...] | None  # by roost's own comparison; None if it has nothing to compare
    checkpoint: int | None
    created_at: float
    feedback: tuple[Feedback, ...] = ()


@dataclass(frozen=True)
class Image:
    id: str
    session_id: str
    media_type: str
    caption: str
    created_at: float
    report_number: int | None = None  # None until the next hand-back

    @property
    def file_name(self) -> str:
        return f"{self.id}.{self.media_type.removeprefix('image/')}"


def image_type(content: bytes) -> str | None:
    """Not SVG, which can hold a script."""
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return "image/webp"
    signatures = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"GIF87a": "gif", b"GIF89a": "gif"}
    return next((f"image/{kind}" for start, kind in signatures.items() if content.startswith(start)), None)


def judged(
    summary: str, done_when: Sequence[str], given: Iterable[tuple[int | str, Verdict, str]]
) -> tuple[Criterion, ...]:
    """A criterion for each Done-when item, in order. Refuses with everything that is missing at once."""
    missing = [] if summary.strip() else ["a summary"]
    by_item: dict[int, Criterion] = {}
    others: list[Criterion] = []
    for named, verdict, note in given:
        item = _item_meant(named, done_when)
        if verdict != "met" and not note.strip():
            missing.append(f"a note on why {named!r} is {verdict}")
        if item in by_item:
            missing.append(f"one verdict, and not two, for item {item}")
        if item:
            by_item[item] = Criterion(item, done_when[item - 1], verdict, note)
        elif done_when:
            missing.append(f"the number of the item that {named!r} means")
        else:
            others.append(Criterion(None, str(named), verdict, note))
    missing += (f"a verdict for item {n} ({text})" for n, text in enumerate(done_when, 1) if n not in by_item)
    if missing:
        raise Invalid(
            f"The report lacks {listed(missing, 50)}.", hint="Call finish_task again with all of it."
        )
    return (*(by_item[item] for item in sorted(by_item)), *others)


def outcome_given(claimed: Outcome, criteria: Iterable[Criterion]) -> Outcome:
    """Work is not done while its own report has an item that isn't met."""
    return "partial" if claimed == "done" and any(c.verdict != "met" for c in criteria) else claimed


def _item_meant(named: int | str, done_when: Sequence[str]) -> int | None:
    def plain(text: str) -> str:
        return " ".join(text.casefold().split()).rstrip(".")

    for number, text in enumerate(done_when, 1):
        if plain(str(named)) in (str(number), f"{number}. {plain(text)}"):
            return number
    return next((n for n, text in enumerate(done_when, 1) if plain(text) == plain(str(named))), None)
