"""Making a folder or a git URL a vault."""

import asyncio
import os
from collections.abc import Mapping
from dataclasses import dataclass

from roost.git.copies import Source
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.records import User, new_id
from roost.model.remotes import is_url, name_from, remote_key, without_credentials
from roost.model.text import one_line
from roost.model.vaults import Sighted, Vault, require_apart, vault_description, vault_name
from roost.workbench.access import authorize, visible_projects
from roost.workbench.accounts.git_access import require_within_reach
from roost.workbench.bench import Workbench
from roost.workbench.kept_clones import make_clone
from roost.workbench.projects.adopt import key_file
from roost.workbench.vaults.clones import discard_clone
from roost.workbench.vaults.find import require_modest, sight, vaults_of

_LONGEST_SOURCE = 4096


@dataclass(frozen=True)
class NewVault:
    source: str  # a folder, or a git URL
    name: str | None = None
    description: str = ""
    ssh_key: str | None = None


async def add_vault(bench: Workbench, actor: User, new: NewVault, environment: Mapping[str, str]) -> Sighted:
    authorize(actor, "change", None)
    if not new.source or len(new.source) > _LONGEST_SOURCE or one_line(new.source) != new.source.strip():
        raise Invalid(
            f"{without_credentials(new.source)[:200]!r} is no path or URL that an agent can be told.",
            hint="Give one in UTF-8, with no control characters.",
        )
    require_within_reach(actor, new.source, new.ssh_key)
    if is_url(new.source):
        vault = await _cloned(bench, actor, new, environment)
    else:
        vault = await _in_place(bench, actor, new)
    try:
        async with bench.store.write() as db:
            _require_new(bench, actor, vault)
            db.vaults.add(vault)
    except Refusal:
        if vault.url:
            await discard_clone(vault)
        raise
    return await sight(bench.home, vault)


async def _in_place(bench: Workbench, actor: User, new: NewVault) -> Vault:
    if new.ssh_key:
        raise Invalid("A folder needs no SSH key.", hint="Leave it out, or give a git URL.")
    path = await asyncio.to_thread(_folder, new.source)
    await asyncio.to_thread(require_modest, bench.home, path)
    for project in visible_projects(bench, actor).values():
        for repository in bench.read.repositories.of(project.id):
            places = dict.fromkeys(
                filter(None, (repository.user_checkout, repository.git_dir)),
                f"the repository of the project {project.name}",
            )
            hint = "Choose a folder apart from it, or give sessions the project as context (--context)."
            require_apart(path, places, hint)
    name = vault_name(new.name, os.path.basename(path))
    return Vault(new_id(), actor.id, name, path, vault_description(new.description))


async def _cloned(bench: Workbench, actor: User, new: NewVault, environment: Mapping[str, str]) -> Vault:
    key, name = new_id(), vault_name(new.name, name_from(new.source))
    vault = Vault(
        id=key,
        owner_id=actor.id,
        name=name,
        path=bench.home.path("vaults", key, name),
        description=vault_description(new.description),
        url=without_credentials(new.source),
        ssh_key=key_file(new.ssh_key, environment) if new.ssh_key else None,
        refreshed_at=bench.now(),
        tried_at=bench.now(),
    )
    _require_new(bench, actor, vault)  # before a long clone
    await make_clone(bench, vault.path, Source(new.source, vault.ssh_key, environment))
    return vault


def _folder(given: str) -> str:
    if not os.path.isabs(path := os.path.expanduser(given)):
        raise Invalid(f"{given} is not an absolute path.", hint="Give the whole path, or a git URL.")
    if os.path.isfile(path):
        raise Invalid(f"{path} is a file, and a vault is a folder.", hint="Give the folder that holds it.")
    if not os.path.isdir(path):
        raise NotFound(f"There is no folder {path}.", hint="Check the path, or give a git URL.")
    if not os.access(path, os.R_OK | os.X_OK):
        raise Refusal(f"The folder {path} can't be read.", hint="Let your user read it.")
    return os.path.realpath(path)


def _require_new(bench: Workbench, actor: User, vault: Vault) -> None:
    others = vaults_of(bench, actor)
    # One inside another could be read-only and editable at once.
    folders = {other.path: f"the vault {other.name}" for other in others}
    require_apart(vault.path, folders, hint="Use that one, or remove it first.")
    for other in others:
        if vault.url and other.url and remote_key(vault.url) == remote_key(other.url):
            raise Invalid(f"{vault.url} is the vault {other.name}.", hint="Use that one, or remove it first.")
    if any(other.name == vault.name for other in others):
        raise Refusal(f"There is already a vault named {vault.name}.", hint="Choose another name (--name).")
