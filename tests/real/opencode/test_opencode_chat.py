"""opencode as a chat. It takes many seconds to start, so each test goes through a lot with one launch."""

import json

import httpx
import psutil
import pytest

from tests.real.parts import parts
from tests.support.models.steps import Ask, Call, Delegate, Fail, Hold, Run, Say, Write

pytestmark = pytest.mark.full


def is_asked(session, reason):
    return session.until(lambda shown: shown["waiting"] and reason in shown["waiting"]["reason"])["waiting"]


def test_permissions_questions_steering_and_failures(roost, sessions, opencode):
    model, prompt = opencode.model, "/init " + "long " * 40_000 + "end"
    model.will(Write("a.txt", "old\n"), Write("a.txt", "new\n"), Run('echo "[$OPENCODE_SERVER_PASSWORD]"'))
    model.will(Delegate("Look"), Run("mkdir d"), Say("Looked."), Ask("Which colour?", ("Red", "Blue")))
    model.will(held := Hold(Say("Done.", thought="That is all.")), Say("Steered."))
    options = ("--chat", "--model", "scripted/deep", "--effort", "high")
    session = sessions.launch(opencode, *options, "--prompt-file", "-", stdin=prompt)
    assert "echo" in session.waits_for("permission")
    assert model.requests[0].user_texts[-1].endswith(prompt)
    assert "roost_finish_task" in model.requests[0].tools
    roost.ok("answer", session.id, "--allow")
    assert is_asked(session, "mkdir d")["kind"] == "permission"
    roost.ok("answer", session.id, "--deny", "No folders, please")
    assert is_asked(session, "Which colour?")["choices"] == ["Red", "Blue"]
    roost.ok("answer", session.id, "Vermilion")
    held.wait_until_reached()
    assert "Vermilion" in model.requests[-1].text
    roost.ok("send", session.id, "Mind the tests", "--now")
    assert session.messages()[-1] == ("Mind the tests", "delivered")
    held.release()
    session.ends_its_turn("Steered.")
    assert (model.requests[-1].model, model.requests[-1].effort) == ("deep", "high")
    assert not (session.path / "d").exists()

    calls = parts(roost, session, "tool")
    assert [call["action"] for call in calls] == ["edit", "edit", "run", "delegate"]
    assert calls[1]["diff"].endswith("-old\n+new\n")
    assert calls[2]["output"].strip() == "[]"
    said = [part["text"] for part in parts(roost, session, "user", "reasoning", "agent")]
    assert said == [prompt, "Mind the tests", "That is all.", "Done.", "Steered."]
    assert len(parts(roost, session, "summary")) == 1
    session.has_used_what_the_model_reported()
    dollars = sum(tokens.fresh * 0.001 + tokens.output * 0.002 for tokens in model.reported)
    session.until(lambda shown: shown["usage"]["cost"] == pytest.approx(dollars))

    roost.ok("set", session.id, "--model", "scripted/plain")
    model.will(Fail(401, "That key is wrong"), Run("touch e"))
    roost.ok("send", session.id, "Go on")
    assert is_asked(session, "That key is wrong")["kind"] == "sign_in"
    roost.ok("send", session.id, "Once more")
    is_asked(session, "touch e")
    roost.ok("interrupt", session.id)
    session.waits_for("turn_ended")
    assert parts(roost, session, "summary")[-1]["outcome"] == "interrupted"
    assert model.requests[-1].model == "plain"


def test_readonly_comes_and_goes_and_nothing_is_asked_or_left_open(roost, sessions, opencode):
    model = opencode.model
    options = ("--chat", "--readonly", "--approvals", "none", "--model", "scripted/deep")
    session = sessions.turn(opencode, "Write", *options, steps=[Write("a", "a"), Run("touch b")])
    assert model.requests[0].effort is None
    assert [name for name in "ab" if (session.path / name).exists()] == []

    started = psutil.Process(session.shown()["processes"][-1]["pid"])
    sockets = [each for one in (started, *started.children(recursive=True)) for each in one.net_connections()]
    ports = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
    path = "session" if opencode.major == 1 else "api/session"
    assert {httpx.get(f"http://127.0.0.1:{port}/{path}", trust_env=False).status_code for port in ports} == {
        401
    }

    opencode.configure(permission={"bash": "ask"})
    roost.ok("set", session.id, "--edit")
    model.will(Write("a", "a"), Delegate("Touch"), Run("touch b"), Say("Touched."), Say("Both."))
    roost.ok("send", session.id, "Now you may")
    session.ends_its_turn("Both.")
    assert [name for name in "ab" if (session.path / name).exists()] == ["a", "b"]
    assert "Done." in model.requests[-1].text
    assert [part["text"] for part in parts(roost, session, "agent")] == ["Done.", "Both."]
    session.has_used_what_the_model_reported()


@pytest.mark.parametrize("major", [2])
def test_a_turn_that_background_work_wakes_is_followed(roost, sessions, opencode):
    waits = Call("shell", {"command": "until [ -e go ]; do sleep 0.1; done", "background": True})
    opencode.model.will(waits, Say("It runs."), Run("touch woken"), Say("It has ended."))
    session = sessions.launch(opencode, "Start it", "--chat")
    session.waits_for("permission")
    roost.ok("answer", session.id, "--allow")
    session.until(lambda shown: "It runs." in json.dumps(parts(roost, session, "agent")))
    (session.path / "go").touch()
    is_asked(session, "touch woken")
    roost.ok("answer", session.id, "--allow")
    session.ends_its_turn("It has ended.")
    assert [part["text"] for part in parts(roost, session, "agent")] == ["It runs.", "It has ended."]
    assert parts(roost, session, "tool")[-1]["subject"] == "touch woken"
