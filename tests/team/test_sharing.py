"""Private and shared projects, and shared control of a session."""

from tests.support.team import add_person, store


def test_a_project_is_seen_only_once_it_is_shared_and_only_in_its_organization(roost):
    roost.ok("adopt")
    with add_person(roost, "ada", "owner") as ada, add_person(roost, "eve", organization="other") as eve:
        assert ada.ok("GET", "/projects") == []
        store(roost, "UPDATE projects SET shared_with = 'local'")
        assert [each["name"] for each in ada.ok("GET", "/projects")] == ["app"]
        assert eve.ok("GET", "/projects") == []
