"""A user's approval of a project's `roost.toml`."""

import hashlib
from dataclasses import dataclass
from typing import Literal, TypeAlias

State: TypeAlias = Literal["missing", "faulty", "untrusted", "changed", "trusted"]  # of the file


@dataclass(frozen=True)
class TrustedCopy:
    project_id: str
    owner_id: str  # who approved it
    text: str
    source: str  # for people: a path, or a branch and the file's name
    trusted_at: float


@dataclass(frozen=True)
class Sighting:
    """The file as roost last saw it, so that the inbox has nothing to read."""

    project_id: str
    digest: str
    question: str | None  # what the inbox asks; None when the user has had their say on this version
    seen_at: float


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
