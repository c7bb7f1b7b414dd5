"""A person's git author, SSH key and tokens, and the remotes that they may name."""

from roost.git.personal import how_to_connect
from roost.model.accounts import GitAuthor, checked_secret, site_named
from roost.model.errors import Forbidden, Invalid, NotFound, Refusal
from roost.model.records import User
from roost.model.remotes import is_on_a_host, without_credentials
from roost.model.text import as_unicode, one_line
from roost.model.variables import author_variables
from roost.workbench.access import authorize, owns_the_machine
from roost.workbench.accounts.keeping import discard, keep, secrets_of
from roost.workbench.bench import Workbench

_LONGEST_AUTHOR = 300
_MOST_TOKENS = 20


async def set_author(bench: Workbench, actor: User, author: str) -> None:
    """An empty one goes back to the person's name."""
    _authorize(actor)
    if len(author) > _LONGEST_AUTHOR or not as_unicode(author) == author == one_line(author):
        raise Invalid("That is no author.", hint="Write it on one line, as 'Name <name@example.com>'.")
    author_variables(author := author.strip())
    async with bench.store.write() as db:
        db.git_authors.remove(chosen := GitAuthor(actor.id, author))
        if author:
            db.git_authors.add(chosen)


async def make_ssh_key(bench: Workbench, actor: User) -> None:
    """One that exists stays."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import (
        Encoding,
        NoEncryption,
        PrivateFormat,
        PublicFormat,
    )

    _authorize(actor)
    async with bench.lock(f"SSH key of {actor.id}"):
        if not secrets_of(bench, actor.id, "ssh"):
            key = Ed25519PrivateKey.generate()
            private = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()).decode()
            public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
            await keep(bench, actor, "ssh", "", private, public=f"{public} {actor.name}@roost")


async def remove_ssh_key(bench: Workbench, actor: User) -> None:
    _authorize(actor)
    if not await discard(bench, actor, "ssh", ""):
        raise NotFound("You have no SSH key here.", hint="`roost account ssh-key` makes one.")


async def set_token(bench: Workbench, actor: User, host: str, token: str) -> None:
    _authorize(actor)
    site, token = site_named(host), checked_secret(token, "token")
    if len({site, *(each.name for each in bench.read.credentials.of(actor.id, "token"))}) > _MOST_TOKENS:
        raise Refusal(f"You have tokens for {_MOST_TOKENS} hosts.", hint="Remove one first.")
    await keep(bench, actor, "token", site, token, masked=[token])


async def remove_token(bench: Workbench, actor: User, host: str) -> None:
    _authorize(actor)
    if not await discard(bench, actor, "token", site := site_named(host)):
        raise NotFound(f"You have no token for {site}.", hint="`roost account` lists those that you have.")


def require_within_reach(actor: User, source: str, ssh_key: str | None) -> None:
    """Of a project, a vault or a source of presets. The server's files serve only its own user."""
    if owns_the_machine(actor):
        return
    if not is_on_a_host(source):
        raise Forbidden(
            "That is no repository on a git host, and the server's own folders serve only its own user.",
            hint="Give an https:// or SSH address.",
        )
    if ssh_key:
        raise Forbidden("The server's key files serve only its own user.", hint=how_to_connect(source))
    if without_credentials(source) != source:
        raise Invalid(
            "The address has a login in it, which everyone with whom you share it would use.",
            hint=f"Leave that out. {how_to_connect(source)}",
        )


def _authorize(actor: User) -> None:
    authorize(actor, "change", None)
    if owns_the_machine(actor):
        raise Refusal(
            "You are the server's own user, so git goes by this machine's settings, keys and logins.",
            hint="Set those up as you would without roost, or invite yourself as a person of your own.",
        )
