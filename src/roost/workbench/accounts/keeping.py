"""Storing a person's credentials, and reading them back."""

from collections.abc import Iterable

from roost.model.accounts import Credential, CredentialKind, MaskedValue
from roost.model.records import User
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench


async def keep(
    bench: Workbench,
    actor: User,
    kind: CredentialKind,
    name: str,
    secret: str,
    *,
    masked: Iterable[str] = (),
    public: str = "",
) -> None:
    """In the place of any of that name."""
    credential = Credential(actor.id, kind, name, bench.key_file.encrypt(secret), bench.now(), public)
    async with bench.store.write() as db:
        db.credentials.remove(credential)
        db.credentials.add(credential)
        mask(bench, db, credential, masked)
        audit(db, bench.now(), actor, "account.connected", actor, f"Connected their {credential.title}")
        bench.harness_looks.pop(actor.id, None)
    bench.masks.refresh()


async def discard(bench: Workbench, actor: User, kind: CredentialKind, name: str) -> bool:
    """Returns whether there was one."""
    async with bench.store.write() as db:
        if not (credential := db.credentials.find(owner_id=actor.id, kind=kind, name=name)):
            return False
        db.credentials.remove(credential)
        audit(db, bench.now(), actor, "account.removed", actor, f"Removed their {credential.title}")
        bench.harness_looks.pop(actor.id, None)
    await bench.store.erase_deleted()
    return True


def mask(bench: Workbench, db: Queries, credential: Credential, values: Iterable[str]) -> None:
    """Refresh the masks once this has committed."""
    for value in values:
        db.masked_values.add(
            MaskedValue(UNNUMBERED, credential.owner_id, credential.name, bench.key_file.encrypt(value))
        )


def secrets_of(bench: Workbench, user_id: str, kind: CredentialKind) -> dict[str, str]:
    """By name, those that can be decrypted."""
    found = {
        each.name: bench.key_file.decrypt(each.stored) for each in bench.read.credentials.of(user_id, kind)
    }
    return {name: secret for name, secret in found.items() if secret is not None}
