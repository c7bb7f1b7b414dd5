import pytest

from tests.real.sessions import Session
from tests.support.models.steps import Hold, Run, Say, Write
from tests.support.real_pi import DOLLARS_A_TOKEN

pytestmark = pytest.mark.full


def own_tools(request):
    return {tool for tool in request.tools if not tool.startswith("roost_")}


def test_from_a_terminal_to_a_chat_and_back_with_readonly_switched(roost, sessions, pi):
    def says(text, *steps):
        pi.model.will(*steps, Say(f"{text} is done."))
        roost.ok("send", session.id, text)
        session.ends_its_turn(f"{text} is done.")
        return pi.model.requests[-1]

    pi.configure(defaultTools=["-edit"])
    session = sessions.turn(pi, "One", "--readonly", "--model", "scripted/priced", steps=[Write("one", "")])
    conversation = session.shown()["conversation"]
    roost.ok("pickup", session.id)
    session.wait("waiting")
    roost.ok("set", session.id, "--edit")
    assert own_tools(says("Two", Write("two", ""))) == {"read", "bash", "write"}
    roost.ok("set", session.id, "--readonly", "--effort", "low")
    request = says("Three", Run("touch three"))
    assert (own_tools(request), request.effort) == ({"read", "grep", "find", "ls"}, "low")
    roost.ok("set", session.id, "--edit")
    session.wait("waiting")
    roost.ok("resume", session.id, "--terminal", "--detach")
    request = says("Four", Run("touch four"))
    assert own_tools(request) == {"read", "bash", "write"}
    assert "roost_start_task" in request.tools
    assert request.user_texts == ("One", "Two", "Three", "Four")
    assert session.shown()["conversation"] == conversation
    assert {"one", "two", "three", "four"} & {path.name for path in session.path.iterdir()} == {"two", "four"}

    session.has_used_what_the_model_reported()
    cost = pytest.approx(pi.model.usage["tokens"] * DOLLARS_A_TOKEN)
    session.until(lambda shown: shown["usage"]["cost"] == cost)
    parts = roost.json("transcript", session.id)
    assert tuple(part["text"] for part in parts if part["kind"] == "user") == request.user_texts
    assert [part["state"] for part in parts if part["kind"] == "tool"] == ["refused", "done"] * 2


def test_an_interrupt_in_a_terminal_dismisses_a_dialog_and_loses_no_draft_or_steer(roost, sessions, pi):
    pi.ask_before_commands()
    pi.model.will(Run("touch ran"))
    session = sessions.launch(pi)
    session.waits_for("input")
    terminal = roost.terminal("attach", session.id)
    terminal.expect("usual")
    terminal.type("\x1b[200~half a thou\x1b[201~")
    terminal.expect("half a thou")
    roost.ok("send", session.id, "Touch it")
    session.comes_to_wait_for("permission")
    roost.ok("interrupt", session.id)
    session.comes_to_wait_for("turn_ended")
    assert len(pi.model.requests) == 1

    pi.model.will(thinking := Hold(Say("Never said.")), Say("Steered."))
    roost.ok("send", session.id, "Think")
    thinking.wait_until_reached()
    roost.ok("config", "set", "timeouts.effect_seconds", "0.1")
    roost.ok("send", session.id, "Turn left", "--now")
    terminal.expect("Steering: Turn left")
    roost.ok("config", "set", "timeouts.effect_seconds", "30")
    roost.ok("interrupt", session.id)
    session.ends_its_turn("Steered.")
    assert pi.model.requests[-1].user_texts == ("Touch it", "Think", "Turn left")
    terminal.expect("Steered.")
    assert terminal.screen().count("Turn left") == terminal.screen().count("half a thou") == 1
    roost.ok("stop", session.id)
    parts = roost.json("transcript", session.id)
    assert [part["state"] for part in parts if part["kind"] == "tool"] == ["interrupted"]
    outcomes = [part["outcome"] for part in parts if part["kind"] == "summary"]
    assert outcomes == ["interrupted", "interrupted", "completed"]
    assert not (session.path / "ran").exists()


def test_it_takes_over_a_history_in_the_users_folder_and_on_their_model(roost, pi, tmp_path):
    pi.configure(sessionDir=str(tmp_path / "conversations"))
    session = Session(roost, pi, roost.agent("say The code word is plum", "--chat"))
    pi.model.will(Say("Taken over."))
    roost.ok("resume", session.id, "Go on", "--with", "pi", "--terminal", "--detach")
    session.ends_its_turn("Taken over.")
    [request] = pi.model.requests
    assert [message["role"] for message in request.body["messages"]] == ["user", "assistant", "user"]
    assert "plum" in request.user_texts[0]
    assert request.model == "usual"
    screen = roost.ok("screen", session.id).stdout
    assert "plum" in screen
    assert "Could not restore" not in screen
    assert len(list((tmp_path / "conversations").iterdir())) == 1
    said = [part["text"] for part in roost.json("transcript", session.id) if part["kind"] == "user"]
    assert said == ["say The code word is plum", "Go on"]


@pytest.mark.parametrize("mode", [[], ["--chat"]], ids=["terminal", "chat"])
def test_a_profiles_instructions_join_the_users_own(roost, pi, mode):
    pi.write("APPEND_SYSTEM.md", "From the user")
    roost.ok("agents", "add", "terse", "--harness", "pi", "--instructions", "From the profile")
    pi.model.will(Say("Done."))
    Session(roost, pi, roost.json("agent", "terse", "Hello", "--detach", *mode)).ends_its_turn("Done.")
    [request] = pi.model.requests
    assert request.text.count("From the user") == request.text.count("From the profile") == 1
    assert request.user_texts == ("Hello",)
