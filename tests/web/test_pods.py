import pytest
from playwright.sync_api import expect


@pytest.mark.full
def test_kubernetes_is_offered_once_it_has_an_image(roost, browsers):
    roost.ok("adopt")
    page = browsers.desk()
    start, dialog = page.get_by_role("button", name="Start the first session"), page.get_by_role("dialog")
    start.click()
    expect(dialog.get_by_label("Where").get_by_role("option")).to_have_text(["Host", "Sandbox"])

    roost.client.set_setting("kubernetes.image", "app:1", project="app")
    page.goto("/")
    start.click()
    dialog.get_by_label("Where").select_option("Kubernetes")
    dialog.get_by_role("radio", name="Command").check()
    dialog.get_by_label("Command line").fill("true")
    dialog.get_by_role("button", name="Run", exact=True).click()
    expect(dialog).to_contain_text("kubernetes.runtime_image is empty")
    assert roost.client.worktrees() == []
