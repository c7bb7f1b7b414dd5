"""ACP agents, played by a stand-in that is built on the protocol's official package."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.repos import script

STAND_IN = Path(__file__).parents[1] / "support/acp_agent.py"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@pytest.fixture
def heard(roost):
    """Returns what the stand-in has got, all of which the package must have understood."""
    log = roost.scratch / "heard.jsonl"

    def read():
        messages = [json.loads(line) for line in log.read_text().splitlines()]
        assert [each.get("understood") for each in messages] == [each.get("params") for each in messages]
        return messages

    return read


def command(roost, *traits):
    return shlex.join([sys.executable, str(STAND_IN), str(roost.scratch / "heard.jsonl"), *traits])


def launch(roost, *arguments, traits=()):
    roost.ok("config", "set", "acp.mine.command", command(roost, *traits))
    done = roost.ok("agent", "mine", *arguments, "--detach", "--json")
    return json.loads(done.stdout), done.stderr


def waiting(roost, session):
    roost.ok("wait", session["id"], "--until", "waiting", "--timeout", "45")
    shown = roost.json("show", session["id"])["waiting"]
    return shown["kind"], shown["reason"]


def after(roost, session, verb, *arguments):
    roost.ok(verb, session["id"], *arguments)
    return waiting(roost, session)


def test_a_conversation_is_held_and_continued(roost, heard):
    picture = roost.scratch / "picture.png"
    picture.write_bytes(PNG)
    session, _ = launch(roost, "/look", "--image", picture, "--ask", "--model", "large", "--effort", "high")
    assert waiting(roost, session) == ("turn_ended", "default large high")
    assert after(roost, session, "send", "write a.txt") == ("permission", f"edit: {session['path']}/a.txt")
    assert after(roost, session, "answer", "--allow") == ("turn_ended", "I wrote it.")
    assert after(roost, session, "send", "ask Which colour?") == ("question", "Which colour?")
    assert after(roost, session, "answer", "blue") == ("turn_ended", "Blue then.")
    assert after(roost, session, "send", "tools finish_task") == ("turn_ended", "roost has finish_task.")
    roost.ok("send", session["id"], "hang")
    assert after(roost, session, "interrupt")[0] == "turn_ended"

    roost.ok("stop", session["id"])
    roost.ok("set", session["id"], "--model", "small")
    assert after(roost, session, "resume", "Go on", "--detach") == ("turn_ended", "default small high")
    assert "session/load" in [message.get("method") for message in heard()]
    parts = roost.json("transcript", session["id"])
    assert [part["state"] for part in parts if part["kind"] == "tool"] == ["done", "interrupted"]
    assert (parts[0]["text"], len(parts[0]["images"])) == ("/look", 1)
    assert "From the history." not in json.dumps(parts)
    assert roost.json("show", session["id"])["usage"]["tokens"] == 5 * 15


@pytest.mark.full
def test_readonly_is_best_effort_and_an_agent_that_forgets_is_briefed(roost, heard):
    session, notices = launch(roost, "write a.txt", "--readonly", "--approvals", "none", traits=["forgetful"])
    assert "enforce" in notices
    assert waiting(roost, session) == ("turn_ended", "I may not.")
    assert not Path(session["path"], "a.txt").exists()
    roost.ok("stop", session["id"])
    assert after(roost, session, "resume", "Go on", "--detach") == ("turn_ended", "plan small low")
    assert "I may not." in json.dumps(heard()[-1]["params"]["prompt"])


@pytest.mark.full
def test_a_message_waits_for_the_login(roost):
    session, _ = launch(roost, "Hello", traits=["signed-out"])
    assert waiting(roost, session) == snapshot(
        (
            "sign_in",
            "Authentication required. Sign in (Run `stand-in login`), then stop and resume the session.",
        )
    )
    roost.ok("config", "set", "acp.mine.command", command(roost))
    roost.ok("stop", session["id"])
    assert after(roost, session, "resume", "--detach") == ("turn_ended", "auto small low")


@pytest.mark.full
def test_doctor_and_models_ask_only_the_agents_that_are_installed_or_set(roost, heard):
    script(roost.scratch / "bin/goose", f"exec {command(roost)}")
    installed = {"PATH": f"{roost.scratch}/bin:{roost.environment['PATH']}"}
    roost.ok("config", "set", "acp.mine.command", "nowhere --acp")
    facts = {fact["name"]: fact for fact in roost.json("doctor", env=installed)}
    assert facts["goose"]["detail"] == f"3.1.4 (untested), at {roost.scratch}/bin/goose"
    assert "acp.mine.command" in facts["mine"]["fix"]
    assert facts["mine"]["detail"].endswith("to run (untested)")
    assert "gemini" not in facts
    assert all("tested with" in facts[name]["detail"] for name in ("claude", "codex", "opencode", "pi"))
    [offer] = roost.json("models", "goose", env=installed)
    assert [(model["id"], model["default"]) for model in offer["models"]] == [
        ("small", True),
        ("large", False),
    ]
    assert [message["method"] for message in heard()] == ["initialize", "initialize", "session/new"]


@pytest.mark.full
def test_the_remedy_for_a_missing_agent_keeps_the_arguments_that_it_needs(roost):
    roost.ok("config", "set", "acp.gemini.command", "nowhere --acp")
    assert roost.run("agent", "gemini", "Hello").transcript == snapshot("""\
error: Gemini CLI is not installed: there is no program nowhere to run.
hint: Install it as its makers describe. Or run `roost config set acp.gemini.command 'PATH --acp'`.
[exit 1]\
""")


def test_only_the_name_in_an_agents_setting_is_free(roost):
    assert roost.ok("config", "get", "acp.gemini.command").stdout == "gemini --acp\n"
    assert "Did you mean acp.mine.command?" in roost.run("config", "set", "acp.Mine.command", "mine").stderr
    roost.ok("config", "set", "acp.mine.command", "mine acp")
    assert [each["key"] for each in roost.json("config") if "acp" in each["key"]] == ["acp.mine.command"]
    assert roost.run("config", "set", "acp.mine.comand", "mine").transcript == snapshot("""\
error: There is no setting named acp.mine.comand.
hint: Did you mean acp.mine.command?
[exit 1]\
""")
    assert roost.run("config", "set", "acp.claude.command", "mine").transcript == snapshot("""\
error: There is no setting named acp.claude.command.
hint: Did you mean harness.claude.command?
[exit 1]\
""")
    roost.ok("config", "unset", "acp.mine.command")
    assert "There is no harness named mine." in roost.run("agent", "mine", "Hello").stderr
