"""What the caller has connected to the server. Each route answers with all of that, and never a secret."""

import base64

from roost.model.accounts import PROVIDERS, Credential, provider_named
from roost.model.checkouts import CarriedFile
from roost.model.errors import Invalid
from roost.model.times import moment
from roost.server.context import Actor, Bench
from roost.server.routing import api_router
from roost.wire import accounts as wire
from roost.workbench.accounts import dotfiles, git_access, providers
from roost.workbench.accounts.overview import overview_for

router = api_router("accounts", "/account")


@router.get("")
async def get_account(bench: Bench, actor: Actor) -> wire.Account:
    overview = overview_for(bench, actor)
    connected = {each.name: each for each in overview.credentials if each.kind == "provider"}
    key = next((each for each in overview.credentials if each.kind == "ssh"), None)
    return {
        "needed": overview.is_needed,
        "providers": [_provider(name, connected.get(name)) for name in {**PROVIDERS, **connected}],
        "git_author": overview.author,
        "ssh_key": {"public": key.public, "problem": key.problem} if key else None,
        "tokens": [
            {"site": each.name, "connected_at": moment(each.updated_at), "problem": each.problem}
            for each in overview.credentials
            if each.kind == "token"
        ],
        "dotfiles": [{"path": each.path, "size": len(each.content)} for each in overview.dotfiles],
    }


@router.post("/providers")
async def connect_provider(bench: Bench, actor: Actor, body: wire.ProviderRequest) -> wire.Account:
    await providers.connect_provider(bench, actor, body["name"], body["secret"])
    return await get_account(bench, actor)


@router.delete("/providers")
async def remove_provider(bench: Bench, actor: Actor, name: str) -> wire.Account:
    await providers.remove_provider(bench, actor, name)
    return await get_account(bench, actor)


@router.put("/author")
async def set_git_author(bench: Bench, actor: Actor, body: wire.AuthorRequest) -> wire.Account:
    await git_access.set_author(bench, actor, body["author"])
    return await get_account(bench, actor)


@router.post("/ssh-key")
async def make_ssh_key(bench: Bench, actor: Actor) -> wire.Account:
    """One that exists stays."""
    await git_access.make_ssh_key(bench, actor)
    return await get_account(bench, actor)


@router.delete("/ssh-key")
async def remove_ssh_key(bench: Bench, actor: Actor) -> wire.Account:
    await git_access.remove_ssh_key(bench, actor)
    return await get_account(bench, actor)


@router.post("/tokens")
async def set_git_token(bench: Bench, actor: Actor, body: wire.GitTokenRequest) -> wire.Account:
    await git_access.set_token(bench, actor, body["host"], body["token"])
    return await get_account(bench, actor)


@router.delete("/tokens")
async def remove_git_token(bench: Bench, actor: Actor, host: str) -> wire.Account:
    await git_access.remove_token(bench, actor, host)
    return await get_account(bench, actor)


@router.post("/dotfiles")
async def add_dotfiles(bench: Bench, actor: Actor, body: wire.DotfilesRequest) -> wire.Account:
    """All or none."""
    await dotfiles.add_dotfiles(bench, actor, list(map(_decoded, body["files"])), body.get("replacing", []))
    return await get_account(bench, actor)


@router.delete("/dotfiles")
async def remove_dotfiles(bench: Bench, actor: Actor, path: str) -> wire.Account:
    """A file, or all in a folder."""
    await dotfiles.remove_dotfiles(bench, actor, path)
    return await get_account(bench, actor)


def _provider(name: str, credential: Credential | None) -> wire.Provider:
    provider = provider_named(name)
    return {
        "name": name,
        "title": provider.title,
        "takes_a_key": bool(provider.variable),
        "connected_at": moment(credential.updated_at) if credential else None,
        "problem": credential.problem if credential else None,
    }


def _decoded(file: wire.UploadedFile) -> CarriedFile:
    try:
        content = base64.b64decode(file["content"], validate=True)
    except ValueError:
        raise Invalid("content: It is not base64.", hint="Send each file's bytes in base64.") from None
    return CarriedFile(file["path"], content, file.get("executable", False))
