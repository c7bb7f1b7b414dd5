"""One item of a list, in Markdown or as a word processor leaves it."""

import re
from typing import NamedTuple

from roost.model.text import one_line

_BULLET = r"(?:[-*+\u2013\u2014]|\d{1,9}[.)])(?:\s+|$|(?=\[))|[•◦▪‣●○·]\s*"
# Not a link whose text is one letter: [x](…).
_BOX = r"\[\s{0,4}(?P<mark>[-xX\u00d7✓✔/~?!>]?)\ufe0f?\s{0,4}\](?!\()|(?P<symbol>[☐⬜☑☒✅✓✔])\ufe0f?"
_ITEM = re.compile(rf"(?P<bullet>{_BULLET})?(?:(?:{_BULLET})?(?:{_BOX}))?\s*(?P<text>.*)", re.DOTALL)
_RULE = re.compile(r"([-*_])(\s*\1){2,}")


class Item(NamedTuple):
    text: str
    box: str | None  # what is in it: "" if nothing, "x" for any tick


def item_in(line: str) -> Item | None:
    line = line.strip()
    found = _ITEM.match(line)
    if not found or _RULE.fullmatch(line):
        return None
    box = found["symbol"] or found["mark"]
    if box is None and not found["bullet"]:
        return None
    if box:
        box = "" if box in "☐⬜" else box if box in "-/~?!>" else "x"
    return Item(one_line(found["text"]), box)
