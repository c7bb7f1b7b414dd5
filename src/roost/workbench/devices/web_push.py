"""One message to a browser's push service: sealed for that browser, and signed with this server's key."""

import asyncio
import base64
import hashlib
import json
import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from roost.home import Home
from roost.model.addresses import name_of, public_origin
from roost.model.devices import Subscription
from roost.model.errors import Invalid, NotFound, Refusal, Unreachable
from roost.model.push import service_of
from roost.model.setting_types import Settings
from roost.model.settings import PUBLIC_URL, PUSH_LIFE, PUSH_SERVICES, WEB_PUSH_TIMEOUT

_SIGNATURE_LIFE = 12 * 3600  # seconds; a service refuses more than a day, by its own clock
_NO_CONTACT = "mailto:roost@example.org"  # one is required, and Apple refuses localhost
_making_key = threading.Lock()


async def public_key(home: Home) -> str:
    """A browser subscribes with it, and then takes messages from this server alone."""

    def encoded() -> str:
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        return _base64(_signer(home).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    return await asyncio.to_thread(encoded)


async def check_keys(subscription: Subscription) -> None:
    await asyncio.to_thread(_sealed, subscription, {})


async def deliver(
    home: Home, settings: Settings, subscription: Subscription, message: Mapping[str, object], now: float
) -> None:
    """Raises `NotFound` if the subscription has ended, and `Unreachable` if another try may work."""
    host = service_of(subscription.endpoint, settings[PUSH_SERVICES])
    public = public_origin(settings[PUBLIC_URL])
    claims = {
        "aud": f"https://{host}",
        "exp": int(now) + _SIGNATURE_LIFE,
        "sub": f"https://{name_of(public)}" if public and public.startswith("https:") else _NO_CONTACT,
    }

    def post() -> int:
        import httpx

        headers = {
            **_signer(home).sign(claims),
            "Content-Encoding": "aes128gcm",
            "TTL": str(int(settings[PUSH_LIFE])),
            "Topic": _base64(hashlib.sha256(str(message["tag"]).encode()).digest()[:24]),
            "Urgency": "high",
        }
        body, patience = _sealed(subscription, message), settings[WEB_PUSH_TIMEOUT]
        try:  # as a stream, so that the answer's body is never read; nor is a redirect followed
            with httpx.stream(
                "POST", subscription.endpoint, content=body, headers=headers, timeout=patience
            ) as answer:
                return answer.status_code
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unreachable(
                f"Can't reach the push service {host}: {error}.", hint="Check this machine's network."
            ) from None

    status = await asyncio.to_thread(post)
    if status in (404, 410):
        raise NotFound("The device's subscription has expired.", hint="Turn push on again on that device.")
    if status == 429 or status >= 500:
        raise Unreachable(f"The push service {host} is failing ({status}).", hint="Try again later.")
    if status >= 300:
        raise Refusal(
            f"The push service {host} refused the message ({status}).",
            hint="Check this machine's clock, then turn push off and on again on that device.",
        )


def _sealed(subscription: Subscription, message: Mapping[str, object]) -> bytes:
    from pywebpush import WebPusher, WebPushException

    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    try:
        pusher = WebPusher({"endpoint": subscription.endpoint, "keys": keys})
        return bytes(pusher.encode(json.dumps(message, ensure_ascii=False).encode())["body"])
    except (WebPushException, ValueError, IndexError):
        raise Invalid("The subscription's keys are not valid.", hint="Turn push off and on again.") from None


def _signer(home: Home) -> Any:
    from py_vapid import Vapid

    file, signer = Path(home.path("push-key.pem")), Vapid(conf={"no-strict": True})
    with _making_key:
        if not file.exists():
            signer.generate_keys()
            draft = file.with_suffix(".new")
            with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
                opened.write(signer.private_pem())
                opened.flush()
                os.fsync(opened.fileno())
            draft.replace(file)
    try:
        signer.private_key = Vapid.from_pem(file.read_bytes()).private_key
    except ValueError:
        raise Refusal(f"{file} is damaged.", hint="Delete it, and open the app on each device.") from None
    return signer


def _base64(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()
