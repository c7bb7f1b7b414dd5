"""roost's part of a pull request's body. The rest belongs to people."""

import re

from roost.model.text import as_unicode, shortened

BEGIN, END = "<!-- roost:begin -->", "<!-- roost:end -->"

_BLOCK = re.compile(rf"^{BEGIN}(?:(?!^{BEGIN}).)*?^{END}", re.DOTALL | re.MULTILINE)
_LONGEST = 50_000  # characters; GitHub takes 65,536 for the whole body
_UNSEEN = "\N{ZERO WIDTH SPACE}"


def with_block(body: str, text: str) -> str:
    """`body` with `text` as its block. If a marker was deleted, what is left stays as people's own."""
    block = f"{BEGIN}\n{_harmless(text)}\n\n{END}"
    if not (found := _BLOCK.search(body)):
        return f"{body}\n\n{block}" if body.strip() else block
    is_same = found[0].replace("\r", "") == block  # a browser saves lines with CR LF
    return body if is_same else body[: found.start()] + block + body[found.end() :]


def _harmless(text: str) -> str:
    """A comment could pass for a marker, and GitLab runs a line such as `/merge` as the user."""
    lines = shortened("\n".join(as_unicode(text).replace("\0", "").splitlines()), _LONGEST).strip()
    return re.sub(r"(?m)^([^\S\n]*+)/", rf"\1{_UNSEEN}/", lines.replace("<!--", f"<{_UNSEEN}!--"))
