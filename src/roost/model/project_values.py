"""Reading one value of a `roost.toml`. A refusal's message lacks its subject, which the caller knows."""

import posixpath
import re
from urllib.parse import quote

from roost.model.errors import Invalid
from roost.model.remotes import is_url

_LONGEST = 86_400  # seconds
# Whoever approves a command must be able to see all of it.
UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d{1,2})?) ?(?:(s|sec|second|m|min|minute|h|hr|hour)s?)?(?<!ms)")


def as_text(value: object, example: str) -> str:
    if not isinstance(value, str):
        raise Invalid("must be text", hint=f"Write it like {example}.")
    if unseen := UNSEEN.search(value):
        raise Invalid(
            f"has an invisible character, U+{ord(unseen[0]):04X}",
            hint="Remove it. If you typed a backslash, put the text in single quotes.",
        )
    return value.strip()


def as_command(value: object) -> str:
    command = as_text(value, '"make build && make test"')
    if command and all(line.lstrip()[:1] in ("", "#") for line in command.split("\n")):
        raise Invalid("is only a comment, which would always pass", hint="Give it a command.")
    return command


def as_seconds(value: object) -> float:
    if isinstance(value, str) and (length := _LENGTH.fullmatch(value.strip().lower())):
        value = float(length[1]) * {"s": 1, "m": 60, "h": 3600}[(length[2] or "s")[0]]
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= _LONGEST:
        raise Invalid("must be a time above 0, up to a day", hint='Write seconds, like 600, or "10m".')
    return float(value)


def as_switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise Invalid("must be true or false", hint="Write it without quotes.")
    return value


def _inside(path: str) -> str:
    if re.search(r"[\\\t\n]", path):
        raise Invalid("has a backslash, a tab or a line break", hint="Put / between folders.")
    parts = path.split("/")
    if re.match(r"[/~$]|[A-Za-z]:/", path) or ".." in parts:
        raise Invalid(f"leaves the checkout: {path}", hint="Give a path from its top, without `..`.")
    if ".git" in map(str.lower, parts):
        raise Invalid(f"is in git's own folder: {path}", hint="Name something among the project's files.")
    return path


def as_folder(value: object) -> str:
    path = posixpath.normpath(_inside(as_text(value, '"api"')))
    return "" if path == "." else path


def child_folder(value: object) -> str:
    if not (path := as_folder(value)):
        raise Invalid("names the parent itself", hint="Name a folder inside it.")
    if any(len(part.encode(errors="replace")) > 255 for part in path.split("/")) or len(path) > 1000:
        raise Invalid("is too long", hint="Name a shorter one.")
    return path


def child_url(value: object) -> str | None:
    url = as_text(value, '"https://github.com/acme/api.git"')
    if url.startswith("/"):
        return f"file://{quote(url)}"
    if url and (not is_url(url) or "::" in url.partition("/")[0] or "\n" in url):
        raise Invalid("is no git URL", hint="Give the whole address, as for `git clone`.")
    return url or None


def _several(value: object, example: str) -> list[str]:
    entries = [as_text(each, example) for each in (value if isinstance(value, list) else [value])]
    for entry in entries:
        if not entry.lstrip("!"):
            raise Invalid("has an empty entry", hint="Remove it.")
        if re.search(r"[,;]|\s.*\*", re.sub(r"\{[^{}]*\}", "", entry)) and not isinstance(value, list):
            raise Invalid("has several entries in one text", hint=f"Write a list, like {example}.")
        if re.search(r"[,;] |\*[,;]|\* ", re.sub(r"\{[^{}]*\}", "", entry)):
            raise Invalid("has several entries in one text", hint=f"Quote each one, like {example}.")
    return entries


def as_files(value: object) -> tuple[str, ...]:
    files = tuple(posixpath.normpath(_inside(each)) for each in _several(value, '[".env", "certs"]'))
    if "." in files:
        raise Invalid("names the whole checkout", hint="Name the ignored files that a worktree needs.")
    return files


def as_globs(value: object) -> tuple[str, ...]:
    globs = _several(value, '["api/**", "*.proto"]')
    if not globs:
        raise Invalid("is empty", hint="Leave it out to run the check always, or write enabled = false.")
    for glob in globs:
        _inside(glob.removeprefix("!").lstrip("/"))
    return tuple(globs)
