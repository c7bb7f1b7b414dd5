"""Key combinations, as settings name them and as terminals report them."""

from dataclasses import dataclass
from string import ascii_lowercase

from roost.model.errors import Invalid

# Terminals send the same byte for these as for another key, which an agent needs.
_TAKEN = {"h": "Backspace", "i": "Tab", "j": "a new line", "m": "Enter", "[": "Escape"}
# Typed with Shift, so a terminal may report the key that is under them.
_SHIFTED = {"^": "6", "_": "-", "@": "2"}


@dataclass(frozen=True)
class Key:
    """Ctrl and one character."""

    character: str

    @property
    def label(self) -> str:
        return f"Ctrl+{'Space' if self.character == ' ' else self.character.upper()}"

    @property
    def byte(self) -> int:
        """What a terminal sends when no keyboard protocol is on."""
        return ord(self.character) & 0x1F

    def is_reported_as(self, codepoint: int, *, shift: bool) -> bool:
        """Whether it is the key that a keyboard protocol reports with Ctrl held."""
        if self.character in _SHIFTED:
            return codepoint in (ord(self.character), ord(_SHIFTED[self.character]))
        return not shift and codepoint in (ord(self.character), ord(self.character.upper()))


def parse_key(name: str) -> Key:
    """Reads `ctrl-]`, `Ctrl+A`, `ctrl-space` and the like."""
    hint = "Use ctrl- and a letter, `space` or one of ] \\ ^ _ @, for example ctrl-]."
    spelled = name.strip().lower()
    prefix, character = spelled[:5], spelled[5:]
    if character == "space":
        character = " "
    if prefix not in ("ctrl-", "ctrl+") or character not in {*ascii_lowercase, *"[]\\ ", *_SHIFTED}:
        raise Invalid(f"{name!r} is not a key that roost can listen for.", hint)
    if character in _TAKEN:
        raise Invalid(f"Terminals send the same for {name!r} as for {_TAKEN[character]}.", hint)
    return Key(character)
