"""What the ports refuse, and reaching the server from elsewhere."""

import importlib
import pkgutil
import re
import socket
import ssl
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from inline_snapshot import snapshot
from starlette.routing import WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import roost.server.routes as route_modules
from tests.support.devices import Visitor
from tests.support.nginx import behind_nginx, free_port

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
PUBLIC = {
    f"/api/v1/{path}"
    for path in ("devices/pair", "logins", "logins/verdict", "invitations/preview", "invitations/accept")
}


def websocket_paths():
    """OpenAPI doesn't describe these."""
    for module in pkgutil.iter_modules(route_modules.__path__, "roost.server.routes."):
        routes = importlib.import_module(module.name).router.routes
        yield from (route.path for route in routes if isinstance(route, WebSocketRoute))


def websocket_status(port, path, host, token=None, origin=None, tls=None):
    offered = ["roost", f"bearer.{token}"] if token else None
    with socket.create_connection(("127.0.0.1", port)) as line:
        try:
            url = f"{'wss' if tls else 'ws'}://{host}{path}"
            with connect(url, sock=line, ssl=tls, subprotocols=offered, origin=origin):
                return 101
        except InvalidStatus as refusal:
            return refusal.response.status_code


def listening(roost):
    server = psutil.Process(roost.client.server_status()["pid"])
    return {tuple(each.laddr) for each in server.net_connections() if each.status == psutil.CONN_LISTEN}


@pytest.mark.parametrize("which", ["inner", pytest.param("outer", marks=pytest.mark.full)])
def test_every_route_refuses_a_stranger_a_foreign_host_and_a_foreign_origin(roost, which):
    roost.configure(f'server.listen = "127.0.0.1:{(outer := free_port())}"')
    link = roost.json("web")["url"]
    member = Visitor(link)
    member.redeem(link)
    bearer = {"Authorization": f"Bearer {member.token}"}
    described = member.get("/api/v1/openapi.json").json()["paths"]
    routes = [(method, re.sub("{.*?}", "1", path)) for path in described for method in described[path]]
    routes.append(("get", "/api/v1/openapi.json"))
    sockets = [re.sub("{.*?}", "1", path) for path in websocket_paths()]
    assert len(routes) > 100
    assert "/api/v1/processes/1/terminal" in sockets

    port = outer if which == "outer" else urlsplit(link).port
    here, stranger = f"127.0.0.1:{port}", Visitor(f"http://127.0.0.1:{port}")
    others = ("http://other.test", f"http://127.0.0.1:{port + 1}", "null")
    for method, path in routes:
        strangers = [{}, {"Authorization": "Bearer roost_wrong"}] * (path not in PUBLIC)
        for headers in strangers:
            assert stranger.request(method, path, headers=headers).status_code == 401, (method, path)
        for foreign in ({"Host": f"other.test:{port}"}, *({"Origin": each} for each in others)):
            refused = stranger.request(method, path, headers=bearer | foreign)
            assert refused.status_code == (403 if path.startswith("/api/") else 401), (
                method,
                path,
                foreign,
            )
    for path in sockets:
        assert websocket_status(port, path, here) == 403
        assert websocket_status(port, path, f"other.test:{port}", member.token) == 403
        assert {websocket_status(port, path, here, member.token, each) for each in others} == {403}
    assert websocket_status(port, "/api/v1/processes/1/terminal", here, member.token, f"http://{here}") == 101
    assert stranger.get("/board", headers={"Host": "other.test"}).status_code == 403
    assert stranger.post("/mcp", json=PING, headers=bearer).status_code == 401


@pytest.mark.full
def test_pair_says_what_stands_between_roost_and_a_phone(roost):
    def advice():
        return re.sub(r"\d{5}", "PORT", roost.ok("pair").stderr)

    assert advice() == snapshot(
        "A phone can't reach roost yet: it listens only on this machine. Set server.listen to 127.0.0.1:7879, put HTTPS in front (`tailscale serve --bg 7879`), set server.public_url to that address, and run `roost server restart`.\n"
    )
    assert {address for address, _ in listening(roost)} == {"127.0.0.1"}
    with socket.create_server(("127.0.0.2", 0)) as taken:
        port = taken.getsockname()[1]
        assert "server restart" in roost.ok("config", "set", "server.listen", f"127.0.0.2:{port}").stderr
        assert advice() == snapshot(
            "server.listen has changed since the server started. Run `roost server restart`.\n"
        )
        roost.ok("server", "restart")
        assert advice() == snapshot(
            "The server can't listen on 127.0.0.2:PORT: Address already in use. Free it, or change server.listen. Then run `roost server restart`.\n"
        )
    roost.ok("server", "restart")
    assert ("127.0.0.2", port) in listening(roost)
    assert advice() == snapshot(
        "roost doesn't know the address at which a phone reaches it. Set server.public_url to it, such as https://desk.example.net.\n"
    )
    assert roost.run("config", "set", "server.public_url", "https://desk.test/roost").transcript == snapshot("""\
error: server.public_url: 'https://desk.test/roost' is not the address of a site.
hint: Write it like https://desk.example.net, with no path.
[exit 1]\
""")

    roost.ok("config", "set", "server.public_url", "https://Desk.test:443/")
    terminal = roost.terminal("pair")
    terminal.expect("It works once")
    code = re.search(r"open https://desk.test/ and type (\S+)", terminal.contents())[1]
    assert Visitor(f"http://127.0.0.2:{port}").redeem(code, "My phone").status_code == 200
    terminal.expect("Paired My phone")


@pytest.mark.full
def test_behind_nginx_a_phone_gets_in_and_mcp_stays_out(roost):
    with behind_nginx(roost) as site:
        roost.agent("say hi")
        link, (_, host, *_) = roost.json("pair")["url"], urlsplit(site)
        assert link.startswith(f"{site}/#code=")
        port, tls = (
            urlsplit(site).port,
            ssl.create_default_context(cafile=roost.scratch / "nginx/certificate.pem"),
        )
        phone = Visitor(f"https://127.0.0.1:{port}", verify=tls, headers={"Host": host, "Origin": site})
        phone.redeem(link)
        assert (
            len(phone.get("/api/v1/sessions").json()) == len(phone.get("/bare/api/v1/sessions").json()) == 1
        )
        with phone.stream("GET", "/api/v1/events/stream") as events:
            assert next(events.iter_lines()) == "id: 1"
        terminal = "/api/v1/processes/1/terminal"
        assert websocket_status(port, terminal, host, phone.token, site, tls) == 101
        assert websocket_status(port, terminal, host, phone.token, site.replace("https", "http"), tls) == 403
        assert websocket_status(port, terminal, host, None, site, tls) == 403

        issued = roost.json("mcp", "--http")
        bearer = {"Authorization": f"Bearer {issued['token']}"}
        agent = Visitor(issued["url"], headers=bearer)
        assert agent.post("/mcp", json=PING).status_code == 200
        assert agent.post("/mcp", json=PING, headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401
        assert agent.get("/api/v1/sessions").status_code == 401
        posing = bearer | {"Host": urlsplit(issued["url"]).netloc}
        for path in ("/mcp", "/bare/mcp"):
            answer = httpx.post(f"{phone.site}{path}", json=PING, headers=posing, verify=tls, trust_env=False)
            assert answer.status_code == 401
        logged = (roost.scratch / "nginx/access.log").read_text()
        assert phone.token not in logged
