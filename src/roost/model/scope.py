"""What a session is given beyond its worktree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

# What a harness keeps from changing a read-only grant: nothing, its edit tools, or its shell commands too.
Guard: TypeAlias = Literal["none", "edits", "commands"]


@dataclass(frozen=True)
class Scope:
    """As the user chose it, by names. A session keeps it for life."""

    vaults: tuple[str, ...] = ()  # to read
    editable: tuple[str, ...] = ()  # those of them that it may change too
    projects: tuple[str, ...] = ()  # others, to read
    repos: tuple[str, ...] = ()  # the child repositories to check out; with none named, all


@dataclass(frozen=True)
class Grant:
    """A folder outside the worktree that an agent may use."""

    kind: Literal["vault", "project"]
    name: str
    path: str
    editable: bool = False
    description: str = ""
    copy_of: str | None = None  # the folder on the server, if `path` is a copy in the workspace


@dataclass(frozen=True)
class Granted:
    """What one process gets of its session's scope."""

    grants: tuple[Grant, ...] = ()
    omissions: tuple[str, ...] = ()  # a sentence for each that could no longer be had


@dataclass(frozen=True)
class Part:
    """Another repository's checkout inside a worktree."""

    name: str
    folder: str  # relative to the worktree


def scope_text(grants: Sequence[Grant], parts: Sequence[Part]) -> str:
    """What the agent is told, in Markdown. Empty if there is nothing to tell."""
    sections = {
        "Reference material, which you may read and must not change:": [
            _described(grant) for grant in grants if not grant.editable
        ],
        "Folders that you may read and edit:": [_described(grant) for grant in grants if grant.editable],
        "These folders of the worktree are git repositories of their own:": [
            f"- {part.folder}/ ({part.name})" for part in parts
        ],
    }
    return "\n\n".join("\n".join((heading, *lines)) for heading, lines in sections.items() if lines)


def _described(grant: Grant) -> str:
    return f"- The {grant.kind} {grant.name}, at {grant.path}" + f": {grant.description}" * bool(
        grant.description
    )
