"""Devices, and how they are let in."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from roost.wire.server import Problem
from roost.wire.shapes import request


class Device(TypedDict):
    id: str
    name: str
    kind: Literal["desk", "paired", "cli"]  # let in by `roost web`, `roost pair` or `roost login`
    created_at: str
    seen_at: str  # to the minute
    push: bool
    current: bool  # it is the one that asks


@request
class LinkRequest(TypedDict, total=False):
    session: str | None
    tab: Literal["change"] | None  # of that session
    elsewhere: bool  # for a browser on another machine, which is then paired as a phone is
    environment: dict[str, str] | None  # for launches that bring none; it is kept only in memory


class SignInLink(TypedDict):
    url: str


class Pairing(TypedDict):
    id: str
    code: str
    url: str  # does what the code does; between them they work once
    qr_image: str  # of the url, as a data: URL
    expires_at: str
    problem: Problem | None  # why no other machine can reach the url


class PairingOutcome(TypedDict):
    device: Device | None


@request
class PairRequest(TypedDict):
    code: str
    name: NotRequired[str]


class Paired(TypedDict):
    token: str
    device: Device


class PushKey(TypedDict):
    key: str  # the `applicationServerKey`, in base64url


@request
class PushSubscriptionRequest(TypedDict):
    endpoint: str
    p256dh: str
    auth: str


@request
class TestPushRequest(TypedDict):
    device: str
