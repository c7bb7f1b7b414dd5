"""Giving each Service a port that no other has, in any worktree."""

import random
import socket
from collections.abc import Collection, Mapping
from pathlib import Path

from roost.model.errors import Refusal
from roost.model.services import Definition, Service
from roost.model.setting_types import Settings
from roost.model.workspace_settings import FIRST_PORT, LAST_PORT
from roost.store.queries import Queries

_USUAL_EPHEMERAL = range(49_152, 65_536)


def give_ports(
    db: Queries, settings: Settings, worktree_id: str, definitions: Mapping[str, Definition]
) -> dict[str, int]:
    """To all of a worktree's at once, so that each can be told its siblings'. Returns them by name."""
    ports = {}
    for name, definition in definitions.items():
        service = db.services.find(worktree_id=worktree_id, name=name)
        service = service or db.services.add(Service(worktree_id, name, definition))
        if definition.protocol:
            ports[name] = service.port or free_port(settings, db.services.ports())
            db.services.change(service, port=ports[name])
    return ports


def free_port(settings: Settings, given: Collection[int]) -> int:
    """At random, since another user's roost knows nothing of the ports that this one has given."""
    first, last, ephemeral = settings[FIRST_PORT], settings[LAST_PORT], _ephemeral_ports()
    ports = [port for port in range(first, last + 1) if port not in given]
    random.shuffle(ports)
    # While a Service is down, any outgoing connection may be given an ephemeral port.
    for port in sorted(ports, key=ephemeral.__contains__):
        if _is_free(port):
            return port
    raise Refusal(
        f"No port from {first} to {last} is free for a Service.",
        hint=f"Remove some worktrees, or raise {LAST_PORT.key} with `roost config set`.",
    )


def _ephemeral_ports() -> range:
    try:
        first, last = map(int, Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split())
    except (OSError, ValueError):
        return _USUAL_EPHEMERAL
    return range(first, last + 1)


def _is_free(port: int) -> bool:
    with socket.socket() as trial:
        try:
            trial.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True
