"""A server that also has the place `apart`."""

from roost.places.registry import PLACES
from roost.server.main import main
from tests.support.apart import Apart

if __name__ == "__main__":
    main(places={**PLACES, "apart": Apart})
