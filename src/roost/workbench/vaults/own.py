"""roost's own vaults. They are always there, and no session may edit them."""

import asyncio
import os
from pathlib import Path

import roost
from roost.git import folders
from roost.home import Home
from roost.model.errors import refusal_for
from roost.model.records import User
from roost.model.vaults import Vault
from roost.workbench.access import owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.scope.watching import written_by_roost

_TEMPLATES = "prompt-templates"
_ARCHIVE = "archived-proposals"
_SHIPPED_TEMPLATES = Path(roost.__file__).with_name("prompts")


def archived_proposals(home: Home) -> str:
    """Write in it inside `written_by_roost`, or the sessions that have it will be suspected."""
    return home.path("vaults", _ARCHIVE)


def own_vaults(home: Home, owner: User) -> list[Vault]:
    archive = "The proposals that were carried out, by project and date"
    templates = "The prompts of a proposal's stages, and of the presets that come with roost"
    vaults = [Vault(_TEMPLATES, owner.id, _TEMPLATES, home.path("vaults", _TEMPLATES), templates)]
    if owns_the_machine(owner):  # it has those of every project, private ones too
        vaults.insert(0, Vault(_ARCHIVE, owner.id, _ARCHIVE, archived_proposals(home), archive))
    return vaults


async def lay_out(bench: Workbench, vault: Vault) -> None:
    """The templates are a copy, since an agent must not be pointed at roost's installation."""
    try:
        await asyncio.to_thread(os.makedirs, vault.path, exist_ok=True)
        async with bench.lock(vault.id):
            if vault.name == _TEMPLATES and not await asyncio.to_thread(_is_current, vault.path):
                async with written_by_roost(bench, vault.path):
                    await asyncio.to_thread(_copy_templates, vault.path)
    except OSError as error:
        raise refusal_for(error, vault.path) from error


def _is_current(copy: str) -> bool:
    return _contents(Path(copy)) == _contents(_SHIPPED_TEMPLATES)


def _copy_templates(into: str) -> None:
    for name in os.listdir(into):  # the folder itself stays, since a running agent's sandbox may hold it
        folders.remove(os.path.join(into, name))
    for path, content in _contents(_SHIPPED_TEMPLATES).items():
        folders.write_whole(os.path.join(into, path), content)


def _contents(folder: Path) -> dict[Path, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}
