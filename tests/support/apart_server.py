"""A server that also has the places `apart` and `fleeting`."""

from roost.places.registry import PLACES
from roost.server.main import main
from tests.support.apart import Apart
from tests.support.fleeting import Fleeting

if __name__ == "__main__":
    main(places={**PLACES, "apart": Apart, "fleeting": Fleeting})
