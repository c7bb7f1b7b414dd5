"""Vaults: named folders of reference material, outside any repository that agents work on."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, TypeAlias

from roost.model.errors import Invalid, Refusal
from roost.model.names import slug
from roost.model.scope import Grant
from roost.model.text import one_line

VaultKind: TypeAlias = Literal["folder", "obsidian", "git", "roost"]

OBSIDIAN_FOLDER = ".obsidian"

_LONGEST_NAME = 60
_LONGEST_DESCRIPTION = 300
_WIKILINKS = (
    "It is an Obsidian vault: [[Name]] links to the note Name.md, in whichever of its folders, "
    f"and [[Name#Heading]] to a part of that. {OBSIDIAN_FOLDER}/ holds only the app's settings."
)


@dataclass(frozen=True)
class Vault:
    id: str
    owner_id: str
    name: str
    path: str
    description: str = ""
    url: str | None = None  # without credentials; with one, `path` is roost's clone of it
    ssh_key: str | None = None
    refreshed_at: float | None = None
    tried_at: float | None = None  # the last refresh, whether or not it worked
    refresh_failure: str | None = None
    shared_with: str | None = None  # the id of an organization, whose people may read it

    @property
    def is_own(self) -> bool:
        """roost's own are not stored, and have their names for ids."""
        return self.id == self.name

    def is_stale(self, now: float, minutes: float) -> bool:
        return bool(self.url) and not 0 <= now - (self.tried_at or 0) < minutes * 60


@dataclass(frozen=True)
class Sighted:
    """A vault, and what a look at its folder showed."""

    vault: Vault
    is_obsidian: bool = False
    problem: Refusal | None = None

    @property
    def kind(self) -> VaultKind:
        if self.vault.is_own:
            return "roost"
        return "git" if self.vault.url else "obsidian" if self.is_obsidian else "folder"

    def grant(self, *, editable: bool) -> Grant:
        about = self.vault.description
        if self.is_obsidian:
            about = f"{about.rstrip('.')}. {_WIKILINKS}" if about else _WIKILINKS
        return Grant("vault", self.vault.name, self.vault.path, editable, about)


def vault_name(chosen: str | None, suggestion: str) -> str:
    if chosen is None:
        return slug(suggestion.lstrip("."))[:_LONGEST_NAME].rstrip("-")
    name = slug(chosen)
    if name != "-".join(chosen.lower().split()) or len(name) > _LONGEST_NAME:
        raise Invalid(
            f"A vault can't be named {one_line(chosen)[:_LONGEST_NAME]!r}.",
            hint=f"Use 1 to {_LONGEST_NAME} letters, digits and hyphens.",
        )
    return name


def vault_description(text: str) -> str:
    if len(text := " ".join(one_line(text).split())) > _LONGEST_DESCRIPTION:
        raise Invalid(
            f"A vault's description has at most {_LONGEST_DESCRIPTION} characters.",
            hint="Say in a sentence what it holds.",
        )
    return text


def overlap(path: str, other: str) -> Literal["is", "is inside", "holds"] | None:
    if path == other:
        return "is"
    if PurePath(path).is_relative_to(other):
        return "is inside"
    return "holds" if PurePath(other).is_relative_to(path) else None


def require_apart(path: str, others: Mapping[str, str], hint: str) -> None:
    """`others` has what each folder is, by its path."""
    for other, what in others.items():
        if how := overlap(path, other):
            raise Invalid(f"{path} {how} {what}" + f", {other}" * (how != "is") + ".", hint)
