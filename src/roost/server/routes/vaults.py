"""Vaults: named folders of reference material."""

from roost.model.times import moment
from roost.model.vaults import Sighted
from roost.server.context import Actor, Bench
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.wire import vaults as wire
from roost.workbench.processes.environment import environment_of
from roost.workbench.vaults import add, upkeep

router = api_router("vaults", "/vaults")


@router.get("")
async def list_vaults(bench: Bench, actor: Actor) -> list[wire.Vault]:
    """The user's, then their organization's, then roost's own."""
    return [_view(bench, actor, each) for each in await upkeep.list_vaults(bench, actor)]


@router.post("", status_code=201)
async def add_vault(bench: Bench, actor: Actor, body: wire.VaultRequest) -> wire.Vault:
    new = add.NewVault(body["source"], body.get("name"), body.get("description", ""), body.get("ssh_key"))
    environment = await environment_of(bench, actor.id, body.get("environment"))
    return _view(bench, actor, await add.add_vault(bench, actor, new, environment))


@router.get("/{name:path}")
async def get_vault(bench: Bench, actor: Actor, name: str) -> wire.Vault:
    return _view(bench, actor, await upkeep.show_vault(bench, actor, name))


@router.post("/{name:path}/refresh")
async def refresh_vault(bench: Bench, actor: Actor, name: str, body: wire.RefreshVaultRequest) -> wire.Vault:
    return _view(bench, actor, await upkeep.refresh_vault(bench, actor, name, body.get("environment")))


@router.post("/{name:path}/sharing")
async def share_vault(bench: Bench, actor: Actor, name: str, body: wire.ShareVaultRequest) -> wire.Vault:
    return _view(bench, actor, await upkeep.share_vault(bench, actor, name, shared=body["shared"]))


@router.delete("/{name:path}")
async def remove_vault(bench: Bench, actor: Actor, name: str) -> wire.RemovedVault:
    removal = await upkeep.remove_vault(bench, actor, name)
    return {"name": removal.vault.name, "path": removal.vault.path, "kept": removal.is_folder_kept}


def _view(bench: Bench, actor: Actor, sighted: Sighted) -> wire.Vault:
    vault = sighted.vault
    is_theirs = vault.owner_id == actor.id
    return {
        "name": vault.name,
        "kind": sighted.kind,
        "path": vault.path,
        "description": vault.description,
        "url": vault.url,
        "ssh_key": vault.ssh_key if is_theirs else None,
        "obsidian": sighted.is_obsidian,
        "refreshed_at": moment(vault.refreshed_at) if vault.refreshed_at else None,
        "refresh_failure": vault.refresh_failure,
        "problem": problem_view(sighted.problem),
        "shared": bool(vault.shared_with),
        "shared_by": None if is_theirs else bench.read.users.get(id=vault.owner_id).name,
    }
