"""How a record names a user."""

from typing_extensions import TypedDict


class Person(TypedDict):
    id: str
    name: str


class Keepers(TypedDict):
    """Those who alone may change something."""

    owner: Person
    steerers: list[Person]
