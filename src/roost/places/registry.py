"""The table of places."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from roost.home import Home
from roost.places.host import Host
from roost.places.place import Place

Places: TypeAlias = Mapping[str, Callable[[Home], Place]]

DEFAULT_PLACE = "host"
PLACES: Places = {"host": Host}
