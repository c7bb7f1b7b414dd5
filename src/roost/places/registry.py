"""The table of places."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from roost.home import Home
from roost.places.host import Host
from roost.places.place import PlaceKind
from roost.places.sandbox.kind import Sandboxes

Places: TypeAlias = Mapping[str, Callable[[Home], PlaceKind]]


def _pods(home: Home) -> PlaceKind:
    from roost.places.kubernetes.kind import Pods  # most servers never need it

    return Pods(home)


DEFAULT_PLACE = "host"
TEAM_PLACE = "sandbox"  # stands in for that where several people share a server
PLACES: Places = {"host": Host, "sandbox": Sandboxes, "kubernetes": _pods}
