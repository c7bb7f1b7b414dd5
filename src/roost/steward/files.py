"""Reading a small file for the server."""

import os

_MOST_BYTES = 64 << 20


def read(path: str) -> str | None:
    """None if there is nothing to read. That goes for a pipe or a device too, which might never end."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return None
        with open(path, "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return None
