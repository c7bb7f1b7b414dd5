"""Invitations, roles, organizations, the way back in, and what the audit log says of them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.devices import Visitor
from tests.support.team import accept, add_person, joined, store


def test_a_person_joins_by_a_link_that_works_once(roost):
    session = roost.agent("say hi")
    assert roost.run("team", "invite", "--force").transcript == snapshot("""\
error: With a second person, `host` is refused, and 1 program of yours would still run there.
hint: Stop the sessions and Services on `host`, and close its shells and editors.
[exit 1]""")
    roost.client.stop(session["id"])
    assert "`host` is refused, for you too" in roost.run("team", "invite").stderr
    link = roost.ok("team", "invite", "Ada", "--force").stdout.strip()

    assert accept(link, "OPERATOR").json()["message"] == "The name OPERATOR is taken in this organization."
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(accept, [link] * 3, ["ada", "bob", "cyd"]))
    assert sorted(each.status_code for each in answers) == [200, 400, 400]
    [newcomer] = (each.json() for each in answers if each.is_success)
    with Visitor(link, headers={"Authorization": f"Bearer {newcomer['token']}"}) as browser:
        assert browser.get("/api/v1/me").json() == newcomer["person"] | {"has_company": True}
        assert browser.get("/api/v1/sessions").json() == []

    name = newcomer["person"]["name"]
    assert [(each["actor"], each["action"]) for each in roost.json("audit")] == [
        (name, "device.added"),
        (name, "person.joined"),
        ("operator", "invitation.made"),
    ]
    for file in filter(Path.is_file, roost.scratch.glob("home/*")):
        assert link.partition("#join=")[2].encode() not in file.read_bytes(), file


@pytest.mark.full
def test_a_link_waits_for_host_to_be_clear_and_expires(roost):
    roost.ok("server", "start")
    client = roost.client
    link = client.invite(force=True)["url"]
    session = roost.agent("say hi")
    assert "something runs on `host`" in accept(link, "ada").json()["message"]
    client.stop(session["id"])
    assert accept(link, "ada").is_success

    link = client.invite()["url"]
    store(roost, "UPDATE admissions SET expires_at = expires_at - 7 * 86400")
    assert (accept(link, "bob").status_code, client.invitations()) == (400, [])


@pytest.mark.full
def test_owners_keep_to_their_organization_and_links_go_with_the_right_to_them(roost):
    roost.ok("team", "organizations", "add", "acme")
    client = roost.client
    with (
        joined(client.invite(organization="acme", force=True)["url"], "olga") as olga,
        joined(olga.ok("POST", "/invitations", {})["url"], "max") as member,
    ):
        assert [(p["name"], p["role"]) for p in member.ok("GET", "/people")] == [
            ("max", "member"),
            ("olga", "owner"),
        ]
        ours = client.invite()
        for person, method, path, body, status in [
            (member, "POST", "/invitations", {}, 403),
            (member, "GET", "/audit", None, 403),
            (member, "PATCH", "/people/max", {"role": "owner"}, 403),
            (member, "PATCH", "/me", {"name": "Olga"}, 409),
            (olga, "POST", "/invitations", {"organization": "team"}, 404),
            (olga, "POST", "/invitations", {"role": "operator"}, 400),
            (olga, "DELETE", f"/invitations/{ours['id']}", None, 404),
            (olga, "DELETE", "/people/local", None, 404),
            (olga, "GET", "/audit?organization=team", None, 404),
            (olga, "PATCH", "/people/olga", {"role": "member"}, 409),
            (olga, "PATCH", "/organizations/acme", {"name": "mine"}, 403),
            (olga, "POST", "/people/max/recovery", {}, 403),
        ]:
            assert person.request(method, f"/api/v1{path}", json=body).status_code == status, (method, path)

        roost.ok("team", "revoke", ours["id"])
        hers = olga.ok("POST", "/invitations", {"role": "owner"})
        roost.ok("team", "role", "max", "owner")
        member.ok("PATCH", "/people/olga", {"role": "member"})
        assert [accept(each["url"], "eve").status_code for each in (ours, hers)] == [400, 400]

        roost.ok("team", "organizations", "rename", "acme", "apex")
        entries = member.ok("GET", "/audit")
        assert {each["organization"] for each in entries} == {"apex"}
        assert [f"{each['actor']}: {each['text']}" for each in entries[:3]] == snapshot(
            [
                "operator: Renamed the organization acme to apex",
                "max: Made olga a member, who was an owner",
                "operator: Made max an owner, who was a member",
            ]
        )
        assert member.ok("GET", "/audit", before=entries[0]["number"], limit=1) == entries[1:2]


@pytest.mark.full
def test_the_way_back_in_signs_out_every_other_device(roost):
    with add_person(roost, "ada") as lost:
        assert "roost pair" in roost.run("team", "recover", "local").stderr
        link = roost.json("team", "recover", "ada")["url"]
        assert lost.ok("GET", "/me")["name"] == "ada"
        with joined(link, "") as found:
            assert (found.id, lost.get("/api/v1/me").status_code) == (lost.id, 401)
    actions = [each["action"] for each in roost.client.audit_log()]
    assert actions == ["device.added", "recovery.used", "recovery.offered"]


@pytest.mark.full
def test_the_log_names_a_secret_only_to_those_who_see_its_project(roost):
    roost.ok("secret", "set", "TOKEN", stdin="the-value-itself")
    roost.client.set_setting("notify.command", "curl the-value-itself")
    with add_person(roost, "olga", "owner") as olga:
        assert [(e["action"], e["text"]) for e in olga.ok("GET", "/audit")] == [
            ("secret.set", "In a project that you can't see")
        ]
    assert [each["text"] for each in roost.client.audit_log()] == [
        "Set notify.command for the instance",
        "Set the secret TOKEN of app",
    ]
