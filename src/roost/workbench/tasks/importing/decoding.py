"""From a file's bytes to text whose lines end in a line feed."""

import codecs
import re

from roost.model.errors import Invalid
from roost.workbench.tasks.importing.notices import Notices

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS_UTF8 = "Save it as UTF-8 text: Markdown, CSV or JSON."
# Western text has few such letters in a row. Cyrillic, Greek or Chinese in its own code page has many.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}")


def decode(content: bytes, notices: Notices) -> str:
    if content.startswith(_WORKBOOKS):
        raise Invalid("It is a workbook or an archive.", hint="Save the sheet as CSV (UTF-8).")
    if wide := _wide_encoding(content):
        try:
            text = content.decode(wide)
        except UnicodeDecodeError:
            raise Invalid(f"It is not valid {wide.upper()} text.", hint=_SAVE_AS_UTF8) from None
    else:
        # By the line, since two programs may each have written some.
        lines = enumerate(content.splitlines(keepends=True), start=1)
        text = "".join(_decode_line(line, number, notices) for number, line in lines)
    # Files that were joined have a mark at each seam, and DOS ends a file with Ctrl-Z.
    text = text.replace("\N{BYTE ORDER MARK}", "").rstrip("\x1a\0")
    if re.search(r"[\x00-\x07]", text):
        raise Invalid("It is not a text file.", hint=_SAVE_AS_UTF8)
    return as_typed(text)


def as_typed(text: str) -> str:
    """Without what it picks up unseen when it is copied from a terminal, a web page or Windows."""
    text = re.sub(r"\x1b\[[0-9;]*[mK]", "", text)
    return re.sub(r"\r\r\n|\r\n|\r", "\n", re.sub("[\u00a0\u202f]", " ", text))


def _wide_encoding(content: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if content.startswith(mark)), None):
        return marked
    even, odd = content[:400:2].count(0), content[1:400:2].count(0)
    if max(even, odd) > len(content[:400]) // 8 + 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_line(line: bytes, number: int, notices: Notices) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        pass
    # Only old Mac programs end a line with a lone carriage return.
    encoding, title = ("mac_roman", "Mac Roman") if line.endswith(b"\r") else ("cp1252", "Windows-1252")
    text = line.decode(encoding, errors="replace")
    if _NOT_WESTERN.search(line) or "\N{REPLACEMENT CHARACTER}" in text:
        raise Invalid(f"Line {number} is not UTF-8, and its encoding can't be told.", hint=_SAVE_AS_UTF8)
    notices.add(f"Read text that is not UTF-8 as {title}; check its accents", f"line {number}")
    return text
