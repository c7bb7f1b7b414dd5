"""A home from before there were organizations."""

import pytest

from tests.support.devices import Visitor
from tests.support.earlier_home import SECRET, shown_by, unpack_into


def as_far_as(old, new):
    """`new`, without the fields that `old` doesn't have."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(value, new[key]) for key, value in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


@pytest.mark.full
def test_a_single_users_home_opens_unchanged(roost):
    before = unpack_into(roost)
    settings = (roost.scratch / "home/settings.toml").read_text()
    assert as_far_as(before["shown"], shown_by(roost)) == before["shown"]
    assert roost.ok("diff", "fix").stdout == before["diff"]
    assert roost.ok("whoami").stdout == "you, the only user of this server\n"

    with Visitor(roost.client.server_status()["url"]) as phone:
        phone.headers["Authorization"] = f"Bearer {before['token']}"
        assert phone.get("/api/v1/sessions/1").json()["id"] == before["shown"]["sessions"][0]["id"]

    ran = roost.ok("run", "--worktree", "fix", "--", "sh", "-c", "cat notes.txt; printenv TOKEN")
    assert ran.stdout == f"Remember this\n{SECRET}\n"
    assert (roost.scratch / "home/settings.toml").read_text() == settings
