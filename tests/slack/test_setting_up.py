"""`roost slack`: the app, its tokens, and links."""

import json
import os
import socket
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from inline_snapshot import snapshot

from roost.client import Refusal
from roost.slack import process
from tests.support.devices import Visitor
from tests.support.slack import ADA, APP_TOKEN, BOB, BOT_TOKEN, link_for, set_up


def test_without_the_extra_it_says_how_to_get_it(roost):
    (hiding := roost.scratch / "hiding").mkdir()
    (hiding / "sitecustomize.py").write_text("import sys\nsys.modules['slack_sdk'] = None\n")
    without = {"PYTHONPATH": str(hiding)}
    assert roost.run("slack", "start", env=without).transcript == snapshot("""\
error: roost was installed without its Slack extra.
hint: In its checkout, run `uv tool install --force '.[slack]'`; with pipx, `pipx inject roost slack-sdk`.
[exit 1]\
""")
    link = roost.ok("slack", "manifest", "--link", "--name", "Ada & co", env=without).stdout.strip()
    described = json.loads(parse_qs(urlsplit(link).query)["manifest_json"][0])
    assert described["display_information"]["name"] == "Ada & co"
    assert described["features"]["bot_user"]["display_name"] == "ada-co"
    assert described["settings"]["socket_mode_enabled"]


@pytest.mark.full
def test_setup_checks_the_tokens_and_keeps_them_to_itself(roost, stand_in):
    def refusal(typed, *more):
        return roost.run("slack", "setup", "--api-url", stand_in.url, *more, stdin=typed).transcript

    assert refusal("", BOT_TOKEN) == snapshot("""\
error: A token can't be an argument: `ps` and your shell's history would show it.
hint: Run `roost slack setup`, and type the tokens or pipe them in.
[exit 2]\
""")
    assert refusal(BOT_TOKEN) == snapshot("""\
error: There must be one app-level token.
hint: It starts with xapp-. Make it under Basic Information, with the scope connections:write.
[exit 1]\
""")
    assert refusal(f"{BOT_TOKEN} {APP_TOKEN}x") == snapshot("""\
error: Slack refuses the app-level token (invalid_auth).
hint: Run `roost slack setup` again.
[exit 1]\
""")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/api/"
        assert refusal(f"{BOT_TOKEN} {APP_TOKEN}", "--api-url", url) == snapshot("""\
error: Slack can't be reached: Connection refused.
hint: Check the network.
[exit 1]\
""")
    stand_in.scopes.remove("chat:write")
    assert refusal(f"{BOT_TOKEN} {APP_TOKEN}") == snapshot("""\
error: The Slack app is not as roost needs it: the bot token lacks chat:write.
hint: Give it the manifest of `roost slack manifest`, and install it again.
[exit 1]\
""")
    assert roost.run("slack", "start").transcript == snapshot("""\
error: Slack is not set up.
hint: Run `roost slack setup`.
[exit 1]\
""")
    stand_in.scopes.add("chat:write")

    assert set_up(roost, stand_in, env={"SLACK_BOT_TOKEN": BOT_TOKEN, "OWN": "kept"}).transcript == snapshot("""\
Connected to Acme as @roost.
Nobody is linked. Send @roost a direct message to get your link.
`roost slack install` has it start at each login.
""")
    pid = roost.json("slack")["pid"]
    assert roost.json("slack", "start")["pid"] == pid
    roost.client.adopt(str(roost.repo))
    roost.client.redeem_slack_link(link_for(stand_in, ADA))
    root = stand_in.write(ADA, f"@roost harness=scripted run env\nsay Done with {APP_TOKEN}")
    stand_in.post(root, "Done with")
    [printed] = (part["output"] for part in roost.client.transcript("1") if part["kind"] == "tool")
    assert "OWN=kept" in printed
    files = (path for path in Path(roost.home.folder).rglob("*") if path.is_file())
    [holds] = (path for path in files if any(t.encode() in path.read_bytes() for t in (BOT_TOKEN, APP_TOKEN)))
    assert (holds.name, stat.S_IMODE(holds.stat().st_mode)) == ("slack.json", 0o600)
    assert psutil.Process(pid).cmdline()[1:] == ["-P", "-m", "roost.slack", "--detach"]

    assert roost.ok("slack", "forget").transcript == snapshot(
        "Deleted the tokens. To revoke them, delete the app in Slack.\n"
    )
    assert [roost.json("slack")[key] for key in ("set_up", "running")] == [False, False]


@pytest.mark.full
def test_a_link_works_once_and_only_for_someone_who_is_signed_in(roost, stand_in):
    set_up(roost, stand_in)
    replaced, link = link_for(stand_in, ADA), link_for(stand_in, ADA)
    assert not [each for each in stand_in.messages if "#link=" in json.dumps(each)]
    assert Visitor(link).post("/api/v1/slack/links", json={"link": link}).status_code == 401
    assert roost.run("slack", "link", link).transcript == snapshot("""\
error: That would let Ada (UADA) of Acme run agents as you.
hint: If that is you, add --yes.
[exit 1]\
""")
    assert roost.ok("slack", "link", link, "--yes").transcript == snapshot(
        "Linked Ada (UADA) of Acme. Ask again in Slack.\n"
    )
    roost.client.set_setting("slack.link_seconds", 0.01)
    expired = link_for(stand_in, BOB)
    assert [each["user"] for each in roost.json("slack")["links"]] == [ADA]
    for each in (replaced, link, expired):
        with pytest.raises(Refusal, match="has been used, has expired"):
            roost.client.redeem_slack_link(each)
    assert roost.client.sessions("all") == []


@pytest.mark.full
def test_it_is_set_up_in_a_terminal_and_starts_at_login(roost, stand_in):
    terminal = roost.terminal("slack", "setup", "--api-url", stand_in.url)
    for prompt, token in (("App-level token", APP_TOKEN), ("Bot token", BOT_TOKEN)):
        terminal.expect(prompt)
        terminal.type(f"{token}\r")
    terminal.expect("at each login")
    assert "stand-in" not in terminal.contents()
    roost.ok("slack", "stop")

    (programs := roost.scratch / "programs").mkdir()
    (programs / "systemctl").write_text(f'#!/bin/sh\necho "$@" >>{programs}/calls\n')
    (programs / "systemctl").chmod(0o755)
    path = {"PATH": f"{programs}{os.pathsep}{roost.environment['PATH']}"}
    unit = Path(roost.json("slack", "install", env=path)["path"])
    assert f'ExecStart="{sys.executable}" "-P" "-m" "roost.slack" "--at-login"' in unit.read_text()
    assert f"enable --now {unit.name}" in (programs / "calls").read_text()
    assert unit.name.startswith("roost-slack-")
    with subprocess.Popen(process.AT_LOGIN.command, env=roost.environment) as service:
        try:
            stand_in.until(lambda: stand_in.connections == 2)
            assert "#link=" in link_for(stand_in, ADA)
        finally:
            roost.ok("slack", "stop")
    assert service.returncode == 0  # or systemd would start it again
    roost.ok("slack", "uninstall", env=path)
    assert not unit.exists()
