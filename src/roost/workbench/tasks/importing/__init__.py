"""Reading tasks from a file, as people and their programs really save it. No I/O."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import Literal

from roost.model.errors import Invalid
from roost.model.tasks import Draft
from roost.workbench.tasks.importing import checklist, json_file, table
from roost.workbench.tasks.importing.bounds import MOST_LINES, MOST_TASKS, require_at_most
from roost.workbench.tasks.importing.dates import Order
from roost.workbench.tasks.importing.decoding import decode
from roost.workbench.tasks.importing.drafting import drafts_from
from roost.workbench.tasks.importing.notices import Notices

_Format = Literal["checklist", "table", "json"]
_FORMATS: dict[str, _Format] = {
    **dict.fromkeys((".md", ".markdown"), "checklist"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
}
_OTHER_FORMATS = (".yaml", ".yml", ".toml", ".xml", ".html", ".htm", ".rtf")
# As a chat assistant hands a file over.
_ALL_FENCED = re.compile(r"\s*```\w* *\n(.*\n)```\s*", re.DOTALL)
_JSON_START = re.compile(r'\s*(\{|\[\s*[{"]|\[\s*\]\s*\Z|//|/\*)')


@dataclass(frozen=True)
class Imported:
    drafts: list[Draft]
    notices: list[str]


def read_tasks(
    content: bytes, name: str, *, dates: Order | None = None, assignees: Collection[str]
) -> Imported:
    """Raises `Invalid` rather than read part of a file. `name` is "-" for stdin."""
    notices = Notices()
    try:
        text = decode(content, notices)
        require_at_most(text.count("\n"), MOST_LINES, "lines")
        suffix = PurePath(name).suffix.lower()
        if _FORMATS.get(suffix) != "checklist" and (fenced := _ALL_FENCED.fullmatch(text)):
            text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
        match _format_of(text, suffix):
            case "checklist":
                drafts = checklist.read(text, notices, or_plain_lines=suffix not in _FORMATS)
            case "table":
                drafts = drafts_from(table.read(text, notices), dates, assignees, notices)
            case "json":
                drafts = drafts_from(json_file.read(text, notices), dates, assignees, notices)
        require_at_most(len(drafts), MOST_TASKS, "tasks")
        if not drafts:
            raise Invalid(
                "There are no tasks in it.",
                hint="Give a checklist (- [ ] Title), CSV with a title column, or a JSON array.",
            )
    except Invalid as error:
        raise Invalid(
            f"Can't import {'stdin' if name == '-' else name}. {error.message}", error.hint
        ) from None
    return Imported([_composed(draft) for draft in drafts], notices.worded())


def _composed(draft: Draft) -> Draft:
    """macOS may store an accent apart from its letter, and then a name doesn't match as it is typed."""
    compose = partial(unicodedata.normalize, "NFC")
    details = replace(
        draft.details, title=compose(draft.details.title), labels=tuple(map(compose, draft.details.labels))
    )
    return replace(
        draft,
        details=details,
        name=draft.name and compose(draft.name),
        after=tuple(map(compose, draft.after)),
    )


def _format_of(text: str, suffix: str) -> _Format:
    above = checklist.before_first_item(text)
    if _FORMATS.get(suffix) == "checklist" and above == text and re.search(r"^\| ?:?---", text, re.MULTILINE):
        return "table"
    if suffix in _FORMATS:
        return _FORMATS[suffix]
    if suffix in _OTHER_FORMATS:
        raise Invalid(f"roost doesn't read {suffix} files.", hint="Save it as Markdown, CSV or JSON.")
    if _JSON_START.match(text):
        return "json"
    # A table's cells may hold checklists, so what comes first decides.
    if table.has_header(above, least_columns=1 if above == text else 2):
        return "table"
    if above == text and table.has_columns(text):
        return "table"
    return "json" if json_file.is_strings(text) else "checklist"
