"""What ends when a person is removed, and what stays."""

import sys
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.previews import DEV_SERVER, entered
from tests.support.team import accept, add_person, joined, store

pytestmark = pytest.mark.full


def launched(roost, person):
    """In a shared project of theirs."""
    roost.ok("adopt")
    store(roost, "UPDATE projects SET owner_id = ?, shared_with = 'local'", person.id)
    request = {"harness": "scripted", "prompt": "write notes.txt Mine", "project": "app", "place": "sandbox"}
    return roost.wait(person.ok("POST", "/sessions", request | {"name": "hers"})["session"], "waiting")


def test_removal_ends_every_way_in_and_loses_no_work(roost):
    roost.configure(f'sandbox.read = "{Path(__file__).parents[1]} {sys.prefix} {sys.base_prefix}"')
    with add_person(roost, "ada", "owner") as ada, add_person(roost, "olga", "owner") as olga:
        session = launched(roost, ada)
        services = f"/worktrees/{session['worktree_id']}/services"
        ada.ok("POST", services, {"name": "web", "run": DEV_SERVER, "http": True})
        ada.ok("POST", f"{services}/start", {})
        assert [each["failure"] for each in ada.ok("GET", services)["services"]] == [None]
        preview = entered(ada.ok("POST", f"{services}/web/preview")["url"])
        token = ada.ok("POST", "/mcp/tokens", {"project": "app"})
        invitation, pairing = ada.ok("POST", "/invitations", {}), ada.ok("POST", "/devices/pairings")
        member = '{"team": "T1", "user": "U1", "name": "Ada", "team_name": "Us"}'
        store(roost, "INSERT INTO slack_links VALUES ('T1-U1', ?, ?, 0)", ada.id, member)
        store(roost, "INSERT INTO credentials VALUES (?, 'provider', 'openai', '', 0, '', NULL)", ada.id)
        ada.ok("PUT", "/settings/autopilot.on", {"value": True}, project="app")

        with (
            ada.socket(f"/api/v1/processes/{session['processes'][0]['id']}/terminal") as terminal,
            ada.socket(f"/api/v1{services}/web/tunnel") as tunnel,
            preview.socket("/echo") as echo,
            ada.stream("GET", "/api/v1/events/stream") as events,
        ):
            removed = olga.ok("DELETE", "/people/ada")
            for socket in (terminal, tunnel, echo):
                with pytest.raises(ConnectionClosed, match="revoked"):
                    list(socket)
            with pytest.raises(httpx.RemoteProtocolError):
                events.read()

        assert (removed["projects"], removed["unstopped"]) == (["app"], [])
        bearer = {"Authorization": f"Bearer {token['token']}"}
        assert ada.post(token["url"], json={}, headers=bearer).status_code == 401
        assert (ada.get("/api/v1/me").status_code, preview.get("/").status_code) == (401, 401)
        assert (accept(invitation["url"], "eve").status_code, ada.redeem(pairing["url"]).status_code) == (
            400,
            400,
        )
        assert (
            store(roost, "SELECT id FROM slack_links UNION SELECT id FROM processes WHERE ended IS NULL")
            == []
        )
        assert store(roost, "SELECT name FROM credentials") == []
        assert store(roost, "SELECT owner_id FROM projects") == [(olga.id,)]
        assert roost.client.setting("autopilot.on", project="app")["value"] is False
        assert "+Mine" in roost.ok("diff", "hers").stdout

    with joined(roost.json("team", "recover", "ada")["url"], "") as back:
        assert back.ok("GET", "/me")["role"] == "member"
        assert back.ok("GET", f"/sessions/{session['id']}")["ended"]["how"] == "stopped"


def test_a_new_server_stops_what_a_removal_that_was_cut_off_had_left(roost):
    with add_person(roost, "ada") as ada:
        session = launched(roost, ada)
    roost.ok("server", "stop")
    store(roost, "UPDATE users SET removed = 1 WHERE id = ?", ada.id)
    roost.ok("server", "start")
    assert roost.wait(session, "ended")["ended"]["how"] == "stopped"
