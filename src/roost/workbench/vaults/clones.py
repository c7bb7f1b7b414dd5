"""Keeping up the vaults that roost clones."""

import asyncio
import os
from collections.abc import Mapping

from roost.git import copies, folders
from roost.model.errors import Refusal
from roost.model.vaults import Vault
from roost.workbench.bench import Workbench
from roost.workbench.kept_clones import address_file, make_clone
from roost.workbench.scope.watching import written_by_roost


async def refresh_clone(
    bench: Workbench, vault: Vault, environment: Mapping[str, str], timeout: float
) -> Vault:
    """The caller holds the vault's lock. A failure is stored, and raised."""
    failure = None
    try:
        url = await asyncio.to_thread(folders.read_text, address_file(vault.path)) or vault.url or ""
        source = copies.Source(url, vault.ssh_key, environment)
        if await asyncio.to_thread(os.path.lexists, vault.path):
            await asyncio.to_thread(copies.fetch, source, vault.path, timeout)
            async with written_by_roost(bench, vault.path):
                await asyncio.to_thread(copies.catch_up, vault.path, environment)
        else:
            async with written_by_roost(bench, vault.path):
                await make_clone(bench, vault.path, source)
    except Refusal as refusal:
        failure = refusal
    async with bench.store.write() as db:
        vault = db.vaults.change(
            vault,
            tried_at=bench.now(),
            refreshed_at=vault.refreshed_at if failure else bench.now(),
            refresh_failure=str(failure) if failure else None,
        )
    if failure:
        raise failure
    return vault


async def discard_clone(vault: Vault) -> bool:
    """Unless it holds work. Returns whether it went."""

    def discard() -> bool:
        is_kept = copies.holds_work(vault.path)
        folders.remove(address_file(vault.path) if is_kept else os.path.dirname(vault.path))
        return not is_kept

    return await asyncio.to_thread(discard)
