"""Sessions that open in an agent's desktop app, and what goes to Windows from WSL."""

import base64
import json
import os
import plistlib
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from roost.agents.registry import HARNESSES
from roost.model.setting_types import Settings
from roost.workbench.opening import apps, terminals
from roost.workbench.opening.desk import Desk as RealDesk
from tests.support.desks import AWKWARD, Desk, link_parts, powershell_script
from tests.support.tools import Tools


@pytest.fixture
def desk(roost):
    return Desk(roost)


def test_with_only_the_app_a_task_opens_there_and_waits_for_the_check_in(roost, desk):
    desk.linux_with_apps()
    key = roost.task(AWKWARD)
    session = roost.json("task", "start", key, "Be brief", "--with", "claude", "--connect")
    [link] = desk.called("xdg-open")
    address, given = link_parts(link)
    assert (address, given["folder"]) == ("claude://code/new", session["path"])
    assert given["q"].startswith(f"APP-1: {AWKWARD}\n\nBe brief\n\nCall the start_task tool")
    assert (session["badge"]["label"], session["app"]) == ("Send the first message", "Claude Desktop")
    assert [item["kind"] for item in roost.json("inbox")] == ["first_message"]

    server = json.loads((roost.user_home / ".claude.json").read_text())["mcpServers"]["roost"]
    with Tools([server["command"], *server["args"]], server["env"], roost.user_home) as tools:
        named = re.search(r'session "(\w+)"', given["q"])[1]
        assert tools.call("start_task", session=named)["task"]["key"] == key
        assert roost.client.session(session["id"])["activity"] == "unknown"
        assert not roost.json("inbox")
        Path(session["path"], "new.txt").write_text("made in the app")
        roost.event(None, lambda event: event["data"].get("reason") == "change")
        tools.call("finish_task", session=named, summary="Made it", outcome="done", verify="Look")
    assert [file["path"] for file in roost.client.session(named)["report"]["files"]] == ["new.txt"]


@pytest.mark.full
def test_an_app_that_is_not_connected_is_offered_that_and_else_told_everything(roost, desk):
    desk.linux_with_apps()
    folder = desk.awkward_repo()
    key = roost.json("task", "add", AWKWARD, "--description", "Why", "--done-when", "It works", cwd=folder)[
        "key"
    ]
    terminal = roost.terminal("task", "start", key, "--with", "codex", "--open", "app", "--here", cwd=folder)
    terminal.expect("Connect it first?")
    assert not roost.client.sessions()
    terminal.type(b"n\r")
    assert terminal.wait() == 0
    prompt = f"{key}: {AWKWARD}\n\nWhy\n\nDone when:\n- It works"
    assert link_parts(*desk.called("xdg-open")) == ("codex://new", {"path": str(folder), "prompt": prompt})
    assert not (roost.user_home / ".codex").exists()

    roost.ok("open", key, "--connect")
    assert "start_task" in link_parts(*desk.called("xdg-open"))[1]["prompt"]
    assert "[mcp_servers.roost]" in (roost.user_home / ".codex/config.toml").read_text()
    finished = roost.json("finish", key)
    assert (finished["stage"], finished["waiting"]) == ("finished", None)
    other = roost.json("claude", "--open", "app")
    assert roost.json("close", other["id"])["badge"]["label"] == "Closed"
    unsent = roost.json("task", "start", key := roost.task(), "--with", "claude")
    roost.ok("task", "done", key)
    unsent = roost.client.session(unsent["id"])
    assert (unsent["stage"], unsent["waiting"]) == ("done", None)


@pytest.mark.full
def test_commands_say_which_app_has_it_and_a_reply_reaches_one_that_is_not_connected(roost, desk):
    desk.linux_with_apps()
    refused = roost.run("claude", "--readonly").stderr
    assert "Claude Code is not installed" in refused
    assert "from editing" in refused
    roost.ok("preset", "run", "session", "--set", "message=Hello")
    assert link_parts(*desk.called("xdg-open"))[1]["q"] == "Hello"

    roost.ok("task", "start", key := roost.task(), "--with", "codex")
    for command in (["attach"], ["stop"], ["interrupt"], ["send", "Hi"], ["set", "--effort", "high"]):
        assert "is in Codex Desktop." in roost.run(command[0], key, *command[1:]).stderr
    assert "is in Codex Desktop." in roost.run("worktrees", "rm", key.lower()).stderr
    assert "outside roost" not in roost.ok("show", key).stdout
    roost.ok("finish", key)
    assert "if the app isn't connected, paste your text" in roost.ok("task", "changes", key, "Shorter").stderr
    assert "begins a new conversation" in roost.ok("open", key).stderr
    assert link_parts(*desk.called("xdg-open"))[1]["prompt"].endswith("work so far:\nShorter")
    said = roost.ok("resume", key, "--with", "scripted", "--detach").stderr
    assert "If its agent still works in Codex Desktop, stop it there." in said


@pytest.mark.full
def test_an_app_that_cannot_open_leaves_nothing_behind(roost, desk):
    key = roost.task()

    def refusal(*flags, harness="claude"):
        result = roost.run("task", "start", key, "--with", harness, "--open", "app", *flags)
        assert result.status
        return result.stderr

    assert "Claude Desktop was not found" in refusal()
    desk.linux_with_apps()
    assert "has no desktop app" in refusal(harness="pi")
    assert "from editing" in refusal("--readonly")
    assert "works on the host" in refusal("--place", "sandbox")
    desk.record("xdg-open", then="exit 4")
    assert "xdg-open failed: status 4" in refusal()
    assert (roost.json("sessions", "--all"), roost.json("worktrees")) == ([], [])
    assert roost.client.task(key)["status"] == "todo"
    [found] = (fact["detail"] for fact in roost.json("doctor") if fact["name"] == "desktop apps")
    assert found == "Claude Desktop: claude.desktop; Codex Desktop: codex.desktop"


@pytest.mark.full
def test_from_wsl_the_app_and_links_open_on_windows(roost, desk):
    profile, folder = desk.wsl(), desk.awkward_repo()
    roost.ok("claude", AWKWARD, "--here", "--connect", cwd=folder)
    assert desk.called("reg.exe") == ["query", r"HKCR\claude"]
    handler, link = desk.called("rundll32.exe")
    given, share = link_parts(link)[1], r"\\wsl.localhost\Ubuntu-24.04"
    assert (handler, given["folder"]) == (
        "url.dll,FileProtocolHandler",
        share + str(folder).replace("/", "\\"),
    )
    assert given["q"].startswith(AWKWARD)
    server = json.loads((profile / ".claude.json").read_text())["mcpServers"]["roost"]
    assert [server["command"], *server["args"][:2]] == ["wsl.exe", "-d", "Ubuntu-24.04"]
    with Tools(server["args"][server["args"].index("--exec") + 1 :], {}, folder) as tools:
        tools.call("start_task", session=(named := re.search(r'session "(\w+)"', given["q"])[1]))
        (folder / "shot.png").write_bytes(b"\x89PNG\r\n\x1a\n")
        tools.call("attach_image", session=named, path=given["folder"] + r"\shot.png", caption="After")
    roost.ok("connect", "claude", "--undo")
    assert not (profile / ".claude.json").exists()

    roost.ok("codex", long := "日本語 " * 500)
    pointer = link_parts(desk.called("rundll32.exe")[1])[1]["prompt"]
    path = re.search(rf"{re.escape(share)}(.*\.md)", pointer)[1].replace("\\", "/")
    assert Path(path).read_text() == long

    roost.ok("web")
    assert "#code=" in desk.called("rundll32.exe")[1]


@pytest.mark.full
def test_from_wsl_a_notification_is_a_toast(roost, desk):
    desk.wsl()
    os.mkfifo(shown := roost.scratch / "shown")
    desk.record("powershell.exe", then=f"echo > {shown}")
    session = roost.agent(f"ask <b>{AWKWARD}", "--title", "‘a’ & b")  # noqa: RUF001 - PowerShell's other quotes
    shown.read_text()
    script = powershell_script(desk.called("powershell.exe"))
    toast = ElementTree.fromstring(base64.b64decode(re.search(r"FromBase64String\('(.*?)'", script)[1]))
    title, body = (text.text for text in toast.iter("text"))
    assert script.isascii()
    assert title.startswith(session["title"])
    assert f"<b>{AWKWARD}" in body
    assert toast.get("launch").endswith(f"/sessions/{session['id']}")


async def test_on_macos_an_app_is_found_by_its_scheme_and_opened(roost, desk):
    desk.record("open", "osascript")
    mac = RealDesk(roost.environment, Settings({"timeouts.open_seconds": 60}), platform="darwin")
    app = HARNESSES["codex"].facts.app
    for name, scheme in (("Codex.app", "other"), ("ChatGPT.app", "codex")):
        (contents := roost.user_home / "Applications" / name / "Contents").mkdir(parents=True)
        kinds = {"CFBundleURLTypes": [{"CFBundleURLSchemes": [scheme]}]}
        (contents / "Info.plist").write_bytes(plistlib.dumps(kinds))
    assert await apps.find_app(mac, app) == str(contents.parent)
    await mac.open_link(app.link(f"/{AWKWARD}", AWKWARD))
    assert link_parts(*desk.called("open")) == ("codex://new", {"path": f"/{AWKWARD}", "prompt": AWKWARD})
    assert terminals.find_terminal(mac).title == "Terminal"
    roost.environment["TERM_PROGRAM"] = "iTerm.app"
    assert terminals.find_terminal(mac).title == "iTerm"
