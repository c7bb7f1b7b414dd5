"""The files that a person uploads for the homes of their workspaces."""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from roost.model.errors import Invalid
from roost.model.text import as_unicode, one_line

MOST_FILES = 500
MOST_BYTES = 4 << 20

_LONGEST_PATH = 200  # bytes
# Git authentication never enters a workspace, and a copy of a rotating login would sign the original out.
_HOLD_LOGINS = (
    *(".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/git/credentials"),
    *(".config/gh/hosts.yml", ".config/glab-cli", ".config/tea", ".config/roost", ".local/share/roost"),
    *(".claude/.credentials.json", ".codex/auth.json", ".pi/agent/auth.json", ".local/share/opencode"),
)


@dataclass(frozen=True)
class Dotfile:
    owner_id: str
    path: str  # below the home
    content: bytes = field(repr=False)
    executable: bool = False


def below_home(path: str) -> str:
    name = posixpath.normpath(path.removeprefix("~/") or ".")
    is_plain = one_line(name) == name == as_unicode(name) and len(name.encode()) <= _LONGEST_PATH
    if not is_plain or name.partition("/")[0] in ("", ".", "..", "~"):
        raise Invalid(
            f"{as_unicode(one_line(path))[:_LONGEST_PATH]!r} is no plain path below your home.",
            hint="Name a file or folder there, such as .zshrc or .config/nvim.",
        )
    return name


def stays_at_home(path: str) -> bool:
    return ".git" in path.split("/") or is_among(path, _HOLD_LOGINS)


def is_among(path: str, names: Collection[str]) -> bool:
    """Whether it is one of them, or inside one."""
    return any(map(PurePosixPath(path).is_relative_to, names))


def require_room(files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_BYTES:
        raise Invalid(
            f"Your dotfiles would be over {MOST_FILES} files or {MOST_BYTES >> 20} MB.",
            hint="Name only the parts that you need.",
        )
