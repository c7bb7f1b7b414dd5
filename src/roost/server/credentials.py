"""What a request on a port must show: a Host and an Origin that are this server's, and a token."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import Scope

from roost.model.addresses import is_loopback, name_in, name_of, public_origin
from roost.model.devices import Device
from roost.model.errors import Foreign, Unauthorized
from roost.model.exchanges import Token
from roost.model.settings import LISTEN, PUBLIC_URL
from roost.server.peers import is_another_users
from roost.workbench.bench import Workbench
from roost.workbench.devices.roster import recognize
from roost.workbench.tokens import digest_of

_LEFT_BY_A_PROXY = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def bearer_token(scope: Scope) -> str:
    """Or nothing. A browser can't give a WebSocket a header, so it offers the token as a subprotocol."""
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    offered: list[str] = scope.get("subprotocols", [])
    return next((each.removeprefix("bearer.") for each in offered if each.startswith("bearer.")), "")


def require_own_site(bench: Workbench, scope: Scope) -> None:
    """Host stops a site that has pointed its name at this machine, and Origin any other page."""
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    public = None if _is_on_inner_port(bench, scope) else public_origin(bench.settings.usable()[PUBLIC_URL])
    if is_loopback(name_in(host)) or name_in(host) == scope["server"][0]:
        origins = {f"http://{host}", public}  # a proxy may have put its upstream's address in Host
    elif public and name_in(host) == name_of(public):
        origins = {public}
    else:
        raise Foreign(
            "roost doesn't answer to this host name.",
            hint=f"Behind a proxy, point that at {LISTEN.key}, and set {PUBLIC_URL.key} to its address.",
        )
    if "origin" in headers and headers["origin"] not in origins:
        raise Foreign(
            "roost doesn't answer pages of another site.",
            hint=f"Behind a proxy, point that at {LISTEN.key}, and set {PUBLIC_URL.key} to its address.",
        )


def site_of(scope: Scope) -> str:
    """The address by which a request on a port has come. `require_own_site` has checked both headers."""
    headers = Headers(scope=scope)
    return headers.get("origin") or f"http://{headers['host']}"


def require_device(bench: Workbench, scope: Scope) -> Device:
    if device := recognize(bench, bearer_token(scope)):
        return device
    raise signed_out()


def signed_out() -> Unauthorized:
    return Unauthorized(
        "This port answers nobody without a credential.",
        hint="`roost web` signs a browser in, and `roost pair` a phone. Scripts use the Python client.",
    )


def require_door_token(bench: Workbench, scope: Scope, door: str) -> Token:
    """For programs on this machine. A proxy has a port of its own, so no header can pass one off as such."""
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    is_from_here = (
        (is_on_socket(scope) or _is_on_inner_port(bench, scope))
        and is_loopback(name_in(host))
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and not any(name in headers for name in _LEFT_BY_A_PROXY)
    )
    token = bench.read.tokens.find(digest=digest_of(bearer_token(scope)), door=door)
    if not (is_from_here and token):
        raise Unauthorized(
            "This takes a bearer token, on 127.0.0.1, and not from a web page.",
            hint="`roost mcp --http` makes a token.",
        )
    return token


async def is_at_the_desk(bench: Workbench, scope: Scope) -> bool:
    """On this machine and, as far as the system tells, this user's."""
    if is_on_socket(scope):
        return True
    if not _is_on_inner_port(bench, scope) or not scope.get("client"):
        return False
    return not await asyncio.to_thread(is_another_users, scope["client"][1], scope["server"][1])


def is_on_socket(scope: Scope) -> bool:
    match scope.get("server"):
        case (str(), None):
            return True
    return False


def _is_on_inner_port(bench: Workbench, scope: Scope) -> bool:
    address, port = scope["server"]
    return f"http://{address}:{port}" == bench.url
