import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.leaks import SECRET
from tests.support.own_work import upload
from tests.support.team import add_person


def fill_in(page, button, *texts):
    page.get_by_role("button", name=button).click()
    dialog = page.get_by_role("dialog")
    for place, text in enumerate(texts):
        dialog.locator("input").nth(place).fill(text)
    dialog.get_by_role("button", name="Save").click()
    return dialog


@pytest.mark.full
def test_a_person_connects_and_removes_their_accounts(roost, browsers):
    alone = browsers.desk()
    alone.goto("/settings")
    expect(alone.get_by_role("link", name="Vaults")).to_be_visible()
    expect(alone.get_by_role("link", name="Accounts")).to_have_count(0)
    with add_person(roost, "ada") as ada:
        upload(ada, {".zshrc": "alias g=git\n"})
        page = browsers.stranger()
        page.add_init_script(f"localStorage.setItem('roost.token', '{ada.token}')")
        page.goto("/settings")
        page.get_by_role("link", name="Accounts").click()
        expect(fill_in(page, "Connect your Claude Code token", "two words")).to_contain_text("has spaces")
        assert_accessible(page)
        page.get_by_role("button", name="Cancel").click()
        expect(fill_in(page, "Connect your Claude Code token", SECRET)).to_be_hidden()
        expect(fill_in(page, "Add a token", "git.example.test", SECRET)).to_be_hidden()
        expect(fill_in(page, "Change your author", "Ada L <ada@example.test>")).to_be_hidden()
        page.get_by_role("button", name="Make a key").click()
        for text in (
            "Token for https://git.example.test",
            "Ada L <ada@",
            "ssh-ed25519 ",
            ".zshrc",
        ):
            expect(page.get_by_text(text)).to_be_visible()
        expect(page.get_by_role("button", name="Replace your Claude Code token")).to_be_visible()
        assert SECRET not in page.content() + page.evaluate("JSON.stringify(localStorage)")
        assert_accessible(page)
        page.set_viewport_size(PHONE["viewport"])
        assert_fits(page)

        page.get_by_role("button", name="Remove your Claude Code token").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(page.get_by_role("button", name="Connect your Claude Code token")).to_be_visible()
        assert not any(each["connected_at"] for each in ada.ok("GET", "/account")["providers"])
