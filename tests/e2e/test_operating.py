"""The server as a supervisor runs it, and what its monitors are told."""

import socket

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.devices import Visitor
from tests.support.nginx import free_port

pytestmark = pytest.mark.full


def run_server(roost, **settings):
    """Returns its process once that has logged that it answers."""
    flags = (f"--set=server.{key}={value}" for key, value in settings.items())
    server = roost.start("server", "run", *flags, text=True)
    assert any(f"as process {server.pid}" in line for line in server.stderr)
    return server


def ask(address, path):
    return httpx.get(f"http://{address}{path}", trust_env=False)


def samples_in(text):
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_supervised_server_is_probed_measured_and_stopped(roost):
    listen, monitor = (f"127.0.0.1:{free_port()}" for _ in range(2))
    server = run_server(roost, listen=listen, monitor=monitor, public_url="https://roost.example.net")
    assert [ask(monitor, path).text for path in ("/healthz", "/readyz")] == ["ok\n", "ok\n"]
    assert listen in roost.ok("config", "get", "server.listen").stdout
    before = samples_in(ask(monitor, "/metrics").text)

    session = roost.agent("say Hello", "--name", "takeover-plans")
    with Visitor(f"http://{listen}", headers={"Host": "roost.example.net"}) as stranger:
        assert stranger.get("/api/v1/sessions").status_code == 401
        assert "roost_sessions" not in stranger.get("/metrics").text
    scraped = ask(monitor, "/metrics")

    after = samples_in(scraped.text)
    assert scraped.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert [each["roost_sessions", "waiting"] for each in (before, after)] == [0, 1]
    assert after["roost_processes", "agent"] == 1
    for rising in (
        ("roost_events_total",),
        ("roost_responses_total", "2xx"),
        ("roost_responses_total", "4xx"),
    ):
        assert after[rising] > before[rising]
    assert not [
        word for word in ("takeover", '"app"', session["id"], str(roost.scratch)) if word in scraped.text
    ]
    assert [ask(monitor, path).status_code for path in ("/", "/api/v1/sessions", "/mcp")] == [404] * 3

    second = roost.run("server", "run", "--set", "server.listen=")
    assert (second.status, "already running" in second.stderr) == (1, True)
    assert listen in roost.ok("config", "get", "server.listen").stdout

    server.terminate()
    assert server.wait() == 0
    assert "Stopped" in server.stderr.read()
    run_server(roost)
    assert samples_in(ask(monitor, "/metrics").text)["roost_sessions", "waiting"] == 1


def test_a_server_that_nobody_can_reach_is_not_ready(roost):
    for setting, status, cause in (
        ("server.listen", 2, "has no value"),
        ("server.monitor=80", 1, "no IP address"),
    ):
        refused = roost.run("server", "run", "--set", setting)
        assert (refused.status, cause in refused.stderr, "hint:" in refused.stderr) == (status, True, True)

    monitor = f"127.0.0.1:{free_port()}"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run_server(roost, listen=f"127.0.0.1:{taken.getsockname()[1]}", monitor=monitor)

    readiness = ask(monitor, "/readyz")
    assert (readiness.status_code, readiness.text) == (503, "server.listen is not open\n")
    assert ask(monitor, "/healthz").status_code == 200
