"""Prints a transcript as it grows. Nothing is ever redrawn, so it reads the same in a file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roost.cli import describe
from roost.cli.output import Style, styled
from roost.model.text import as_lines, counted, one_line, title_from

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from roost.wire.transcripts import Ask, Part, Summary, ToolCall, Words

_LINES_OF_A_RESULT = 8
_LONGEST_LINE = 200
_LABELS: dict[str, tuple[str, Style]] = {
    "user": (">", "cyan"),
    "agent": ("●", "plain"),
    "reasoning": ("∴", "dim"),
}
_DIFF_STYLES: dict[str, Style] = {"+": "green", "-": "red"}


class Printer:
    def __init__(self, write: Callable[[str], object], *, whole: bool = False, plain: bool = False) -> None:
        """With `whole`, no tool's result is shortened."""
        self._write = write
        self._whole = whole
        self._plain = plain
        self._shown: dict[int, str] = {}  # by number: a text so far, or a state
        self._diffs_shown: set[int] = set()
        self._running: dict[int, ToolCall] = {}
        self._last: int | None = None
        self._is_mid_line = False

    def print(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._running.pop(part["number"], None)
            if part["kind"] == "tool" and part["state"] == "running":
                self._running[part["number"]] = part
            if part["kind"] == "user" or part["kind"] == "agent" or part["kind"] == "reasoning":
                self._words(part)
            elif self._shown.get(part["number"]) != (state := str(part.get("state"))):
                self._whole_lines(part)
                self._shown[part["number"]], self._last = state, part["number"]

    def pass_over(self, words: Words) -> None:
        """They are on the screen, because the user typed them."""
        self._shown[words["number"]] = as_lines(words["text"]).strip()

    def line(self, text: str, style: Style = "plain") -> None:
        self.end_line()
        self._write(self._indented(as_lines(text), style) + "\n")
        self._last = None

    def end_line(self) -> None:
        if self._is_mid_line:
            self._write("\n")
            self._is_mid_line = False

    def _indented(self, text: str, style: Style) -> str:
        return styled(re.sub(r"\n(?=.)", "\n  ", text), "plain" if self._plain else style)

    def _words(self, words: Words) -> None:
        number, text = words["number"], as_lines(words["text"]).strip()
        shown, (label, style) = self._shown.get(number, ""), _LABELS[words["kind"]]
        more = text.removeprefix(shown)
        if more and not (self._is_mid_line and self._last == number):
            self.end_line()
            more = f"{label} {more.lstrip()}"
        if more:
            self._write(self._indented(more, style))
            self._last, self._is_mid_line = number, True
        if not words["streaming"] and self._last == number:
            self.end_line()
        if words["images"] and number not in self._shown:
            self.line(f"  [{counted(len(words['images']), 'image')}]", "dim")
        self._shown[number] = text

    def _whole_lines(self, part: Part) -> None:
        goes_on = self._last == part["number"]
        if part["kind"] == "tool":
            self._tool_call(part, goes_on=goes_on)
        elif part["kind"] == "permission" or part["kind"] == "question":
            self._ask(part)
        elif part["kind"] == "plan":
            self.line(f"☰ Plan: {describe.steps_done(part['steps'])}", "bold")
            for step in part["steps"]:
                self.line(f"  [{'x' if step['done'] else ' '}] {one_line(step['text'])}")
        elif part["kind"] == "summary":
            self.line(f"── {_summed_up(part)}", "red" if part["outcome"] == "failed" else "dim")
        elif part["kind"] == "notice":
            self.line(f"! {part['text']}", "yellow")

    def _tool_call(self, call: ToolCall, *, goes_on: bool) -> None:
        if not goes_on:
            self._heading(call, whole=self._whole)
        if call["diff"] and call["number"] not in self._diffs_shown:
            self._diffs_shown.add(call["number"])
            self._result(_changed_lines(call), is_diff=True, whole=self._whole)
        if call["state"] != "running" and not (call["diff"] and call["state"] == "done"):
            self._result(call["output"].splitlines(), is_diff=False, whole=self._whole)
        if call["images"]:
            self.line(f"  [{counted(len(call['images']), 'image')}]", "dim")
        if call["state"] not in ("running", "done"):
            self.line(f"  {call['state']}", "red")

    def _heading(self, call: ToolCall, *, whole: bool) -> None:
        subject = call["subject"].strip() if whole else _shortened(call["subject"])
        self.line(f"▸ {one_line(call['name'])}  {subject}".rstrip(), "bold")

    def _result(self, lines: list[str], *, is_diff: bool, whole: bool) -> None:
        shown = lines if whole else lines[:_LINES_OF_A_RESULT]
        for line in shown:
            text = line if whole or len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"
            self.line(f"  {text}", _DIFF_STYLES.get(line[:1], "dim") if is_diff else "dim")
        if len(lines) > len(shown):
            self.line(f"  … {counted(len(lines) - len(shown), 'more line')}", "dim")

    def _ask(self, ask: Ask) -> None:
        if ask["number"] not in self._shown:
            if (ask["kind"], ask["state"]) == ("permission", "open") and not self._whole:
                self._what_was_left_out()
            asks = "Allow " if ask["kind"] == "permission" else ""
            self.line(f"? {asks}{ask['text']}{describe.offers(ask['choices'], None)}", "yellow")
        if ask["state"] not in ("open", "closed"):
            self.line(f"  {ask['state']}" + (f": {ask['answer']}" if ask["answer"] else ""), "dim")

    def _what_was_left_out(self) -> None:
        """A chat has no screen, so only here can the user read all that they are asked to allow."""
        for call in self._running.values():
            diff = _changed_lines(call)
            is_long = len(diff) > _LINES_OF_A_RESULT or any(len(line) > _LONGEST_LINE for line in diff)
            if is_long or _shortened(call["subject"]) != call["subject"].strip():
                self._heading(call, whole=True)
                self._result(diff, is_diff=True, whole=True)


def _shortened(subject: str) -> str:
    first = title_from(subject, _LONGEST_LINE)
    return first if first == subject.strip() else first.removesuffix("…") + " …"


def _changed_lines(call: ToolCall) -> list[str]:
    """Without the names of the file, which come before its first hunk."""
    lines = call["diff"].splitlines()
    return lines[2:] if [line[:4] for line in lines[:2]] == ["--- ", "+++ "] else lines


def _summed_up(summary: Summary) -> str:
    turns, tokens, cost = summary["turns"], summary["tokens"], summary["cost"]
    price = (
        describe.dollars(cost)
        if cost is not None
        else counted(tokens, "token")
        if tokens is not None
        else None
    )
    facts = [
        summary["outcome"],
        counted(turns, "turn") if turns else None,
        describe.duration(summary["seconds"]),
        price,
    ]
    return " · ".join(filter(None, facts))
