"""A client on another network, with no way to the server's home or socket, works through a proxy with TLS."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOSTILE, assert_accessible
from tests.support.cli import PATIENCE
from tests.support.dashboard import DETACH
from tests.support.nginx import behind_nginx
from tests.support.remote import FarLaptop, begin_login
from tests.support.repos import git, script
from tests.support.services import FILE_SERVER

pytestmark = [pytest.mark.full, pytest.mark.timeout(400)]

_FETCH = "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read().decode())"


@pytest.fixture
def site(roost):
    with behind_nginx(roost, name="127.0.0.1") as address:
        yield address


@pytest.fixture
def far(roost, site, browsers, git_url, tmp_path, system_path):
    port = int(site.rpartition(":")[2])
    with closing(FarLaptop(tmp_path / "far", system_path, git_url, roost, port)) as laptop:
        laptop.environment["ROOST_SILENCE_SECONDS"] = "3"
        yield laptop


def log_in_by_the_browser(roost, far, site, page):
    assert "is not trusted: self-signed certificate" in far.run("login", site).stderr
    trusting = "--ca", roost.scratch / "nginx/certificate.pem"
    denied, address = begin_login(far, site, *trusting, "--name", HOSTILE)
    page.goto(address)
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Deny").click()
    assert denied.wait(PATIENCE) == 1
    assert "The login was denied." in denied.stderr.read()

    approved, address = begin_login(far, site, *trusting, "--name", "Ada's laptop")
    code = address.rpartition("/")[2]
    page.goto("/login")
    page.get_by_label("The code that your terminal shows").fill(code.lower())
    page.keyboard.press("Enter")
    expect(page.get_by_text(code)).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("heading", name="Approved")).to_be_visible()
    assert approved.stdout.read().startswith(f"You are logged in to {site} as ")


def test_the_whole_flow_from_another_network_across_a_dropped_connection(roost, far, site, browsers):
    page = browsers.phone(ignore_https_errors=True)
    for hidden in (roost.home.database, roost.home.server_socket):
        assert Path(hidden).exists()
        assert subprocess.run(far.inside("test", "-e", hidden), check=False).returncode == 1
    log_in_by_the_browser(roost, far, site, page)

    # Launch, attach, and paste an image.
    picture = far.scratch / "clipboard.png"
    picture.write_bytes(b"\x89PNG" + os.urandom(300_000))
    script(far.scratch / "bin/xclip", f'case "$*" in *TARGETS) echo image/png;; *) cat {picture};; esac')
    desktop = {"DISPLAY": "stand-in", "PATH": f"{far.scratch}/bin:{far.environment['PATH']}"}
    steps = "write hello.txt Hello from afar\nsay Written"
    terminal = far.terminal("agent", "scripted", steps, "--name", "greet", env=desktop, columns=250)
    terminal.expect("as the project app.")
    [session] = far.json("sessions")
    roost.wait(session, "waiting")
    terminal.type("say \x16")
    terminal.expect(".png")
    terminal.type("\r")
    [pasted] = Path(roost.home.folder).glob("records/*/files/pasted-*.png")
    assert pasted.read_bytes() == picture.read_bytes()

    # A shell, a tunnel, and commands that follow something.
    shell = far.terminal("shell", "greet")
    shell.type("kept=$((6 * 7)); cat hello.txt\r")
    shell.expect("Hello from afar")
    far.ok("service", "add", "web", "--worktree", "greet", "--http", "--", "sh", "-c", FILE_SERVER)
    far.ok("service", "start", "web", "--worktree", "greet")
    tunnel = far.start("tunnel", "greet", text=True)
    address = tunnel.stdout.readline().split()[-1]
    fetch = far.inside(sys.executable, "-c", _FETCH, f"{address}/hello.txt")
    assert b"Hello from afar" in subprocess.check_output(fetch)
    go_on = roost.scratch / "go-on"
    os.mkfifo(go_on)
    piped = far.start("run", "--worktree", "greet", "--", "sh", "-c", f"echo one; cat {go_on}; exit 3")
    assert piped.stdout.readline() == b"one\n"
    logs = far.terminal("logs", session["id"], "-f")
    logs.expect(".png")
    written = logs.contents().count("Written")
    events = far.terminal("events", session["id"], "-f", columns=250)
    events.expect("session.activity")

    # The network goes without a word, and the work goes on.
    with far.offline():
        for each in (terminal, shell):
            each.expect("Reconnecting…")
        terminal.type("write blind.txt typed blind\r")
        go_on.write_text("two\n")
        roost.ok("send", session["id"], "run echo mean$(echo while)")
        roost.ok("rename", session["id"], "Renamed in the dark")
    terminal.expect("meanwhile")
    logs.expect("meanwhile")
    assert logs.contents().count("Written") == written
    events.expect("Renamed in the dark")
    assert (piped.stdout.read(), piped.wait(PATIENCE)) == (b"two\n", 3)
    shell.until(lambda: "Hello from afar" in shell.contents().partition("Reconnecting")[2])
    shell.type("echo is $kept; exit\r")
    shell.expect("is 42")
    assert shell.wait() == 0
    assert b"Hello from afar" in subprocess.check_output(fetch)
    tunnel.send_signal(signal.SIGINT)

    # So it does over a restart of the server, while the proxy answers for it.
    roost.ok("server", "restart")
    roost.ok("send", session["id"], "run echo re$(echo started)")
    terminal.expect("restarted")
    logs.expect("restarted")
    terminal.type(DETACH)
    assert terminal.wait() == 0

    # Review, pull and land.
    roost.wait(session, "waiting")
    patch = far.ok("diff", "greet").stdout
    assert "+Hello from afar" in patch
    assert "blind" not in patch
    far.ok("comment", "greet", "hello.txt:1", "Friendly")
    assert "Friendly" in far.ok("comments", "greet").stdout
    browser = browsers.stranger(site, ignore_https_errors=True)
    browser.goto(far.json("web", session["id"])["url"])
    expect(browser.get_by_text("Renamed in the dark").first).to_be_visible()
    far.ok("pull", "greet")
    assert git(far.repo, "show", "roost/greet:hello.txt") == "Hello from afar"
    far.ok("land", "greet", "--force")
    assert (
        git(roost.scratch / "remote/app.git", "show", f"{session['branch']}:hello.txt") == "Hello from afar"
    )

    # Revoking the login ends what it has open.
    terminal = far.terminal("attach", session["id"], "--no-tunnel")
    terminal.expect("restarted")
    page.goto("/settings/devices")
    page.get_by_role("button", name="Revoke Ada's laptop").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    for each in (terminal, logs, events):
        each.expect("has been revoked")
        assert each.wait() == 1
    assert terminal.settings() == terminal.settings_at_start
    assert not far.has_had_a_server
