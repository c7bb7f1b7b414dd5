"""What a request for a preview must show: that preview's pass, and no sign of another site."""

import asyncio
import re
from html import escape

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from roost.model.errors import Foreign, Refusal, Unauthorized, Unreachable
from roost.model.previews import ENTRANCE, Pass, Preview
from roost.server.credentials import is_at_the_desk
from roost.server.previews.headers import cookie_name
from roost.server.previews.pages import pass_on_request
from roost.server.previews.sockets import pass_on_socket
from roost.server.revocation import POLICY_VIOLATION, serve_until
from roost.server.streams import until_first
from roost.workbench.bench import Workbench
from roost.workbench.previews.dialling import dial_preview
from roost.workbench.previews.passes import good_pass, no_pass, trade_ticket
from roost.workbench.tokens import digest_of

_A_YEAR = 365 * 86_400
_STATUS = {Unauthorized: 401, Foreign: 403, Unreachable: 503}
_OWN_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}
_NOTICE = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>roost</title>
<main style="font: 16px/1.5 system-ui; max-width: 32em; margin: 20vh auto; padding: 1em">
<h1 style="font-size: 1.25em">{message}</h1><p>{hint}</p></main></html>"""


async def serve_preview(bench: Workbench, origin: str, scope: Scope, receive: Receive, send: Send) -> None:
    request = HTTPConnection(scope)
    try:
        if not (preview := bench.read.previews.find(origin=origin)):
            raise no_pass()
        _require_own_page(preview, scope)
        if scope["path"] == ENTRANCE and scope.get("method") == "GET":
            await (await _enter(bench, preview, request))(scope, receive, send)
        elif held := good_pass(bench, origin, request.cookies.get(cookie_name(preview), "")):
            await _pass_on(bench, preview, held, scope, receive, send)
        else:
            raise no_pass()
    except Refusal as refusal:
        answer = _notice(refusal) if scope["type"] == "http" else WebSocketClose(POLICY_VIOLATION)
        await answer(scope, receive, send)


def _require_own_page(preview: Preview, scope: Scope) -> None:
    """A browser sends the cookie for other ports and sibling names too, which other previews are."""
    headers = Headers(scope=scope)
    is_a_visit = scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
    is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    # A form of a page that sends no referrer has the origin null.
    origins = (
        (preview.origin, "null") if headers.get("sec-fetch-site") == "same-origin" else (preview.origin,)
    )
    if not (is_own or is_a_visit) or headers.get("origin", preview.origin) not in origins:
        raise Foreign(
            "A preview doesn't answer pages of another site.",
            hint="Have the dev server pass such requests on, at a path of its own.",
        )
    if "service-worker" in headers and preview.is_lent:
        raise Foreign(
            "A service worker would outlast this preview, at an address that the next one gets.",
            hint="Give previews an address with a * in it.",
        )


async def _enter(bench: Workbench, preview: Preview, request: HTTPConnection) -> Response:
    ticket, is_here = request.query_params.get("ticket", ""), await is_at_the_desk(bench, request.scope)
    secret, life = await trade_ticket(bench, preview.origin, ticket, is_at_the_desk=is_here)
    response = RedirectResponse("/", 303, _OWN_HEADERS)
    name = cookie_name(preview)
    response.set_cookie(name, secret, int(life), secure=preview.is_secure, httponly=True)
    if preview.is_lent:
        tenant = digest_of(f"{preview.worktree_id}/{preview.service}")[:16]
        if request.cookies.get(f"{name}-of") != tenant:
            response.headers["Clear-Site-Data"] = '"storage"'
        response.set_cookie(f"{name}-of", tenant, _A_YEAR, secure=preview.is_secure, httponly=True)
    return response


async def _pass_on(
    bench: Workbench, preview: Preview, held: Pass, scope: Scope, receive: Receive, send: Send
) -> None:
    revoked = bench.doorway.revocation(held.device_id) if held.device_id else asyncio.Event()
    carry = pass_on_request if scope["type"] == "http" else pass_on_socket

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        upstream = await dial_preview(bench, bench.read.users.get(id=held.owner_id), preview)
        try:
            await until_first(carry(preview, upstream, scope, receive, send), bench.closing.wait())
        finally:
            upstream.stream[1].close()

    await serve_until(revoked, bench.doorway.narrowing(held.owner_id), answer, scope, receive, send)


def _notice(refusal: Refusal) -> Response:
    hint = re.sub("`(.*?)`", r"<code>\1</code>", escape(refusal.hint))
    page = _NOTICE.format(message=escape(refusal.message), hint=hint)
    again = {"Refresh": "2"} if isinstance(refusal, Unreachable) else {}
    return HTMLResponse(page, _STATUS.get(type(refusal), 502), _OWN_HEADERS | again)
