"""Text for the screen. Widgets get `Text` and never a string, which Textual would read as markup."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import groupby

from rich.ansi import AnsiDecoder
from rich.text import Text

from roost.client import Refusal
from roost.model.text import as_lines, counted, one_line, short_time, with_controls_shown
from roost.wire.worktrees import ChangeSize

_PEN = re.compile(r"(\x1b\[[0-9;:]*m)")
_UNWANTED_PEN = re.compile(
    r"\x1b\[(?:5m|58)"
)  # blinking, and an underline's colour, which Rich takes for that
_CHECKS = {
    "running": ("checking", "cyan"),
    "passed": ("checks passed", "green"),
    "failed": ("checks failed", "red"),
    "stale": ("checks stale", "dim"),
}


def line(text: str | None, style: str = "") -> Text:
    return Text.assemble((one_line(text or ""), style))


def block(text: str, style: str = "") -> Text:
    return Text.assemble((as_lines(text), style))


def in_its_colors(screen: str) -> Text:
    """Of its escape sequences only the styles have an effect.

    The blank rows around it are left out, and each run of them within becomes one. An agent that keeps its
    message box on the last row would otherwise fill a short pane with the gap above that.
    """

    def safe(piece: str) -> str:
        if not _PEN.fullmatch(piece):
            return with_controls_shown(piece)
        return "" if _UNWANTED_PEN.match(piece) else piece

    decoder = AnsiDecoder()
    rows = [decoder.decode_line("".join(map(safe, _PEN.split(row)))) for row in screen.split("\n")]
    for row in rows:
        row.rstrip()
    blocks = (Text("\n").join(run) for is_written, run in groupby(rows, key=bool) if is_written)
    return Text("\n\n").join(blocks)


def joined(parts: Iterable[Text | None], between: str = " · ") -> Text:
    """Without those that are empty."""
    return Text("").join(
        Text.assemble((between, "dim") if index else "", part)
        for index, part in enumerate(filter(None, parts))
    )


def stacked(*parts: Text | None) -> Text:
    return joined(parts, "\n")


def fitted(text: Text, width: int) -> Text:
    """Cut or padded to so many cells."""
    cut = text.copy() if width > 0 else Text()
    cut.truncate(max(width, 0), overflow="ellipsis", pad=True)
    return cut


def spread(left: Text, right: Text, width: int) -> Text:
    """The left side gives way, down to a third of the width."""
    room = max(width - right.cell_len - 1, width // 3) if right else width
    return fitted(Text.assemble(fitted(left, room), " ", right) if right else left, width)


def refused(refusal: Refusal) -> Text:
    return stacked(line(f"✗ {refusal.message}", "bold red"), Text.assemble("  ", line(refusal.hint)))


def age(moment: str) -> str:
    """Seconds would be out of date at once."""
    seconds = (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
    return "now" if seconds < 60 else short_time(seconds)


def counts(added: int | None, removed: int | None) -> Text:
    if added is None:
        return line("binary", "dim")
    return Text.assemble((f"+{added:,}", "green"), " ", (f"-{removed:,}", "red"))


def size(change: ChangeSize | None) -> Text:
    if not change:
        return Text()
    return Text.assemble(counted(change["files"], "file"), " ", counts(change["added"], change["removed"]))


def checks(standing: str, *, landed: bool = False) -> Text:
    return line("landed", "green") if landed else line(*_CHECKS.get(standing, ("", "")))
