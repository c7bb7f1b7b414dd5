"""The VS Code extension, installed by `roost connect vscode` into the real code-server."""

import re
from contextlib import ExitStack, closing
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESK
from tests.support.cli import Cli
from tests.support.clouds import CLAUDE_LINK, CloudCli
from tests.support.desks import Desk, link_parts
from tests.support.nginx import behind_nginx
from tests.support.remote import log_in
from tests.support.repos import add_origin, git, make_repo
from tests.support.vscode import CodeServer, Window

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]

# An icon, a link that runs a command, Markdown, HTML, and shell syntax.
HOSTILE = "$(bug) [go](command:roost.stop) **b** <i>x</i> `id`;'\""


@pytest.fixture
def code_server(roost):
    editor = CodeServer(roost)
    path = f"{editor.program.parent}:{roost.environment['PATH']}"
    roost.home.make()
    with open(roost.home.path("port"), "w") as port:
        port.write("0")  # while this server is away, another test's would take the usual one
    roost.ok("connect", "vscode", "--editor", "code-server", env={"PATH": path})
    return editor


@pytest.fixture
def open_window(roost, chromium, code_server):
    with ExitStack() as stack:
        port = stack.enter_context(code_server.serving())
        # Not one of `browsers`: what VS Code logs and asks for is not the web app's doing.
        context = stack.enter_context(chromium.new_context(**DESK, ignore_https_errors=True))

        def open_window(host="127.0.0.1"):
            window = Window(context.new_page())
            window.page.goto(f"http://{host}:{port}/?folder={quote(str(roost.repo))}", timeout=120_000)
            window.show_sessions()
            return window

        yield open_window


def said(roost, session, text):
    roost.event(session, lambda event: (event["data"].get("waiting") or {}).get("reason") == text)


def as_typed(text):
    """Whole and in order, with nothing between its characters but the joiner that keeps it text."""
    return re.compile("\u2060?".join(map(re.escape, text)))


def followed(window, action):
    """The page that `action` opens, once the user has agreed to leave the editor."""
    with window.page.context.expect_page(timeout=60_000) as opened:
        action()
        window.decide("Open")
    return opened.value


def test_a_session_is_started_attached_answered_reviewed_opened_and_stopped(roost, open_window):
    roost.export_at_login({"SCRIPTED_MODELS": "sonnet"})
    roost.ok("agents", "add", "builder", "--harness", "scripted", "--effort", "low")
    window = open_window()
    page = window.page
    expect(page.get_by_role("tab", name="roost", exact=True)).to_be_visible()  # not "0 need you"
    window.view.get_by_role("button", name="New Session", exact=True).click()
    window.choose("builder")
    window.choose("Sonnet")
    expect(window.list.get_by_placeholder("Effort")).to_be_visible()
    expect(window.list.get_by_role("option").first).to_have_text(re.compile("Default.*low"))
    window.choose("Default")
    window.write("What should builder do", "write notes.txt Written by the agent")
    expect(window.terminal).to_contain_text("wrote notes.txt", timeout=60_000)
    [session] = roost.json("sessions")
    assert (session["project"], session["model"], session["effort"]) == ("app", "sonnet", "low")
    expect(window.row("#1")).to_contain_text("Your Turn")

    page.keyboard.type("say Typed in the editor\n")
    said(roost, session, "Typed in the editor")
    page.keyboard.press("Control+]")
    expect(window.terminal).to_be_hidden()

    roost.ok("send", session["id"], "ask rm -r build\nquestion Which?\n|Red\n|Blue\nsay Chose $ANSWER")
    expect(window.row("#1")).to_contain_text("Needs Permission")
    window.press_on("#1", "Answer")
    expect(window.dialog).to_contain_text("rm -r build")
    window.decide("Allow")
    expect(window.row("#1")).to_contain_text("Has a Question")
    window.status.click()
    window.choose("Which?")
    window.choose("Blue", among="Which?")
    expect(window.row("#1")).to_contain_text("Your Turn · Chose Blue")

    window.press_on("#1", "Attach")
    expect(window.terminal).to_contain_text("Chose Blue")

    app = followed(window, lambda: window.press_on("#1", "Review Change"))
    expect(app).to_have_url(re.compile(f"/sessions/{session['id']}/change"))
    expect(app.get_by_text("Written by the agent", exact=True)).to_be_visible()
    app.close()

    with page.context.expect_page() as opened:
        window.command("Open Worktree")
        window.choose("#1")
    opened.value.wait_for_url(re.compile("folder="), wait_until="commit")
    assert parse_qs(urlsplit(opened.value.url).query)["folder"][0].endswith(session["path"])
    opened.value.close()

    window.command("Stop Session")
    window.choose("#1")
    assert roost.wait(session, "ended")["ended"]["how"] == "stopped"
    expect(window.row("#1")).to_contain_text("Stopped")
    window.press_on("#1", "Resume")
    expect(window.row("#1").get_by_role("button", name="Attach", include_hidden=True)).to_be_attached()
    assert not roost.client.session(session["id"])["ended"]


def test_who_needs_the_user_comes_first_and_an_agents_text_stays_text(roost, open_window):
    roost.agent("pause 600", "--title", "Busy", until="working")
    make_repo(shop := roost.scratch / "shop")
    asks = roost.agent(f"ask {HOSTILE}\nquestion {HOSTILE}\nsay $ANSWER", "--title", HOSTILE, cwd=shop)
    roost.agent("pause 600", "--title", "Newer", until="working", cwd=shop)
    window = open_window()
    page = window.page
    expect(window.rows).to_contain_text(["shop", as_typed(HOSTILE), "Newer", "app", "Busy"])
    expect(window.status).to_have_text("roost: 1 needs you")

    def expect_only_text(part):
        expect(part).to_contain_text(as_typed(HOSTILE))
        expect(part.locator(".codicon-bug, strong, i, a:text-is('go')")).to_have_count(0)

    window.row("#2").get_by_text("#2").hover(position={"x": 5, "y": 5})
    expect_only_text(page.locator(".monaco-hover"))
    window.status.click()
    expect_only_text(window.list.get_by_role("option"))
    window.choose("#2")
    expect_only_text(window.dialog)
    window.decide("Allow")
    expect_only_text(window.notices)

    expect(window.row("#2")).to_contain_text("Has a Question")
    window.press_on("#2", "Answer")
    expect_only_text(window.list.locator(".quick-input-message"))
    # Meanwhile it is answered elsewhere. What was typed is refused, and kept.
    roost.ok("answer", asks["id"], "Green")
    said(roost, asks, "Green")
    window.write("go", "say Too late")
    expect(window.list).to_contain_text("no longer what the session waits for")
    expect(window.list.get_by_role("textbox")).to_have_value("say Too late")
    page.keyboard.press("Escape")

    expect(window.row("#2")).to_contain_text("Your Turn · Green")
    window.press_on("#2", "Attach")
    expect(window.terminal).to_contain_text("Green")
    expect_only_text(page.locator(".single-terminal-tab"))


def test_each_decision_reaches_the_agent_as_it_was_given(roost, open_window):
    session = roost.agent("say Ready", "--title", "Asker", "--chat")
    window = open_window()
    for button, reason, decision in [
        ("Always Allow", None, "always"),
        ("Deny", None, "deny"),
        ("Deny and Say Why…", "say Not that", "deny"),
    ]:
        before = roost.client.events()[-1]["number"]
        roost.ok("send", session["id"], f"ask Try {button}\nsay Allowed")
        expect(window.row("Asker")).to_contain_text(f"Try {button}")
        window.press_on("Asker", "Answer")
        window.decide(button)
        if reason:
            window.write("Say what to do instead", reason)
        given = roost.event(session, lambda event: event["type"] == "session.answered", before)["data"]
        assert (given["decision"], given["text"]) == (decision, reason)
        expect(window.row("Asker")).to_contain_text("Your Turn")
    spoken = [part["text"] for part in roost.client.transcript(session["id"]) if part["kind"] == "agent"]
    assert spoken.count("Allowed") == 1


def test_a_session_in_an_app_or_a_cloud_is_opened_there_and_gets_no_terminal(roost, open_window):
    (desk := Desk(roost)).linux_with_apps()
    roost.export_at_login({"DISPLAY": roost.environment["DISPLAY"]})
    add_origin(roost.repo, roost.scratch / "origin.git")
    CloudCli(roost, "claude")
    roost.ok("claude", "Far away", "--open", "cloud")
    window = open_window()
    window.page.context.route("https://claude.ai/**", lambda route: route.fulfill(body="A stand-in"))

    expect(window.row("Far away")).to_contain_text("In the Cloud")
    expect(followed(window, lambda: window.press_on("Far away", "Open in Its App"))).to_have_url(CLAUDE_LINK)
    window.command("Resume in Terminal")
    window.choose("Far away")
    expect(window.dialog).to_contain_text("no longer watches its cloud")
    window.decide("Cancel")

    window.command("New Session")
    window.choose("Codex", among="Agent")
    window.write("What should codex do", "Paint it")
    window.decide("Cancel")
    expect(window.list).to_contain_text("is not connected")
    window.page.keyboard.press("Enter")
    window.decide("Open Without")
    expect(window.row("Paint it")).to_contain_text("Send the first message")
    expect(window.notices).to_contain_text("won't hear from it")
    assert link_parts(*desk.called("xdg-open"))[1]["prompt"] == "Paint it"

    window.clear_notices()
    window.press_on("Paint it", "Open in Its App")
    window.decide("Connect and Open")
    expect(window.notices).to_contain_text("Send the first message in")
    assert "start_task" in link_parts(*desk.called("xdg-open"))[1]["prompt"]
    expect(window.terminal).to_have_count(0)


def test_it_says_when_roost_is_away_and_goes_on_when_it_is_back(roost, code_server, open_window):
    session = roost.agent("say One", "--title", "Steady")
    window = open_window()
    expect(window.row("Steady")).to_contain_text("One")

    roost.kill_server()
    expect(window.status).to_have_text("roost: not running")
    expect(window.rows).to_have_count(0)
    roost.ok("send", session["id"], "say Two")
    expect(window.row("Steady")).to_contain_text("Two")

    roost.ok("server", "stop")
    expect(window.view).to_contain_text("server is not running")
    assert not roost.client.server_status()["running"]
    window.view.get_by_role("button", name="Start the Server").click()
    expect(window.row("Steady")).to_contain_text("Two")

    code_server.configure({"roost.path": str(roost.scratch / "nowhere")})
    expect(window.status).to_have_text("roost: not installed")
    expect(window.view).to_contain_text("roost isn't installed")
    window.command("New Session")
    expect(window.notices).to_contain_text("roost.path names no program")
    window.view.get_by_role("button", name="Open Settings").click()
    expect(window.page.get_by_role("textbox", name="roost.path")).to_have_value(re.compile("/nowhere$"))
    code_server.configure({"roost.path": roost.argv()[0]})
    expect(window.row("Steady")).to_be_visible()


def test_a_browser_on_another_machine_reviews_at_the_public_address(roost, open_window):
    session = roost.agent("write notes.txt Written by the agent", "--title", "Notes")
    window = open_window("editor.test")
    window.press_on("Notes", "Review Change")
    expect(window.notices).to_contain_text(re.compile("on another machine.*server.listen"))

    with behind_nginx(roost) as site:
        roost.ok("server", "restart")
        expect(window.row("Notes")).to_be_visible()
        app = followed(window, lambda: (window.command("Review Change"), window.choose("Notes")))
        expect(app).to_have_url(re.compile(f"^{site}/sessions/{session['id']}/change"))
        expect(app.get_by_text("Written by the agent", exact=True)).to_be_visible()


def test_it_uses_the_server_that_roost_is_logged_in_to(roost, open_window, git_url, tmp_path, system_path):
    git(roost.repo, "remote", "add", "origin", git_url)
    roost.ok("server", "stop")  # installing the extension has started it
    with (
        closing(Cli(tmp_path / "server", system_path)) as server,
        behind_nginx(server, name="127.0.0.1") as site,
    ):
        server.export_at_login({"SCRIPTED_MODELS": "sonnet"})
        server.ok("agents", "add", "builder", "--harness", "scripted")
        log_in(roost, server, site, "--ca", server.scratch / "nginx/certificate.pem")
        window = open_window()
        window.view.get_by_role("button", name="New Session", exact=True).click()
        window.choose("builder")
        window.choose("Sonnet")
        window.choose("Default", among="Effort")
        window.write("What should builder do", "run echo far$(echo away)")
        expect(window.terminal).to_contain_text("faraway", timeout=90_000)
        assert [each["origin"] for each in server.client.projects()] == [git_url]

        server.ok("server", "stop")
        expect(window.status).to_contain_text("no answer")
        server.ok("rename", "1", "Back again")
        expect(window.row("Back again")).to_be_visible()
        assert not roost.json("--local", "server", "status")["running"]
