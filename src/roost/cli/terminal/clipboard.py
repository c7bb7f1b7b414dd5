"""A picture on the user's clipboard. A terminal can only paste text, so it is fetched from the desktop."""

import os
import subprocess
import sys
from contextlib import suppress

_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LARGEST = 32 * 2**20
_PATIENCE = 3  # seconds; the program that owns the clipboard may hang


def clipboard_image() -> bytes | None:
    if sys.platform == "darwin":
        image = _from_macos()
    else:
        image = b""
        if os.environ.get("WAYLAND_DISPLAY"):
            image = _from_tool(["wl-paste", "--list-types"], ["wl-paste", "--no-newline", "--type"])
        if not image and os.environ.get("DISPLAY"):
            xclip = ["xclip", "-selection", "clipboard", "-out", "-target"]
            image = _from_tool([*xclip, "TARGETS"], xclip)
    return image if 0 < len(image) <= _LARGEST else None


def _from_tool(list_kinds: list[str], fetch: list[str]) -> bytes:
    offered = _output_of(list_kinds).decode(errors="replace").split()
    return next((_output_of([*fetch, kind]) for kind in _KINDS if kind in offered), b"")


def _from_macos() -> bytes:
    printed = _output_of(["osascript", "-e", "the clipboard as «class PNGf»"]).decode(errors="replace")
    with suppress(ValueError):
        return bytes.fromhex(printed.strip().removeprefix("«data PNGf").removesuffix("»"))
    return b""


def _output_of(command: list[str]) -> bytes:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=True
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return b""
