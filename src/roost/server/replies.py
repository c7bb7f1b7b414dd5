"""No reply fails for bytes that aren't UTF-8. Stored in one record, they would break every listing of it."""

from typing import Any

from fastapi.routing import APIRoute
from pydantic_core import PydanticSerializationError

from roost.model.transcript import storable


def replace_what_is_no_text(route: APIRoute) -> None:
    """Only once a reply has failed, since looking through each would cost more than writing it."""
    field = route.response_field
    if not (write := getattr(field, "serialize_json", None)):  # an older FastAPI has none
        return

    def write_as_text(reply: object, **options: Any) -> Any:
        try:
            return write(reply, **options)
        except PydanticSerializationError:
            return write(storable(reply), **options)

    vars(field)["serialize_json"] = write_as_text
