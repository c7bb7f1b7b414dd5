"""The board, and starting a session from it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, assert_accessible, assert_fits
from tests.support.pictures import PNG
from tests.support.repos import git, make_repo


def lane(page, name):
    return page.get_by_role("region", name=name, exact=True)


def card(within, title):
    return within.get_by_role("listitem").filter(has_text=title)


def test_a_card_is_answered_and_moves_through_the_lanes(roost, page):
    session = roost.agent(f"ask {HOSTILE}\nwrite a.txt one\\ntwo\nsay Herons fish here", "--title", HOSTILE)
    asking = card(lane(page, "Execution"), HOSTILE)
    expect(asking).to_contain_text("Needs Permission")
    assert_accessible(page)

    asking.get_by_role("button", name="Allow").click()
    expect(asking).to_contain_text(re.compile(r"\+2 .*Your Turn"))
    roost.ok("finish", session["id"])
    handed_back = card(lane(page, "Proposal & Review"), HOSTILE)
    expect(handed_back).to_contain_text("Execution Complete")

    handed_back.hover()
    handed_back.get_by_role("button", name="Archive #1").click()
    card(lane(page, "Archived"), HOSTILE).get_by_role("button", name="Bring back").click()
    expect(handed_back).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("herons")
    expect(lane(page, "In conversations")).to_contain_text("Herons fish here")
    expect(handed_back).to_be_hidden()


@pytest.mark.full
def test_a_new_user_adopts_a_project_and_starts_a_session(roost, browsers):
    git(roost.repo, "branch", "release")
    page = browsers.desk()
    expect(page.get_by_text("No Agent can start yet")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("A folder's full path").fill(str(roost.repo))
    page.get_by_role("button", name="Adopt", exact=True).click()
    page.get_by_role("button", name="Start the first session").click()
    dialog = page.get_by_role("dialog", name="New Session")
    expect(dialog).to_contain_text("No Agent can start yet")

    roost.ok("agents", "add", "builder", "--harness", "scripted")
    roost.ok("agents", "add", "another", "--harness", "scripted", "--effort", "low")
    expect(dialog.get_by_role("list", name="Agents").get_by_role("button")).to_contain_text(
        ["builder", "another"]
    )
    dialog.get_by_label("Title").fill(HOSTILE)
    dialog.get_by_label("First message").fill("say Hello")
    dialog.locator("[type=file]").set_input_files({"name": HOSTILE, "mimeType": "image/png", "buffer": PNG})
    dialog.get_by_label("Base").fill("nowhere")
    dialog.get_by_role("button", name="Another Agent, model or effort").click()
    dialog.get_by_label("Effort").select_option("medium")
    dialog.get_by_role("button", name="More").click()
    dialog.get_by_label("Access").select_option("Readonly")

    page.reload()
    page.get_by_role("button", name="Start the first session").click()
    dialog.get_by_role("button", name="Start builder").click()
    expect(dialog.get_by_role("alert")).to_contain_text("no branch, tag or commit named nowhere")
    assert_accessible(page)
    dialog.get_by_label("Base").fill("release")
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(re.compile("/conversation"))
    first = roost.wait(roost.client.session("1"), "waiting")
    assert [first[name] for name in ("title", "agent", "effort", "readonly")] == [
        HOSTILE,
        "builder",
        "medium",
        True,
    ]
    assert roost.client.worktree(first["worktree"])["base"] == "release"
    assert len(first["messages"][0]["images"]) == 1

    page.get_by_role("button", name="New Session").click()
    expect(dialog.get_by_label("First message")).to_be_empty()
    dialog.get_by_role("combobox", name="Worktree").select_option(first["worktree"])
    dialog.get_by_role("radio", name="Terminal").check()
    slow = []
    page.context.route("**/TerminalTab-*.js", lambda route: slow.append(route))  # the service worker asks
    dialog.get_by_role("button", name="Start another").click()
    expect(page).to_have_url(re.compile("/terminal"))
    second = roost.client.session("2")
    assert [second[name] for name in ("worktree", "agent", "effort")] == [first["worktree"], "another", "low"]

    page.get_by_role("button", name="New Session").click()
    dialog.get_by_role("radio", name="Command").check()
    dialog.get_by_label("Command line").fill("echo a > a.txt && exit 3")
    slow.pop().continue_()
    expect(page.locator(".xterm")).to_contain_text("Scripted agent")
    expect(dialog.get_by_label("Command line")).to_be_focused()
    dialog.get_by_role("button", name="Run", exact=True).click()
    expect(card(page, "echo a > a.txt")).to_contain_text("Exited with 3")


@pytest.mark.full
def test_the_layouts_page_fold_filter_and_fit_a_phone(roost, browsers):
    make_repo(site := roost.scratch / "site")
    roost.json("run", "--title", HOSTILE, "--", "sh", "-c", "echo a > a.txt", cwd=site)
    for number in range(16):
        roost.client.launch(
            folder=str(roost.repo),
            name="jobs",
            title=f"Job {number}",
            arguments=["true"],
            environment=roost.environment,
        )
    page = browsers.desk()
    links = lane(page, "Execution").get_by_role("link")
    expect(links).to_have_count(15)
    page.get_by_role("button", name="Show 2 more").click()
    expect(links).to_have_count(17)

    page.get_by_role("radio", name="Classic").check()
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_title(re.compile("Job 14"))
    page.get_by_role("navigation", name="Board's projects").get_by_role("button", name="site").click()
    expect(links).to_have_text([HOSTILE])
    assert_accessible(page)

    page.get_by_role("radio", name="Compact").check()
    heading = lane(page, "In progress").get_by_role("button", name="In progress 1")
    heading.click()
    page.reload()
    expect(heading).to_have_attribute("aria-expanded", "false")

    phone = browsers.phone()
    phone.goto("/board?project=site")
    expect(card(lane(phone, "Execution"), HOSTILE)).to_be_visible()
    assert_fits(phone)
    phone.get_by_role("button", name="Recent changes").click()
    changed = phone.get_by_role("dialog", name="Recent changes").get_by_role("link", name=HOSTILE)
    expect(changed).to_contain_text("+1")
    assert_accessible(phone)
    changed.click()
    expect(phone).to_have_url(re.compile("/change"))
    expect(lane(phone, "Board")).to_be_hidden()
