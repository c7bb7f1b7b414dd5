"""The dotfiles of a worktree's owner: those that they uploaded, and the setting `sandbox.dotfiles`."""

import asyncio
import os
from collections.abc import Mapping

from roost.git.carried import LARGEST_FILE_BYTES, MOST_BYTES, MOST_FILES
from roost.model.access import is_machine_user
from roost.model.checkouts import CarriedFile
from roost.model.errors import Refusal
from roost.model.setting_types import Settings
from roost.model.workspace_settings import SANDBOX_DOTFILES, dotfiles_in
from roost.workbench.bench import Workbench
from roost.workbench.homes.packing import pack
from roost.workbench.worktrees.workspace import Workspace


def users_home(callers: Mapping[str, str]) -> str:
    return os.path.normpath(callers.get("HOME") or os.path.expanduser("~"))


async def lay_dotfiles(bench: Workbench, workspace: Workspace, callers: Mapping[str, str]) -> None:
    place, owner_id = workspace.place, workspace.worktree.owner_id
    named = await _of_this_machine(bench, workspace.settings, callers) if is_machine_user(owner_id) else []
    uploaded = (
        CarriedFile(each.path, each.content, each.executable) for each in bench.read.dotfiles.of(owner_id)
    )
    files = {file.path: file for file in (*named, *uploaded)}
    await place.steward.lay(place.environment(callers)["HOME"], "dotfiles", list(files.values()), yields=True)


async def _of_this_machine(
    bench: Workbench, settings: Settings, callers: Mapping[str, str]
) -> list[CarriedFile]:
    home = users_home(callers)
    sources = {name: f"{home}/{name}" for name in dotfiles_in(settings[SANDBOX_DOTFILES])}
    packed = await asyncio.to_thread(pack, sources, bench.home, {**callers, "HOME": home})
    if packed.too_much:
        raise Refusal(
            f"{packed.too_much[0]} is too much for {SANDBOX_DOTFILES.key}, which takes {MOST_FILES} files of "
            f"up to {LARGEST_FILE_BYTES >> 20} MB, and {MOST_BYTES >> 20} MB in all.",
            hint="Name only the parts that you need, or show it in place with sandbox.read.",
        )
    return packed.files
