"""Typing a message into an agent's message box, which the user types in too."""

import re

from roost.holder.protocol import A_BURST_OF_TYPING

_CANNOT_BE_PASTED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")  # an escape could end the paste


def paste(text: str) -> str:
    return f"\x1b[200~{_CANNOT_BE_PASTED.sub('', text)}\x1b[201~"


def submission(text: str) -> str:
    """The keys that submit it as text."""
    # The first space keeps a leading / or ! from being a command, but only as a paste of its own.
    # The last keeps a trailing @ or $ from opening a picker.
    return f"{paste(' ')}{paste(text)}{paste(' ')}\r"


class MessageBox:
    """Tells the user's draft from the harness's own hints, which differ only in colour."""

    def __init__(self) -> None:
        self._line: str | None = None
        self._is_empty = False
        self._touched_at: float | None = None

    @property
    def free_line(self) -> str | None:
        """Its line on the screen, if it is shown and holds no draft."""
        return self._line if self._is_empty or self._touched_at is None else None

    @property
    def holds_a_draft(self) -> bool:
        return self._line is not None and self.free_line is None

    def touched(self, at: float) -> None:
        """Text may have got into it."""
        self._touched_at = at

    def saw(self, line: str | None, at: float, *, is_empty: bool) -> None:
        self._line, self._is_empty = line, is_empty
        if is_empty and self._touched_at is not None and at - self._touched_at > A_BURST_OF_TYPING:
            self._touched_at = None
