"""opencode takes many seconds to start, so each test goes through a lot with one launch."""

import re

import pytest

from tests.real.test_task_path import finish, start, tool
from tests.support.models.steps import Ask, Delegate, Fail, Hold, Run, Say, Write


@pytest.mark.parametrize("major", [pytest.param(1, marks=pytest.mark.full), 2])
def test_a_task_is_handed_back_and_its_conversation_resumed(roost, opencode):
    model = opencode.model
    model.will(
        tool("start_task"), Write("greeting.txt", "hello\n"), finish("It greets."), Say("Handed back.")
    )
    (roost.repo / "AGENTS.md").write_text("Always be polite.\n")
    _, session = start(roost, opencode, "--model", "scripted/deep")
    session.ends_its_turn("Handed back.")
    assert "There is a greeting" in model.requests[-1].text
    assert "Always be polite." in model.requests[0].text
    assert [file["path"] for file in session.wait("finished")["report"]["files"]] == ["greeting.txt"]
    session.has_used_what_the_model_reported()
    conversation = session.shown()["conversation"]

    roost.ok("stop", session.id)
    model.will(Run('echo "[$OPENCODE_CONFIG_CONTENT]" >inherited'), Say("Resumed."))
    roost.ok("resume", session.id, "/sum it up", "--detach")
    session.comes_to_wait_for("permission")
    assert "Handed back." in model.requests[-1].text
    assert model.requests[-1].user_texts[-1] == "/sum it up"
    roost.ok("answer", session.id, "--allow")
    session.ends_its_turn("Resumed.")
    assert (session.path / "inherited").read_text() == "[]\n"
    assert {request.model for request in model.requests} == {"deep"}
    session.has_used_what_the_model_reported()
    dollars = sum(tokens.fresh * 0.001 + tokens.output * 0.002 for tokens in model.reported)
    shown = session.until(lambda shown: shown["usage"]["cost"] == pytest.approx(dollars))
    assert shown["conversation"] == conversation


@pytest.mark.full
def test_permissions_questions_messages_and_failures(roost, sessions, opencode):
    model, prompt = opencode.model, "/share " + "long " * 40_000 + "end"
    opencode.configure(permission={"*": "allow", "bash": {"rm *": "deny"}})

    def is_asked(reason):
        return session.until(lambda shown: shown["waiting"] and reason in shown["waiting"]["reason"])[
            "waiting"
        ]

    model.will(Write("a.txt", "a"), Run("rm a.txt"), Run("touch b"), Run("touch c"))
    model.will(Delegate("Look"), Run("mkdir d"), Say("Looked."), Ask("Which colour?", ("Red", "Blue")))
    model.will(last := Hold(Say("Done.")), Say("Noted."))
    options = ("--ask", "--model", "scripted/deep", "--effort", "high")
    session = sessions.launch(opencode, *options, "--prompt-file", "-", stdin=prompt)
    assert session.waits_for("permission") == "edit: a.txt"
    assert model.requests[0].user_texts[-1] == prompt
    roost.ok("send", session.id, "!Mind the tests")
    roost.ok("answer", session.id, "--allow")
    assert is_asked("touch b")["kind"] == "permission"
    roost.ok("answer", session.id, "--always")
    assert is_asked("mkdir d")["kind"] == "permission"
    roost.ok("answer", session.id, "--deny", "No folders, please")
    assert is_asked("Which colour?")["choices"] == ["Red", "Blue"]
    roost.ok("answer", session.id, "Vermilion")
    last.wait_until_reached()
    assert "Vermilion" in model.requests[-1].text
    assert any("No folders, please" in request.text for request in model.requests)
    assert [name for name in ("a.txt", "b", "c", "d") if (session.path / name).exists()] == [
        "a.txt",
        "b",
        "c",
    ]
    assert session.messages() == [("!Mind the tests", "queued")]
    last.release()
    session.ends_its_turn("Noted.")
    assert session.messages() == [("!Mind the tests", "delivered")]
    assert (model.requests[-1].model, model.requests[-1].effort) == ("deep", "high")
    assert model.requests[0].effort == "high"

    model.will(Fail(401, "That key is wrong"))
    roost.ok("send", session.id, "Go on")
    assert is_asked("That key is wrong")["kind"] == "sign_in"
    session.has_used_what_the_model_reported()


@pytest.mark.full
def test_readonly_holds_against_the_users_rules_in_a_session_that_began_empty(roost, sessions, opencode):
    model = opencode.model
    opencode.configure(agent={"build": {"permission": {"edit": "allow", "bash": "allow"}}})
    session = sessions.launch(opencode, "--readonly")
    session.waits_for("input")
    model.will(Write("a.txt", "a"), Run("touch b"), Say("I could not."))
    roost.ok("send", session.id, "Write something")
    session.ends_its_turn("I could not.")
    assert not (session.path / "a.txt").exists()
    assert not (session.path / "b").exists()
    terminal = roost.terminal("attach", session.id)
    terminal.expect("I could not.")

    model.will(held := Hold(Say("Never said.")))
    terminal.type("Try again")
    terminal.expect("Try again")
    terminal.type("\r")
    held.wait_until_reached()
    session.wait("working")
    terminal.expect("esc interrupt")
    terminal.type("\x1b[27u")
    terminal.expect("again to interrupt")
    terminal.type("\x1b[27u")
    assert session.waits_for("turn_ended") == ""


@pytest.mark.full
def test_models_and_doctor(roost, opencode):
    [offer] = roost.json("models", "opencode")
    models = {model["id"]: model for model in offer["models"]}
    assert [name for name, model in models.items() if model["default"]] == ["scripted/plain"]
    assert {"low", "high"} <= set(models["scripted/deep"]["efforts"])
    report = roost.run("doctor").stdout
    version = re.search(r"opencode +(\S+) \(tested with (.+)\)", report)
    assert version[1].startswith(f"{opencode.major}.")
    assert version[1] in version[2]
    assert "set up for scripted" in report
