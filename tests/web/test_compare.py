"""Starting a comparison in a browser, reading it side by side, and picking."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, assert_accessible, assert_fits
from tests.support.comparisons import contender, ready
from tests.support.landing import with_checks

ANSWER = '[check.answer]\nrun = "grep -qx 42 answer.txt"\n'


def right_and_wrong(roost):
    roost.configure("[checks]\nreturns = 0")
    with_checks(roost, ANSWER)
    hostile_file = f"write {HOSTILE.replace(' ', '_')} {HOSTILE}"
    right = f"write answer.txt 42\nwrite title.txt T\n{hostile_file}\nspend 900 100 0.25\nfinish {HOSTILE}"
    return *contender(roost, "Right", right), *contender(
        roost, "Wrong", "write answer.txt 41\nfinish It is 41."
    )


@pytest.mark.full
def test_a_task_is_compared_picked_and_the_pick_undone(roost, page):
    right_and_wrong(roost)
    key = roost.task(HOSTILE, "--done-when", HOSTILE, "--check", "1=test -e title.txt")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("No comparisons yet")).to_be_visible()
    page.get_by_role("button", name="New comparison").click()
    dialog = page.get_by_role("dialog", name="New comparison")
    dialog.get_by_role("combobox", name="Task").select_option(key)
    dialog.get_by_label("Contender A").select_option("Right")
    dialog.get_by_label("Contender B").select_option("Wrong")
    assert_accessible(page)
    dialog.get_by_role("button", name="Start").click()

    def cells(name):
        return (
            page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=name)).get_by_role("cell")
        )

    expect(page.get_by_text("Ready to pick")).to_be_visible()
    expect(cells("roost's checks")).to_contain_text(["Checks passed", "Checks failed"])
    expect(cells("The agent's claim")).to_contain_text([HOSTILE, "It is 41."])
    expect(cells("Done when 1")).to_contain_text(["Passed", "Failed"])
    expect(cells("Done when 1")).to_contain_text(["Met", "Met"])
    expect(cells("Change")).to_contain_text(["3 files", "1 file"])
    expect(cells("Cost").first).to_have_text("$0.25")
    assert_accessible(page)

    page.keyboard.press("2")
    answer = page.get_by_role("region", name="answer.txt")
    expect(answer.locator("[data-line=added]")).to_have_text("41")
    page.get_by_role("button", name="Swap the sides").click()
    page.reload()
    expect(answer.locator("[data-line=added]")).to_have_text("42")
    expect(page.get_by_role("region", name=HOSTILE.replace(" ", "_"))).to_contain_text(HOSTILE)
    assert_accessible(page)

    ready(roost, key)
    page.get_by_role("link", name="Inbox").click()
    expect(page.get_by_role("article")).to_have_count(1)
    page.get_by_role("button", name="Compare them").click()
    page.get_by_role("button", name="Pick B").click()
    expect(page.get_by_role("dialog")).to_contain_text("Its checks failed.")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Pick A").click()
    expect(cells("Status")).to_contain_text(["Execution Complete", "Archived"])
    assert roost.client.task(key)["status"] == "in_review"
    assert_accessible(page)
    page.get_by_role("button", name="Undo the pick").click()
    expect(page.get_by_text("Ready to pick")).to_be_visible()
    assert roost.client.task(key)["status"] == "in_progress"

    page.get_by_role("link", name="It is 41.").click()
    expect(page.get_by_role("link", name="Compare and pick")).to_be_visible()
    expect(page.get_by_role("button", name="Mark done")).to_have_count(0)
    page.goto("/board")
    expect(page.get_by_role("link", name="Pick one")).to_have_count(2)
    expect(page.get_by_role("button", name="Land", exact=True)).to_have_count(0)


@pytest.mark.full
def test_a_phone_shows_a_card_for_each_and_an_unreported_cost_is_not_zero(roost, phone):
    key = roost.json("compare", HOSTILE, *right_and_wrong(roost))["id"]
    ready(roost, key)
    phone.get_by_role("button", name="Compare them").click()
    wrong = phone.get_by_role("region", name="B · Wrong")
    expect(wrong).to_contain_text("Checks failed")
    expect(wrong).to_contain_text("CostNot reported")
    assert_fits(phone)
    assert_accessible(phone)

    phone.get_by_role("radio", name="Diff").click()
    phone.get_by_label("From").select_option("The base")
    expect(phone.get_by_role("region", name="Diff").get_by_role("region")).to_have_count(1)
    assert_fits(phone)
    phone.get_by_role("button", name="Pick", exact=True).click()
    phone.get_by_role("menuitem", name="Pick none").click()
    phone.get_by_role("button", name="Drop them all").click()
    phone.get_by_role("link", name="Compare", exact=True).click()
    expect(phone.get_by_role("list", name="Comparisons")).to_contain_text("Dropped")
    assert_fits(phone)
    assert roost.client.inbox() == []
