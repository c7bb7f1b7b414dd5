"""A project's child repositories: which it lists, and where each is to be had."""

import asyncio
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from roost.git import committed
from roost.git.layout import git_dir_of
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.monospecs import MONOSPECS, children_in
from roost.model.project_file import FILE_NAME
from roost.model.project_text import declared_in, text_of
from roost.model.records import Project, User
from roost.model.remotes import without_credentials
from roost.model.repos import Child, chosen_among, combined
from roost.model.scope import Part, Scope
from roost.workbench.access import authorize, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.projects.adopt import adopt, adopt_folder, look_at
from roost.workbench.projects.find import is_within, project_with_origin
from roost.workbench.repos.audience import mismatch
from roost.workbench.trust.files import private_path, text_at
from roost.workbench.trust.source import InFolder, Source, usual_source
from roost.workbench.worktrees.origin import Origin, find_origin, origin_at

_LISTS_ONE = re.compile(r"^(?:[^\S\n]|[\[\"'])*+repo", re.MULTILINE | re.IGNORECASE)
_LARGEST_LIST = 512 * 1024  # bytes


@dataclass(frozen=True)
class Sighted:
    child: Child
    # `unapproved`: only a file that the user has not trusted says to clone it.
    state: Literal["in_place", "adopted", "to_clone", "unapproved", "missing"]
    folder: str | None = None  # the user's checkout of it
    project: Project | None = None  # that has its URL


@dataclass(frozen=True)
class Joiner:
    """A repository that is to get a checkout in a worktree."""

    child: Child
    origin: Origin
    is_named: bool = True  # the user asked for this very one


@dataclass(frozen=True)
class Children:
    joiners: Sequence[Joiner] = ()
    folders: tuple[str, ...] = ()  # of all that are listed, chosen or not


async def sight_children(bench: Workbench, actor: User, origin: Origin) -> list[Sighted]:
    """It changes nothing."""
    authorize(actor, "see", origin.project)
    project, checkout = origin.project, origin.checkout
    source = InFolder(checkout.top) if checkout and not checkout.is_bare else usual_source(bench, project)
    tops = [source.top] if isinstance(source, InFolder) else []
    tops += [checkout.main_checkout] if checkout and checkout.main_checkout else []
    own_file, trusted = private_path(bench, project), bench.read.trusted_copies.find(project_id=project.id)

    def look() -> tuple[dict[Child, str | None], set[str | None]]:
        private = _listed_in(_readable(lambda: text_at(own_file)), own_file)
        shared = _listed_in(_readable(source.text), source.name)
        approved = (
            *private,
            *_listed_in(trusted.text if trusted else None, f"the trusted copy of {FILE_NAME}"),
        )
        children = combined(_in_monospecs(source), shared, private)
        return {child: _checkout_of(child, tops) for child in children}, {child.url for child in approved}

    folders, approved_urls = await asyncio.to_thread(look)

    def sighted(child: Child, folder: str | None) -> Sighted:
        visible = visible_projects(bench, actor).values()
        alike_first = sorted(visible, key=lambda each: each.shared_with != project.shared_with)
        adopted = project_with_origin(bench, alike_first, child.url) if child.url else None
        if folder or not child.url:
            return Sighted(child, "in_place" if folder else "missing", folder, adopted)
        if adopted:
            return Sighted(child, "adopted", project=adopted)
        return Sighted(child, "to_clone" if child.url in approved_urls else "unapproved")

    return [sighted(child, folder) for child, folder in folders.items()]


async def parts_of(bench: Workbench, actor: User, origin: Origin, scope: Scope) -> list[Part]:
    """What a launch would check out in a new worktree. It changes nothing."""
    chosen = _to_be_had(await sight_children(bench, actor, origin), origin, scope, [], here=False)
    return [Part(each.child.name, each.child.path) for each in chosen]


async def gather_children(
    bench: Workbench,
    actor: User,
    origin: Origin,
    scope: Scope,
    environment: Mapping[str, str],
    notices: list[str],
    *,
    here: bool,
) -> Children:
    """Adopts those of the scope, and clones what is missing. `here` is for a folder of the user's."""
    try:
        sighted = await sight_children(bench, actor, origin)
    except Refusal as fault:
        if not here or scope.repos:
            raise
        notices.append(f"Its child repositories are left out. {fault}")  # so that an agent can mend the file
        return Children()
    joiners = []
    for each in _to_be_had(sighted, origin, scope, notices, here=here):
        try:
            found = await _origin_of(bench, actor, each, environment, notices)
        except Refusal as refusal:
            message = f"The repository {each.child.name} can't be had. {refusal.message}"
            raise Refusal(message, f"{refusal.hint} Or name only the others (--repo).") from None
        if found.project.id == origin.project.id:
            raise Invalid(f"The repository {each.child.name} is the project itself.", hint="Don't list it.")
        joiners.append(Joiner(each.child, found, is_named=bool(scope.repos)))
    return Children(joiners, tuple(each.child.path for each in sighted))


def _to_be_had(
    sighted: Sequence[Sighted], origin: Origin, scope: Scope, notices: list[str], *, here: bool
) -> list[Sighted]:
    """Naming one approves its URL. One that isn't named and can't be had is left out."""
    chosen = chosen_among([each.child for each in sighted], scope.repos, origin.project.name)
    top = origin.checkout.top if origin.checkout else origin.project.path
    here, found = here or not origin.repository, []
    for each in (each for each in sighted if each.child in chosen):
        name, path, url = each.child.name, each.child.path, without_credentials(each.child.url or "")
        if each.state == "missing" or (here and not (each.folder and is_within(each.folder, top))):
            message = f"The repository {name} is not checked out at {os.path.join(top, path)}."
            hint = "Clone it there" + ("." if here else f", or give it a url in {FILE_NAME}.")
            if scope.repos:
                raise NotFound(message, hint)
            notices.append(f"{message} It is left out.")
        elif refusal := _seen_by_others(each, origin.project):
            if scope.repos:
                raise refusal
            notices.append(f"The repository {name} is left out. {refusal}")
        elif each.state == "unapproved" and not scope.repos:
            notices.append(f"The repository {name} is left out. Name it (--repo) to have {url} cloned.")
        else:
            found.append(each)
    return found


def _seen_by_others(sighted: Sighted, parent: Project) -> Refusal | None:
    """Than its parent is. One that a launch adopts would be private."""
    if sighted.project:
        return mismatch(parent, sighted.project)
    if not parent.shared_with:
        return None
    url = without_credentials(sighted.child.url or sighted.child.path)
    return Refusal(
        f"{parent.name} is shared, and no shared project has {url}.",
        hint="Adopt that with `roost adopt URL`, and share it with `roost share --project NAME`.",
    )


async def _origin_of(
    bench: Workbench, actor: User, sighted: Sighted, environment: Mapping[str, str], notices: list[str]
) -> Origin:
    if sighted.folder:
        folder, location = await look_at(actor, sighted.folder)
        adopted = await adopt_folder(bench, actor, folder, location)
        origin = origin_at(bench, adopted.project, location)
    elif sighted.project:
        return await find_origin(bench, actor, sighted.project.name, None, notices)
    else:
        adopted = await adopt(bench, actor, sighted.child.url or "", environment=environment)
        origin = await find_origin(bench, actor, adopted.project.name, None, notices)
    authorize(actor, "change", adopted.project)
    if adopted.new:
        where = sighted.folder or without_credentials(sighted.child.url or "")
        notices.append(f"Adopted {where} as the project {adopted.project.name}.")
    return origin


def _listed_in(text: str | None, name: str) -> tuple[Child, ...]:
    """A mistake in a file that lists none is no reason to refuse a launch."""
    return declared_in(text, name).children if text and _LISTS_ONE.search(text) else ()


def _readable(read: Callable[[], str | None]) -> str | None:
    """The inbox and the checks tell of a file that is no text."""
    with suppress(Refusal):
        return read()
    return None


def _in_monospecs(source: Source) -> tuple[Child, ...]:
    if isinstance(source, InFolder):
        text = text_at(name := os.path.join(source.top, MONOSPECS), _LARGEST_LIST)
    else:
        name, ref = f"{MONOSPECS} on the default branch", source.ref()
        data = committed.content_at(source.git_dir, ref, MONOSPECS) if ref else None
        text = None if data is None else text_of(data, name, _LARGEST_LIST)
    return () if text is None else children_in(text, name)


def _checkout_of(child: Child, tops: Sequence[str]) -> str | None:
    for top in tops:
        if git_dir_of(folder := os.path.realpath(os.path.join(top, child.path))):
            if folder != os.path.join(top, child.path):
                raise Invalid(
                    f"The path of the repository {child.name} goes through a link, to {folder}.",
                    hint="Check it out in that folder itself, or use `roost repo add`.",
                )
            return folder
    return None
