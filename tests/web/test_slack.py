"""Linking a Slack user in the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, assert_accessible, assert_fits


@pytest.mark.full
@pytest.mark.parametrize("device", ["page", "phone"])
def test_a_link_is_confirmed_once_and_can_be_taken_back(roost, request, device):
    page = request.getfixturevalue(device)
    link = roost.client.invite_slack_member(team="TACME", user="UADA", name=HOSTILE, team_name="Acme")
    page.goto(link)
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    expect(page.get_by_text("Nobody is linked")).to_have_text("Nobody is linked.")  # with no call to set up
    assert roost.client.slack_links() == []
    assert_accessible(page)
    assert_fits(page)
    page.get_by_role("button", name="Link it").click()
    expect(page.get_by_role("list", name="Linked accounts")).to_contain_text("UADA")

    page.goto(link)
    expect(page.get_by_text("That link has been used")).to_be_visible()
    page.get_by_role("button", name=f"Unlink {HOSTILE}").click()
    page.get_by_role("button", name="Unlink", exact=True).click()
    expect(page.get_by_text("Nobody is linked")).to_be_visible()
    assert roost.client.slack_links() == []
