"""Listing, refreshing and removing vaults."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.access import may, steers
from roost.model.errors import Invalid, Refusal
from roost.model.records import User
from roost.model.settings import CLONE_TIMEOUT, REFRESH_TIMEOUT, VAULT_MINUTES
from roost.model.vaults import Sighted, Vault
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_of
from roost.workbench.vaults.clones import discard_clone, refresh_clone
from roost.workbench.vaults.find import require_theirs, sight, vault_named, vaults_of
from roost.workbench.vaults.own import lay_out


@dataclass(frozen=True)
class Removal:
    vault: Vault
    is_folder_kept: bool


async def list_vaults(bench: Workbench, actor: User) -> list[Sighted]:
    return list(await asyncio.gather(*(_shown(bench, vault) for vault in vaults_of(bench, actor))))


async def show_vault(bench: Workbench, actor: User, name: str) -> Sighted:
    return await _shown(bench, vault_named(bench, actor, name))


async def refresh_vault(bench: Workbench, actor: User, name: str, given: Mapping[str, str] | None) -> Sighted:
    """A folder of the user's is only looked at again."""
    authorize(actor, "change", None)
    if (vault := vault_named(bench, actor, name)).url:
        async with bench.lock(vault.id):
            timeout = bench.settings.usable()[CLONE_TIMEOUT]
            environment = await _its_owners(bench, actor, vault, given)
            await refresh_clone(bench, vault_named(bench, actor, name), environment, timeout)
    if (sighted := await show_vault(bench, actor, name)).problem:
        raise sighted.problem
    return sighted


async def refresh_if_stale(bench: Workbench, actor: User, name: str, given: Mapping[str, str] | None) -> None:
    """Before a launch."""
    vault, settings = vault_named(bench, actor, name), bench.settings.usable()
    if vault.is_own:
        await lay_out(bench, vault)
    elif vault.is_stale(bench.now(), settings[VAULT_MINUTES]):
        try:
            async with asyncio.timeout(settings[REFRESH_TIMEOUT]):
                await (lock := bench.lock(vault.id)).acquire()
        except TimeoutError:
            raise Refusal("Another refresh is still under way.", hint="Wait for it.") from None
        try:
            if (vault := vault_named(bench, actor, name)).is_stale(bench.now(), settings[VAULT_MINUTES]):
                environment = await _its_owners(bench, actor, vault, given)
                await refresh_clone(bench, vault, environment, settings[REFRESH_TIMEOUT])
        finally:
            lock.release()


async def remove_vault(bench: Workbench, actor: User, name: str) -> Removal:
    authorize(actor, "change", None)
    if (vault := vault_named(bench, actor, name)).is_own:
        raise Invalid(f"The vault {vault.name} is roost's own.", hint="Only sessions that ask for it get it.")
    require_theirs(bench, actor, vault)
    async with bench.lock(vault.id):
        async with bench.store.write() as db:
            for watch in db.watches.all(path=vault.path) if vault.url else ():
                if (session := db.sessions.get(id=watch.session_id)).live and not steers(actor, session):
                    raise Refusal(
                        f"A colleague's session is live, and has the vault {vault.name}.",
                        hint=f"Run `roost vault share {vault.name} --off`, and try again when it ends.",
                    )
                if session.live:
                    raise Refusal(
                        f"The session {session.id} is live, and has the vault {vault.name}.",
                        hint=f"Run `roost stop {session.id}` first.",
                    )
            db.vaults.remove(vault)
        return Removal(vault, is_folder_kept=not (vault.url and await discard_clone(vault)))


async def share_vault(bench: Workbench, actor: User, name: str, *, shared: bool) -> Sighted:
    """With its owner's organization, to be read. An owner of that may end the sharing too."""
    authorize(actor, "change", None)
    if (vault := vault_named(bench, actor, name)).is_own:
        raise Invalid(f"The vault {vault.name} is roost's own.", hint="Share one that you have added.")
    if shared or not may(actor, "manage", None):
        require_theirs(bench, actor, vault)
    async with bench.store.write() as db:
        namesake = db.vaults.find(shared_with=actor.organization_id, name=vault.name)
        if shared and namesake and namesake.id != vault.id:
            raise Refusal(
                f"Your organization has another vault named {vault.name}.",
                hint="Remove yours, and add it again under another name.",
            )
        vault = db.vaults.change(vault, shared_with=actor.organization_id if shared else None)
        action, told = ("vault.shared", "Shared") if shared else ("vault.unshared", "Stopped sharing")
        audit(db, bench.now(), actor, action, actor, f"{told} the vault {vault.name}")
    return await sight(bench.home, vault)


async def _its_owners(
    bench: Workbench, actor: User, vault: Vault, given: Mapping[str, str] | None
) -> Mapping[str, str]:
    """A shared one is fetched as its owner, whoever asks."""
    return await environment_of(bench, vault.owner_id, given if actor.id == vault.owner_id else None)


async def _shown(bench: Workbench, vault: Vault) -> Sighted:
    try:
        if vault.is_own:
            await lay_out(bench, vault)
    except Refusal as refusal:
        return Sighted(vault, problem=refusal)
    return await sight(bench.home, vault)
