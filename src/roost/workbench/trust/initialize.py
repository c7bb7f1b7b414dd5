"""Writing a first `roost.toml`, or a private file, from what a project's own files suggest."""

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roost.git import committed
from roost.model.drafting import Draft, draft_for
from roost.model.drafting.folder import Folder
from roost.model.drafting.writing import written
from roost.model.errors import Refusal, refusal_for
from roost.model.project_file import FILE_NAME
from roost.model.records import Project, User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.trust.files import private_path
from roost.workbench.trust.source import InFolder, OnBranch, Source

_LARGEST_MANIFEST = 1 << 20  # bytes
_SETTINGS_FILE = re.compile(r"([\w.-]+/){0,2}\.env(\.(local|dev|development|test)(\.local)?)?")


@dataclass(frozen=True)
class Initialized:
    path: str
    text: str
    checks: list[str]  # the names of those that it switches on


async def initialize(
    bench: Workbench, actor: User, project: Project, source: Source, *, private: bool
) -> Initialized:
    authorize(actor, "manage", project)
    if not private and isinstance(source, OnBranch):
        raise Refusal(
            f"{project.name} has no checkout of yours to put {FILE_NAME} in.",
            hint="Run `roost init` in a clone of it, or `roost init --private`.",
        )
    path = private_path(bench, project) if private else source.name
    has_git = bool(bench.read.repositories.of(project.id))
    draft = await asyncio.to_thread(_draft, source, has_git=has_git)
    # A guess must not take the place of what the user has approved.
    as_comments = private and bool(bench.read.trusted_copies.find(project_id=project.id))
    text = written(draft, private=private, as_comments=as_comments)
    await asyncio.to_thread(_create, path, text, private=private)
    return Initialized(path, text, [] if as_comments else [check.name for check in draft.checks])


def _draft(source: Source, *, has_git: bool) -> Draft:
    if isinstance(source, InFolder):
        return _draft_in(source.top, has_git=has_git)
    if not (ref := source.ref()):
        return Draft()
    paths = frozenset(committed.paths_at(source.git_dir, ref))
    return draft_for(Folder(paths, lambda path: committed.content_at(source.git_dir, ref, path) or b""), [])


def _draft_in(top: str, *, has_git: bool) -> Draft:
    def read(path: str) -> bytes:
        with suppress(OSError):
            if (file := Path(top, path)).is_file() and file.stat().st_size <= _LARGEST_MANIFEST:
                return file.read_bytes()
        return b""

    if not has_git:
        found = (path for pattern in ("*", "*/*") for path in Path(top).glob(pattern))
        return draft_for(Folder(frozenset(str(path.relative_to(top)) for path in found), read), [])
    to_copy = list(filter(_SETTINGS_FILE.fullmatch, committed.ignored_in(top)))
    return draft_for(Folder(frozenset(committed.paths_in(top)), read), to_copy)


def _create(path: str, text: str, *, private: bool) -> None:
    try:
        if private:
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path, "x", encoding="utf-8") as file:
            try:
                file.write(text)
                file.flush()
            except OSError:
                os.unlink(path)  # or half a draft would be in the way of the next
                raise
    except FileExistsError:
        then = "" if private else ", then run `roost trust`"
        raise Refusal(
            f"{path} exists already.", hint=f"Edit it{then}. For a new draft, move it away."
        ) from None
    except OSError as error:
        raise refusal_for(error, path) from None
