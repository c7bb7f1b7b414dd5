"""What the server knows of its devices only while it runs."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from roost.model.errors import Refusal


@dataclass
class WaitingLogin:
    code: str
    digest: str  # of the token that an approval makes good
    name: str
    asked_at: float
    expires_at: float
    is_denied: bool = False
    news: asyncio.Event = field(default_factory=asyncio.Event)  # for whoever awaits the verdict


@dataclass
class Doorway:
    outer_address: tuple[str, int] | None = None  # where the port for other devices is open
    outer_failure: Refusal | None = None  # why it isn't, though it was asked for
    preview_ports: list[int] = field(default_factory=list)  # beside it, where no proxy gives previews theirs
    wrong_codes: list[float] = field(default_factory=list)  # when they were tried
    logins: list[WaitingLogin] = field(default_factory=list)
    _revocations: WeakValueDictionary[str, asyncio.Event] = field(default_factory=WeakValueDictionary)
    _narrowings: WeakValueDictionary[str, asyncio.Event] = field(default_factory=WeakValueDictionary)

    def revocation(self, device_id: str) -> asyncio.Event:
        return self._revocations.setdefault(device_id, asyncio.Event())

    def narrowing(self, user_id: str) -> asyncio.Event:
        """Set when the user may next do less than now."""
        return self._narrowings.setdefault(user_id, asyncio.Event())

    def narrow(self, user_id: str) -> None:
        """Ends their open connections, which were allowed as they began. Their clients ask again."""
        if narrowing := self._narrowings.pop(user_id, None):
            narrowing.set()
