"""Inviting, joining, and managing people."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, PHONE, assert_accessible, assert_fits
from tests.support.repos import add_origin
from tests.support.team import add_person


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


@pytest.mark.full
def test_someone_is_invited_joins_on_a_phone_and_is_removed(roost, browsers, page):
    page.goto("/settings/devices")
    sections = page.get_by_role("navigation", name="Settings")
    page.get_by_role("link", name="Invite someone").click()
    expect(sections).not_to_contain_text("Audit log")
    press(page, "Invite someone")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("host is refused")
    dialog.get_by_label("For whom").fill(HOSTILE)
    press(dialog, "Make a link")
    link = dialog.get_by_text("#join=").inner_text()
    press(dialog, "Done")
    expect(page.get_by_role("list", name="Open invitations")).to_contain_text(HOSTILE)

    phone = browsers.stranger(**PHONE)
    phone.goto(link)
    phone.get_by_label("Your name").fill("two words")
    press(phone, "Join")
    expect(phone.get_by_role("alert")).to_contain_text("That can't be a name.")
    assert_accessible(phone)
    phone.get_by_label("Your name").fill("ada")
    press(phone, "Join")
    expect(phone.get_by_role("navigation").first).to_be_visible()

    roost.client.set_setting("worktrees.branch", "team/{name}", organization="team")
    phone.goto("/settings/defaults?find=worktrees")
    expect(phone.get_by_text("Set for the organization")).to_be_visible()
    expect(phone.get_by_label("worktrees.branch", exact=True)).to_be_disabled()

    press(page, "Manage ada")
    page.get_by_role("menuitem", name="Make an owner").click()
    press(page, "Change the role")
    expect(phone.get_by_label("worktrees.branch", exact=True)).to_be_enabled()
    phone.goto("/settings/audit")
    expect(phone.get_by_role("list", name="Audit log")).to_contain_text("Made ada an owner")
    assert_fits(phone)

    press(page, "Manage ada")
    page.get_by_role("menuitem", name="Remove").click()
    press(page.get_by_role("dialog"), "Remove")
    expect(phone.get_by_role("heading", name="Sign in to roost")).to_be_visible()
    expect(page.get_by_role("list", name="People")).to_contain_text("Removed")
    assert_accessible(page)


@pytest.mark.full
def test_a_viewer_is_offered_only_reading_until_control_is_shared(roost, browsers, page):
    roost.ok("adopt", f"file://{add_origin(roost.repo, roost.scratch / 'app.git')}")
    with add_person(roost, "ada") as ada:
        link = ada.ok("POST", "/devices/pairings")["url"]
    roost.client.rename_me("grace")
    session = roost.agent("write notes.txt Mine\nask May I", "--project", "app", cwd=roost.scratch)
    page.goto("/settings/projects?open=app")
    press(page, "Share")
    press(page.get_by_role("dialog"), "Share")
    expect(page.get_by_text("Shared with the organization")).to_be_visible()

    viewer = browsers.stranger(**PHONE)
    viewer.goto(link)
    expect(viewer.get_by_role("navigation").first).to_be_visible()
    viewer.goto("/board")
    expect(viewer.get_by_text("app · grace")).to_be_visible()
    viewer.goto(f"/sessions/{session['id']}/terminal")
    expect(viewer.get_by_role("region", name="Terminal screen")).to_contain_text("May I")
    viewer.get_by_role("link", name="Conversation").click()
    expect(viewer.get_by_text("This session belongs to grace.")).to_be_visible()
    expect(viewer.get_by_text("Needs permission").last).to_be_visible()
    expect(viewer.get_by_role("article", name="grace")).to_contain_text("write notes.txt")
    offers = viewer.get_by_role("button", name=re.compile("^(Allow|Session menu)"))
    expect(offers).to_have_count(0)
    assert_fits(viewer)
    roost.ok("comment", session["id"], "notes.txt:1", "Mine alone")
    viewer.get_by_role("link", name="Change").click()
    comment = viewer.get_by_role("article", name="Comment 1")
    expect(comment).to_contain_text("Mine alone")
    expect(comment.get_by_role("button")).to_have_count(0)
    viewer.get_by_role("link", name="Conversation").click()

    page.goto(f"/sessions/{session['id']}")
    press(page, "Yours")
    page.get_by_role("switch", name="ada has control").click()
    expect(offers).to_have_count(2)
    assert_accessible(page)


@pytest.mark.full
def test_a_viewer_is_offered_no_change_to_a_colleagues_task_or_comparison(roost, browsers):
    roost.ok("adopt", f"file://{add_origin(roost.repo, roost.scratch / 'app.git')}")
    with add_person(roost, "ada") as ada:
        link = ada.ok("POST", "/devices/pairings")["url"]
    roost.client.rename_me("grace")
    roost.ok("share", "--project", "app")
    free, marked, compared = (
        roost.client.add_task(
            project="app", title=title, add_subtasks=["First"], autopilot=title == "Marked"
        )["key"]
        for title in ("Free", "Marked", "Compared")
    )
    roost.ok("compare", compared, "--with", "scripted", "--with", "scripted", cwd=roost.scratch)

    viewer = browsers.stranger()
    viewer.goto(link)
    expect(viewer.get_by_role("navigation").first).to_be_visible()
    changes = viewer.get_by_role("button", name=re.compile("^(Edit|Status: |Remove First)"))
    viewer.goto(f"/tasks/{free}")
    expect(changes).to_have_count(3)
    for key in (marked, compared):
        viewer.goto(f"/tasks/{key}")
        expect(viewer.get_by_text("grace has this task")).to_be_visible()
        expect(changes).to_have_count(0)
        expect(viewer.get_by_role("checkbox", name="First")).to_be_disabled()
    assert_accessible(viewer)

    viewer.get_by_role("link", name="Compare them").click()
    expect(viewer.get_by_text("grace picks")).to_be_visible()
    expect(viewer.get_by_role("button", name="Pick")).to_have_count(0)

    viewer.goto("/autopilot")
    expect(viewer.get_by_role("switch", name=f"Autopilot may start {marked}")).to_be_disabled()
    expect(viewer.get_by_role("switch", name=f"Autopilot may start {free}")).to_be_enabled()
