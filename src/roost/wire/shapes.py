"""What requests have in common."""

from typing import TypeVar

Shape = TypeVar("Shape")


def request(shape: type[Shape]) -> type[Shape]:
    """Have the server refuse a field that it doesn't know: a misspelt `readonly` must not go unseen."""
    setattr(shape, "__pydantic_config__", {"extra": "forbid"})  # noqa: B010 - a TypedDict takes no attributes
    return shape
