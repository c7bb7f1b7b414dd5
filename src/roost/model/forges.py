"""What the settings may say about a forge."""

import re
from typing import Literal, TypeAlias, get_args

from roost.model.errors import Invalid

Kind: TypeAlias = Literal["github", "gitlab", "gitea"]

_KINDS = ("auto", *get_args(Kind), "none")
_API_ADDRESS = re.compile(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?(/[\w./~%-]*)?", re.ASCII)


def check_forge_kind(text: str) -> None:
    if text not in _KINDS:
        raise Invalid(f"There is no forge named {text!r}.", hint=f"Choose from {', '.join(_KINDS)}.")


def check_api_address(text: str) -> None:
    if text and not _API_ADDRESS.fullmatch(text):
        raise Invalid(
            "That is not the address of an API.",
            hint="Give one such as https://git.example.com/api/v4, with no user name or token in it.",
        )
