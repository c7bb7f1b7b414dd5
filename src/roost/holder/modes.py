"""What a program has changed about its terminal, apart from the cells.

The holder repeats it to a client that attaches later, and the client takes it back when it leaves.
"""

import re

SETTING = re.compile(
    rb"""\x1b(?:
        \[ (?: \?(?P<private>[0-9;]{1,64})[hl]
             | (?P<kitty>[<=>][0-9;]{0,16})u
             | >4(?P<other_keys>(?:;[0-9]?)?[mn])
             | (?P<title_stack>2[23])(?:;[0-9]+)*t
             | (?P<cursor_shape>[0-9]?)\ q
             | (?P<margins>[0-9;]*)r
             | (?P<insert>4)[hl]
             | (?P<soft_reset>!p)
           )
      | \] (?: [02];(?P<title>[^\x07\x1b]*)
             | (?P<color>1[012]|4;[0-9]{1,3});[^\x07\x1b?]{1,200}
             | 1(?P<color_reset>1[012]|04)
             | 9;4;(?P<progress>[0-9])[0-9;]*
           ) (?:\x07|\x1b\\)
      | (?P<keypad>[=>])
      | (?P<reset>c)
    )""",
    re.VERBOSE,
)

_ALTERNATE_SCREEN = {47, 1047, 1049}
_ON_BY_DEFAULT = {7, 25}  # wrapping, the cursor
_OFF_BY_DEFAULT = {
    *(1, 5, 6, 12, 45, 66, 67, 69),  # cursor keys, reverse video, origin, blinking, keypad, margins
    *(9, 1000, 1002, 1003, 1005, 1006, 1007, 1015, 1016),  # the mouse
    *(1004, 2004, 2026, 2027, 2031, 2048),  # focus, paste, frames, graphemes, colour scheme, size
}
# Origin and margins go with the cursor, a frame would freeze the screen, and the holder reports sizes.
_NOT_REPEATED = {b"?6", b"margins", b"?2026", b"?2048"}
_SOFT_RESET = (b"?1", b"?6", b"?25", b"?66", b"keypad", b"insert", b"margins")
_DEEPEST_STACK = 8
_LONGEST_TITLE = 1024


class Modes:
    def __init__(self) -> None:
        self.title: bytes | None = None
        self._titles: list[bytes | None] = []
        self._reset()

    def _reset(self) -> None:
        self.on_alternate_screen = False
        self.modify_other_keys = 0
        self._kitty_stacks = ([0], [0])  # each screen has its own
        # What is off its default: the sequence that did it, and the one that takes it back. In order,
        # because of the mouse modes the last one wins.
        self._changes: dict[bytes, tuple[bytes, bytes]] = {}

    @property
    def kitty_flags(self) -> int:
        return self._kitty_stacks[self.on_alternate_screen][-1]

    @property
    def has_margins(self) -> bool:
        return b"margins" in self._changes

    def is_changed(self, private_mode: int) -> bool:
        return b"?%d" % private_mode in self._changes

    def feed(self, output: bytes) -> None:
        """`output` holds whole sequences."""
        for setting in SETTING.finditer(output):
            self.apply(setting)

    def apply(self, setting: re.Match[bytes]) -> None:
        name, sequence = setting.lastgroup or "", setting[0]
        value = setting[name]
        match name:
            case "private":
                for number in filter(None, value.split(b";")):
                    self._set_private(int(number), on=sequence.endswith(b"h"))
            case "kitty":
                self._set_kitty(value[:1], [int(number or 0) for number in value[1:].split(b";")])
            case "other_keys":
                self.modify_other_keys = int(value[1:-1] or 0) if value.endswith(b"m") else 0
            case "title":
                self.title = value[:_LONGEST_TITLE]
            case "title_stack" if value == b"22":
                self._titles = [*self._titles, self.title][-_DEEPEST_STACK:]
            case "title_stack" if self._titles:
                self.title = self._titles.pop()
            case "cursor_shape":
                self._note(b"cursor", value not in (b"", b"0"), sequence, b"\x1b[0 q")
            case "margins":
                self._note(b"margins", bool(value.strip(b";")), sequence, b"\x1b7\x1b[r\x1b8")
            case "insert":
                self._note(b"insert", sequence.endswith(b"h"), sequence, b"\x1b[4l")
            case "keypad":
                self._note(b"keypad", value == b"=", sequence, b"\x1b>")
            case "progress":
                self._note(b"progress", value != b"0", sequence, b"\x1b]9;4;0\x07")
            case "color":
                undo = b"\x1b]104\x07" if value.startswith(b"4;") else b"\x1b]1%s\x07" % value
                self._note(b"color" + value, True, sequence, undo)
            case "color_reset":
                undo = b"\x1b]1%s\x07" % value
                self._changes = {slot: pair for slot, pair in self._changes.items() if pair[1] != undo}
            case "soft_reset":
                self._changes = {s: pair for s, pair in self._changes.items() if s not in _SOFT_RESET}
            case "reset":
                self._reset()

    def screen_switch(self) -> bytes:
        """Brings a fresh terminal, with its main screen painted, to the screen that is in use."""
        main, alternate = (
            b"\x1b[=%d;1u" % first * bool(first) + b"".join(b"\x1b[>%du" % flags for flags in pushed)
            for first, *pushed in self._kitty_stacks
        )
        return main + b"\x1b[?1049h" + alternate if self.on_alternate_screen else main

    def repeat(self) -> bytes:
        """All the rest, for after the painting."""
        sequences = [do for slot, (do, _) in self._changes.items() if slot not in _NOT_REPEATED]
        if self.modify_other_keys:
            sequences.append(b"\x1b[>4;%dm" % self.modify_other_keys)
        if self.title is not None:
            sequences.append(b"\x1b]0;%s\x07" % self.title)
        return b"".join(sequences)

    def undo(self) -> bytes:
        """Takes back all but the title, whose earlier text only the terminal knows."""
        main, alternate = (
            b"\x1b[<%du" % len(pushed) * bool(pushed) + b"\x1b[=0;1u" * bool(first)
            for first, *pushed in self._kitty_stacks
        )
        changes = b"".join(dict.fromkeys(undo for _, undo in reversed(self._changes.values())))
        screen = alternate + b"\x1b[?1049l" if self.on_alternate_screen else b""
        return changes + b"\x1b[>4m" * bool(self.modify_other_keys) + screen + main

    def _set_private(self, number: int, *, on: bool) -> None:
        if number in _ALTERNATE_SCREEN:
            self.on_alternate_screen = on
        elif number in _ON_BY_DEFAULT or number in _OFF_BY_DEFAULT:
            enable, disable = b"\x1b[?%dh" % number, b"\x1b[?%dl" % number
            do, undo = (enable, disable) if on else (disable, enable)
            self._note(b"?%d" % number, on != (number in _ON_BY_DEFAULT), do, undo)

    def _set_kitty(self, operation: bytes, numbers: list[int]) -> None:
        stack = self._kitty_stacks[self.on_alternate_screen]
        number, how = (*numbers, 1)[:2]
        if operation == b">":
            stack[:] = [*stack, number][-_DEEPEST_STACK:]
        elif operation == b"<":
            stack[:] = stack[: -max(number, 1)] or [0]
        else:
            stack[-1] = {2: stack[-1] | number, 3: stack[-1] & ~number}.get(how, number)

    def _note(self, slot: bytes, is_changed: bool, do: bytes, undo: bytes) -> None:
        self._changes.pop(slot, None)
        if is_changed:
            self._changes[slot] = (do, undo)
