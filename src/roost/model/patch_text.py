"""What a patch of git's does to each file, for rules that look at lines."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass

_NAME = re.compile(r'^(?:--- |\+\+\+ )("?)[ab]/(.*?)\1\t?$', re.MULTILINE)
_ADDED = re.compile(r"\n\+([^\r\n]*)")
_REMOVED = re.compile(r"\n-([^\r\n]*)")


@dataclass(frozen=True)
class Edit:
    hunks: str  # from the line break before the first

    @property
    def added(self) -> str:
        return "\n".join(_ADDED.findall(self.hunks))

    @property
    def removed(self) -> str:
        return "\n".join(_REMOVED.findall(self.hunks))


def edits_in(patch: str, is_wanted: Callable[[str], bool]) -> dict[str, Edit]:
    """By the new path, or a deleted file's old one. A file with no changed lines has none."""
    edits = {}
    for section in patch.split("\ndiff --git "):
        start = section.find("\n@@ ")
        if start >= 0 and (names := _NAME.findall(section, 0, start)):
            quoted, name = names[-1]
            path = _unquoted(name) if quoted else name
            if is_wanted(path):
                edits[path] = Edit(section[start:])
    return edits


def _unquoted(name: str) -> str:
    spelled_out = codecs.decode(name.encode(errors="replace"), "unicode_escape")
    return spelled_out.encode("latin-1", errors="replace").decode(errors="backslashreplace")
