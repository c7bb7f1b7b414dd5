"""How a command line on another machine is let in."""

from typing import Literal

from typing_extensions import TypedDict

from roost.wire.shapes import request


@request
class LoginRequest(TypedDict):
    name: str  # of the device that it would be


class BegunLogin(TypedDict):
    code: str
    token: str  # until the login is approved, it only asks for the verdict
    expires_at: str


class WaitingLogin(TypedDict):
    code: str
    name: str  # as whoever asks has given it
    asked_at: str
    user: str  # whom it would act as


class LoginVerdict(TypedDict):
    state: Literal["waiting", "approved", "denied", "expired"]
    device: str | None  # its id
    user: str | None
