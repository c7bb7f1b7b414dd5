"""Ending every way in that a person has."""

from collections.abc import Iterable

from roost.model.devices import Device
from roost.model.records import User
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.slack.links import sever


def withdraw_credentials(db: Queries, person: User) -> list[Device]:
    """Returns the devices, to `hang_up` on after the commit. Their push subscriptions go with them."""
    devices = db.devices.find_all(owner_id=person.id)
    for table in (db.admissions, db.invitations, db.passes, db.devices):
        table.remove_all(owner_id=person.id)
    db.admissions.remove_all(user_id=person.id)
    db.tokens.revoke(owner_id=person.id, door="mcp")
    for link in db.slack_links.of(person.id):
        sever(db, link)
    return devices


def hang_up(bench: Workbench, devices: Iterable[Device]) -> None:
    """Ends their event streams, terminals, tunnels and previews."""
    for device in devices:
        bench.doorway.revocation(device.id).set()
