"""Which vault a name means, and how its folder stands."""

import asyncio
import os

from roost.home import Home
from roost.model.errors import Forbidden, Invalid, NotFound, Refusal
from roost.model.names import slug
from roost.model.records import User
from roost.model.text import listed
from roost.model.vaults import OBSIDIAN_FOLDER, Sighted, Vault, require_apart
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.vaults.own import own_vaults


def vaults_of(bench: Workbench, actor: User) -> list[Vault]:
    """Theirs, their organization's and roost's own. Of two with one name, they mean their own."""
    authorize(actor, "see", None)
    theirs = bench.read.vaults.of(actor.id)
    taken = {vault.name for vault in theirs}
    shared = (each for each in bench.read.vaults.shared_with(actor.organization_id) if each.name not in taken)
    return [*theirs, *shared, *own_vaults(bench.home, actor)]


def vault_named(bench: Workbench, actor: User, name: str) -> Vault:
    vaults = vaults_of(bench, actor)
    for vault in vaults:
        if vault.name == slug(name):
            return vault
    raise NotFound(
        f"There is no vault named {name}.",
        hint=f"Choose from {listed(vault.name for vault in vaults)}, or run `roost vault add PATH`.",
    )


def require_theirs(bench: Workbench, actor: User, vault: Vault) -> None:
    if vault.owner_id != actor.id:
        owner = bench.read.users.get(id=vault.owner_id).name
        raise Forbidden(
            f"The vault {vault.name} belongs to {owner}, and you can only read it.", hint=f"Ask {owner}."
        )


async def sight(home: Home, vault: Vault) -> Sighted:
    def look() -> Sighted:
        try:
            _require_usable(home, vault)
        except Refusal as refusal:
            return Sighted(vault, problem=refusal)
        return Sighted(vault, is_obsidian=os.path.isdir(os.path.join(vault.path, OBSIDIAN_FOLDER)))

    return Sighted(vault) if vault.is_own else await asyncio.to_thread(look)


def require_modest(
    home: Home, path: str, hint: str = "Choose a folder that holds only the reference material."
) -> None:
    """An agent that is granted it must get neither roost's secrets nor all of the user's."""
    if os.path.commonpath((path, own := os.path.realpath(os.path.expanduser("~")))) == path:
        raise Invalid(f"{path} {'is' if path == own else 'holds'} your home folder.", hint)
    state = {
        home.folder: "the folder of roost's state",
        os.path.realpath(os.path.dirname(home.settings)): "the folder of roost's state",
        os.path.realpath(os.path.dirname(home.sockets)): "the folder of roost's sockets",
    }
    require_apart(path, state, hint)


def _require_usable(home: Home, vault: Vault) -> None:
    name, path = vault.name, vault.path
    again = f"run `roost vault rm {name}` and add it again"
    if not os.path.isdir(path):
        hint = (
            f"Run `roost vault refresh {name}` to clone it again."
            if vault.url
            else f"Put it back, or {again}."
        )
        raise NotFound(f"The folder of the vault {name} is gone: {path}.", hint)
    if not os.access(path, os.R_OK | os.X_OK):
        raise Refusal(f"The folder of the vault {name} can't be read: {path}.", "Let your user read it.")
    if not vault.url:
        if (real := os.path.realpath(path)) != path:
            raise Refusal(
                f"The folder of the vault {name}, {path}, now leads to {real}.", f"If it has moved, {again}."
            )
        require_modest(home, path)
