"""The browsers that are signed in, and the single-use codes that let one in."""

import re
import secrets
from dataclasses import dataclass
from typing import Literal, TypeAlias

# A browser that `roost web` opened, one that came in by `roost pair`, or a command line that
# `roost login` let in. All may do the same.
DeviceKind: TypeAlias = Literal["desk", "paired", "cli"]

_UNMISTAKABLE = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE_LENGTH = 8


@dataclass(frozen=True)
class Subscription:
    """Where a browser's push service takes messages for it, and the keys that they are sealed with."""

    endpoint: str
    p256dh: str
    auth: str
    since: float


@dataclass(frozen=True)
class Device:
    id: str
    owner_id: str
    name: str
    kind: DeviceKind
    digest: str  # of its token
    created_at: float
    seen_at: float
    subscription: Subscription | None = None


@dataclass(frozen=True)
class Invitation:
    """Lets one device in: by the long secret in a link or, for pairing, by a code that can be typed."""

    id: str
    owner_id: str
    kind: DeviceKind
    link_digest: str
    code_digest: str | None
    expires_at: float
    made_by: str | None  # the device, if one did: revoking that takes its invitations along
    used_by: str | None = None


def new_code() -> str:
    code = "".join(secrets.choice(_UNMISTAKABLE) for _ in range(_CODE_LENGTH))
    return f"{code[:4]}-{code[4:]}"


def plain_code(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed).upper()
