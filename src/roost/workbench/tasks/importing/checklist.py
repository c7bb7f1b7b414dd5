"""The tasks of a Markdown checklist.

It goes by indentation, as a reader does. A CommonMark parser would take an item that is indented too far
for code or for the end of a paragraph, and `-[ ]` for no item at all.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from roost.model.errors import Invalid
from roost.model.tasks import Details, Draft, Step, TaskStatus
from roost.model.text import one_line
from roost.workbench.tasks.importing.items import Item, item_in
from roost.workbench.tasks.importing.notices import Notices, quoted

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+ ?[:=]).*?\n(\1|\.\.\.)[ \t]*$", re.S | re.M
)
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_LABEL = re.compile(
    r"[#*_\s]*(?:(?P<criteria>done[-_\s]when|acceptance\scriteria|definition\sof\sdone)|sub-?\s?tasks)"
    r"[*_\s]*(?:$|[:\uff1a](?:[*_]+(?=\s|$))?\s*(?P<rest>.*))",
    re.IGNORECASE,
)
_NEAREST_STATUSES: dict[str, TaskStatus] = {"-": "canceled", "~": "canceled", "/": "in_progress"}
_LEAST_NESTING = 2  # spaces
_LONGEST_STEP = 10_000  # characters; the lines after that go to the description


@dataclass(frozen=True)
class _Line:
    number: int
    indent: int
    text: str  # without the indentation
    is_code: bool = False

    @property
    def where(self) -> str:
        return f"line {self.number}"

    @property
    def item(self) -> Item | None:
        return None if self.is_code else item_in(self.text)

    @property
    def has_box(self) -> bool:
        return self.item is not None and self.item.box is not None

    @property
    def label(self) -> re.Match[str] | None:
        return None if self.is_code else _LABEL.match(self.item.text if self.item else self.text)


@dataclass
class _Block:
    """An outermost item, and the lines that belong to it."""

    head: _Line
    item: Item
    body: list[_Line] = field(default_factory=list)


def before_first_item(text: str) -> str:
    return "\n".join(takewhile(lambda line: not item_in(line), text.split("\n")))


def read(text: str, notices: Notices, *, or_plain_lines: bool) -> list[Draft]:
    lines = list(_lines(text, notices))
    if or_plain_lines and not any(line.item or line.is_code for line in lines):
        notices.add("Read each line as a task, as there is no list and no header")
        titled = [line for line in lines if one_line(line.text)]
        return [Draft(Details(one_line(line.text)), where=line.where) for line in titled]
    blocks = _blocks(lines, notices)
    has_boxes = any(block.head.has_box for block in blocks)
    drafts = []
    for block in blocks:
        if has_boxes and not any(line.has_box for line in (block.head, *block.body)):
            notices.add(f"Left out {quoted(block.item.text)}, which has no checkbox", block.head.where)
        elif block.item.text:
            drafts.append(_draft(block, notices))
        elif said := next((line.text for line in block.body if line.text), None):
            raise Invalid(
                f"Line {block.head.number} has no title, but {quoted(said)} is under it.",
                hint="Write the title after the checkbox.",
            )
        else:
            notices.add("Left out an empty item", block.head.where)
    return drafts


def _lines(text: str, notices: Notices) -> Iterator[_Line]:
    """Without front matter and comments."""
    if front := _FRONT_MATTER.match(text):
        notices.add("Left out the front matter")
        text = "\n" * front[0].count("\n") + text[front.end() :]
    fence: _Line | None = None
    comment: _Line | None = None
    for number, whole in enumerate(text.split("\n"), start=1):
        rest = whole.lstrip()
        line = _Line(number, len(whole[: len(whole) - len(rest)].expandtabs(4)), rest.rstrip())
        if fence:
            # Code may be less indented than its fence, and still belongs where the fence does.
            yield _Line(number, max(line.indent, fence.indent), line.text, is_code=True)
            if line.text.startswith(fence.text) and not line.text.strip(fence.text[0]):
                fence = None
        elif comment or (line.text.startswith("<!--") and not re.search(r"-->\s*\S", line.text)):
            notices.add("Left out a comment", (comment or line).where)
            comment = None if "-->" in line.text else comment or line
        elif opening := _FENCE.match(line.text):
            fence = _Line(number, line.indent, opening[0])
            yield _Line(number, line.indent, line.text, is_code=True)
        else:
            yield line
    if unclosed := fence or comment:
        raise Invalid(
            f"Line {unclosed.number}: {quoted(unclosed.text)} is never closed, which hides all that follows.",
            hint=f"Close it with {fence.text if fence else '-->'}.",
        )


def _blocks(lines: list[_Line], notices: Notices) -> list[_Block]:
    blocks: list[_Block] = []
    current: _Block | None = None
    takes_bullets = False  # after a "Done when" that is not indented
    for line in lines:
        if current and (not line.text or line.indent >= current.head.indent + _LEAST_NESTING):
            current.body.append(line)
        elif (
            current
            and not line.has_box
            and ((line.label and line.label["criteria"]) or (takes_bullets and line.item))
        ):
            notices.add('Gave a "Done when" that is not indented to the task above it', current.head.where)
            current.body.append(line)
            takes_bullets = current.head.has_box
        elif item := line.item:
            if current and line.indent > current.head.indent:
                notices.add("Read an item that is indented by one space as a task of its own", line.where)
            current, takes_bullets = _Block(line, item), False
            blocks.append(current)
        elif current and line.indent > current.head.indent:
            current.body.append(line)
        elif line.text:
            current = None
            if line.is_code:
                notices.add("Left out code that is under no task", line.where)
            elif line.text.strip("-=*_ "):
                notices.add("Left out headings and text that are under no task", line.where)
    return blocks


def _draft(block: _Block, notices: Notices) -> Draft:
    body = _Body(notices)
    for line in block.body:
        body.add(line)
    details = Details(
        title=block.item.text,
        description=textwrap.dedent("\n".join(body.description)).strip("\n"),
        done_when=tuple(step.text for step in body.criteria if step.text),
        subtasks=tuple(step for step in body.subtasks if step.text),
    )
    box = block.item.box or ""
    status = "done" if box == "x" else _NEAREST_STATUSES.get(box, "todo")
    if box not in ("", "x"):
        notices.add(f"Read [{box}] as {status}", block.head.where)
    elif not box and re.fullmatch(r"~~[^~]+~~", block.item.text):
        notices.add("Read an item that is struck through, but not ticked, as todo", block.head.where)
    return Draft(details, status, where=block.head.where)


class _Body:
    """Sorts the lines under a task into its description, Done-when items and sub-tasks."""

    def __init__(self, notices: Notices) -> None:
        self.description: list[str] = []
        self.criteria: list[Step] = []
        self.subtasks: list[Step] = []
        self._notices = notices
        self._label: _Line | None = None  # the "Done when" whose list is being read
        self._first_criterion: _Line | None = None
        self._last_item: tuple[_Line, list[Step]] | None = None  # if its text may go on
        self._subtask_indent: int | None = None

    def add(self, line: _Line) -> None:
        last_item, self._last_item = self._last_item, None
        if label := line.label:
            self._label = line if label["criteria"] and not label["rest"] else None
            self._first_criterion = None
            if label["rest"]:
                self._list(
                    line, self.criteria if label["criteria"] else self.subtasks, Item(label["rest"], None)
                )
        elif item := line.item:
            self._list(line, self.criteria if self._is_criterion(line) else self.subtasks, item)
        elif last_item and line.text and not line.is_code and line.indent > last_item[0].indent:
            steps = last_item[1]
            steps[-1] = Step(f"{steps[-1].text} {one_line(line.text)}", steps[-1].done)
            self._last_item = last_item if len(steps[-1].text) < _LONGEST_STEP else None
        elif line.text:
            self._label = None
            self.description.append(" " * line.indent + line.text)
        elif line.is_code or self.description[-1:] != [""]:
            self.description.append("")

    def _list(self, line: _Line, steps: list[Step], item: Item) -> None:
        steps.append(Step(one_line(item.text), item.box == "x"))
        self._last_item = line, steps
        if steps is self.subtasks:
            if self._subtask_indent is None:
                self._subtask_indent = line.indent
            if line.indent >= self._subtask_indent + _LEAST_NESTING:
                self._notices.add("Put a sub-task's own items beside it, as sub-tasks don't nest", line.where)
            if item.box not in (None, "", "x"):
                self._notices.add(f"Read a sub-task's [{item.box}] as not done", line.where)

    def _is_criterion(self, line: _Line) -> bool:
        if not self._label:
            return False
        first = self._first_criterion = self._first_criterion or line
        if self._label.item and first.indent > self._label.indent:
            belongs = line.indent > self._label.indent
        else:
            # Checkboxes after plain bullets are another list.
            belongs = line.indent > first.indent or (
                line.indent == first.indent and line.has_box <= first.has_box
            )
        if not belongs:
            self._label = None
        return belongs
