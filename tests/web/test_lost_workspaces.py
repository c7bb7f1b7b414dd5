"""A session whose workspace is out of reach."""

import pytest
from playwright.sync_api import expect

from tests.support.fleeting import serving

pytestmark = pytest.mark.full


@pytest.fixture
def fates(roost):
    with serving(roost) as fates:
        yield fates


def test_the_inbox_gives_the_reason_and_asks_before_giving_up(roost, fates, page):
    session = roost.agent("say Done", "--title", "Far away")
    fates.cut_off(first := f"{session['worktree_id']}-1", "Its node <b>does not</b> answer.")
    page.goto("/inbox")
    row = page.get_by_role("article", name="Far away")
    expect(row).to_contain_text("Its node <b>does not</b> answer.")
    row.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Give up on its workspace?")).to_be_visible()
    assert fates.existing() == [first]
    page.get_by_role("button", name="Resume anyway").click()
    given_up = roost.event(None, lambda event: event["type"] == "workspace.abandoned")
    roost.event(session, lambda event: event["data"].get("activity") == "waiting", given_up["number"])
    assert len(fates.existing()) == 2
