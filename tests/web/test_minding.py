"""What roost does about limits and budgets, as the web app shows it."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, assert_fits
from tests.support.minding import autopilot_on, start_marked


@pytest.mark.full
def test_a_limit_says_what_comes_next_and_a_halt_offers_to_go_on(roost, page):
    autopilot_on(roost, task_tokens=1000)
    session = start_marked(roost, "quota 62 900\nlimit 3600", "call start_task {}\nfinish Done.")
    page.goto("/usage")
    card = page.get_by_role("list", name="Quotas").get_by_role("listitem")
    expect(card).to_contain_text("At its limit")
    expect(card.get_by_text("Resets")).to_have_count(2)  # the limit outlasts its window
    expect(card).to_contain_text("5 hours62% used")
    assert_accessible(page)
    assert_fits(page)

    page.goto(f"/sessions/{session['id']}")
    expect(page.get_by_text("roost will have it go on once the limit has reset.")).to_be_visible()
    expect(page.get_by_role("region", name="Hit a usage limit")).to_have_count(0)
    roost.ok("config", "set", "autopilot.task_tokens", "100")
    halt = page.get_by_role("region", name="Has reached a budget")
    expect(halt).to_contain_text("110 of 100 tokens")
    halt.get_by_role("button", name="Go on").click()
    assert roost.wait(session, "finished")["halt"] is None
