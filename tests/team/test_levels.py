"""Settings of a project, an organization and the instance."""

import pytest
from inline_snapshot import snapshot

from tests.support.team import add_person, store

pytestmark = pytest.mark.full
BRANCH = "worktrees.branch"


def test_the_nearest_level_wins_and_says_so(roost):
    roost.ok("adopt")
    client = roost.client
    client.set_setting(BRANCH, "all/{name}")
    roost.ok("config", "set", BRANCH, "team/{name}", "--organization", "team")
    roost.ok("server", "restart")
    roost.ok("run", "--name", "w", "--", "true")
    assert client.worktree("w")["branch"] == "team/w"

    with add_person(roost, "ada") as ada, add_person(roost, "eve", organization="other") as eve:
        assert [each.ok("GET", f"/settings/{BRANCH}")["source"] for each in (ada, eve)] == [
            "organization",
            "instance",
        ]
    client.set_setting(BRANCH, "app/{name}", project="app")
    assert roost.ok("config", "get", BRANCH, "--project", "app", "--show-origin").stdout == snapshot("""\
project       app/{name}
organization  team/{name}
instance      all/{name}
default       agent/{name}
""")
    client.unset_setting(BRANCH, project="app")
    client.unset_setting(BRANCH, organization="team")
    assert client.setting(BRANCH, project="app")["value"] == "all/{name}"


def test_only_an_operator_sets_what_reaches_the_server(roost):
    roost.ok("adopt")
    with add_person(roost, "olga", "owner") as olga, add_person(roost, "ada") as ada:
        store(roost, "UPDATE projects SET shared_with = 'local'")
        for person, key, value, level, status in [
            (olga, BRANCH, "x/{name}", "project=app", 200),
            (olga, BRANCH, "x/{name}", "organization=team", 200),
            (olga, BRANCH, "no name", "organization=team", 400),
            (olga, BRANCH, "x/{name}", "", 403),
            (ada, BRANCH, "x/{name}", "project=app", 403),
            (ada, BRANCH, "x/{name}", "organization=team", 403),
            (olga, "notify.command", "true", "project=app", 403),
            (olga, "sandbox.image", "other", "organization=team", 403),
            (olga, "acp.mine.command", "true", "", 403),
        ]:
            answer = person.put(f"/api/v1/settings/{key}?{level}", json={"value": value})
            assert answer.status_code == status, (key, level, answer.text)
        assert olga.delete("/api/v1/settings/sandbox.read?project=app").status_code == 403
        assert olga.get("/api/v1/settings/notify.command").status_code == 403
        listed = {each["key"]: each["changeable"] for each in olga.ok("GET", "/settings", project="app")}
        assert (listed[BRANCH], listed["sandbox.read"], "notify.command" in listed) == (True, False, False)
    assert len(roost.client.audit_log()) == 2
