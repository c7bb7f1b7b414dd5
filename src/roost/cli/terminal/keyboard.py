"""Picking roost's own keys, and the terminal's replies to roost, out of what the user types."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from roost.model.keys import Key

Typed: TypeAlias = tuple[Literal["keys", "detach", "paste_key", "color"], bytes]

# The last is answered by every terminal, so its reply says that no other is still to come.
COLOR_QUERIES = b"\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[c"

_PASTE_KEY = Key("v")
_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_SHIFT, _CTRL, _LOCKS = 1, 4, 64 | 128
_RELEASE = b"3"

_TOKEN = re.compile(
    rb"""  \x1b\[(?P<kitty>[0-9]{1,7})(?::[0-9]*(?::(?P<base>[0-9]{1,7}))?)?
               ;(?P<modifiers>[0-9]{1,3})(?::(?P<event>[0-9]))?(?:;[0-9:]*)?u
         | \x1b\[27;(?P<xterm_modifiers>[0-9]{1,3});(?P<xterm>[0-9]{1,7})~
         | (?P<color>\x1b\]1[01];[^\x07\x1b]*(?:\x07|\x1b\\))
         | (?P<attributes>\x1b\[\?[0-9;]*c)
         | \x1b\[20[01]~
         | [^\x00-\x1f]+
         | .""",
    re.VERBOSE | re.DOTALL,
)
# Not a lone ESC: that is a key.
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-9;:?]{1,32}|\]1[01]?(?:;[^\x07\x1b]{0,64}\x1b?)?)\Z")


class Keyboard:
    def __init__(self, detach_key: Key, *, awaits_replies: bool) -> None:
        self._detach_key = detach_key
        self.awaits_replies = awaits_replies
        self.speaks_kitty_for_terminal = False
        self._in_paste = False
        self._held = b""

    def read(self, chunk: bytes) -> list[Typed]:
        if not self._held and min(chunk, default=0) >= 0x20:
            return [("keys", chunk)]
        chunk = self._held + chunk
        cut = (
            unfinished.start() if (unfinished := _UNFINISHED.search(chunk, max(0, len(chunk) - 80))) else None
        )
        self._held = chunk[cut:] if cut is not None else b""
        found: list[Typed] = []
        keys = bytearray()
        for what, data in self._classify(chunk[:cut]):
            if what == "keys":
                keys += data
            else:
                found += [("keys", bytes(keys)), (what, data)] if keys else [(what, data)]
                keys.clear()
        return [*found, ("keys", bytes(keys))] if keys else found

    def _classify(self, chunk: bytes) -> Iterator[Typed]:
        for token in _TOKEN.finditer(chunk):
            data = token[0]
            if self._in_paste or data == _PASTE_START:
                self._in_paste = data != _PASTE_END
                yield "keys", data
            elif self.awaits_replies and token["color"]:
                yield "color", data
            elif self.awaits_replies and token["attributes"]:
                self.awaits_replies = False
            elif _is(self._detach_key, token):
                yield "detach", data
            else:
                if token["xterm"] and self.speaks_kitty_for_terminal:
                    data = b"\x1b[%s;%su" % (token["xterm"], token["xterm_modifiers"])
                yield "paste_key" if _is(_PASTE_KEY, token) else "keys", data


def _is(key: Key, token: re.Match[bytes]) -> bool:
    if not (code := token["kitty"] or token["xterm"]):
        return token[0] == bytes([key.byte])
    modifiers = (int(token["modifiers"] or token["xterm_modifiers"]) - 1) & ~_LOCKS
    if modifiers & ~_SHIFT != _CTRL or token["event"] == _RELEASE:
        return False
    # On a layout that isn't Latin, a key goes by what it would be on an American one.
    codepoint = int(token["base"]) if token["base"] and int(code) > 0x7F else int(code)
    return key.is_reported_as(codepoint, shift=bool(modifiers & _SHIFT))
