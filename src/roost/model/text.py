"""Wording that messages share, and what keeps other people's text from acting on a terminal."""

import re
from collections.abc import Iterable

# Control characters, and the ones that reorder the text around them.
_UNSAFE = dict.fromkeys(
    [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], " "
)
_ACTS_ON_A_TERMINAL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_unicode(text: str) -> str:
    """Replace the bytes of a file name or an argument that weren't UTF-8."""
    return text.encode(errors="replace").decode()


def one_line(text: str) -> str:
    return as_unicode(text).translate(_UNSAFE).strip()


def as_lines(text: str) -> str:
    """Like `one_line`, but it keeps its lines and their indentation."""
    return "\n".join(line.translate(_UNSAFE).rstrip() for line in as_unicode(text).expandtabs(4).splitlines())


def with_controls_shown(line: str) -> str:
    """For a line of code, where a reviewer must see what is there."""
    return _ACTS_ON_A_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], line)


def short_time(seconds: float) -> str:
    """In its largest unit, such as 3h."""
    for unit, size in (("d", 86_400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return f"{max(0, int(seconds))}s"


def short_size(size: float) -> str:
    """Of bytes, in their largest unit, such as 1.5 GiB."""
    for unit, worth in (("TiB", 2**40), ("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= worth:
            return f"{size / worth:.1f} {unit}"
    return counted(int(size), "byte")


def title_from(text: str, longest: int = 200) -> str:
    """The first line that says something."""
    line = next((line.strip() for line in text.splitlines() if line.strip()), "")
    return line if len(line) <= longest else line[: longest - 1] + "…"


def listed(items: Iterable[str], most: int = 10) -> str:
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    """Without its middle, since a command's output tells most at its two ends."""
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"


def fenced(text: str) -> str:
    """As a block of Markdown that nothing in it can end."""
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}\n{text}\n{fence}"
