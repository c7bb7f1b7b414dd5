import pytest

from tests.real.sessions import press_until
from tests.support.models.steps import Fail, Hold, OverLimit, Overloaded, Run, Say

pytestmark = pytest.mark.full


def test_each_failure_has_its_kind_and_a_message_goes_on_from_it(roost, sessions, pi):
    session = sessions.launch(pi)
    assert session.waits_for("input") == "Ready for a message"
    for kind, step, reason in [
        ("limit", Fail(429, "Slow down", "rate_limit_error"), "Slow down"),
        ("capacity", Overloaded(), "Overloaded"),
        ("sign_in", Fail(401, "Who are you?", "authentication_error"), "Who are you?"),
        ("error", Fail(400, "Line 429 is wrong", "invalid_request_error"), "Line 429 is wrong"),
    ]:
        pi.model.will(step)
        roost.ok("send", session.id, f"Try for {kind}")
        shown = session.until(lambda shown, reason=reason: (shown["waiting"] or {}).get("reason") == reason)
        assert shown["waiting"]["kind"] == kind
    pi.model.will(OverLimit(4_102_444_800))
    roost.ok("send", session.id, "Try for a plan's limit")
    session.comes_to_wait_for("limit")
    assert session.shown()["waiting"]["resets_at"].startswith("2100-01-01")


def test_a_retry_is_work_and_an_interrupt_or_a_new_conversation_is_followed(roost, sessions, pi):
    pi.configure(retry={"enabled": True, "baseDelayMs": 1000})
    pi.model.will(Overloaded(), retry := Hold(Say("Never said.")))
    session = sessions.launch(pi, "The old topic")
    retry.wait_until_reached()
    first = session.until(lambda shown: shown["conversation"])
    assert first["activity"] == "working"
    assert "capacity" not in roost.ok("events", session.id).stdout

    terminal = roost.terminal("attach", session.id)
    terminal.expect("The old topic")
    terminal.type("\x1b")
    assert session.waits_for("turn_ended") == ""
    terminal.type("/new\r")
    session.comes_to_wait_for("input")
    pi.model.will(Say("Afresh."))
    roost.ok("send", session.id, "The new topic")
    session.ends_its_turn("Afresh.")
    assert session.shown()["conversation"] not in (None, first["conversation"])
    assert "roost_start_task" in pi.model.requests[-1].tools
    assert pi.model.requests[-1].user_texts == ("The new topic",)


def test_an_extensions_dialog_waits_and_no_message_answers_it(roost, sessions, pi):
    pi.ask_before_commands()
    pi.model.will(Run("touch ran"), Say("Refused."))
    session = sessions.launch(pi, "Touch it")
    assert session.waits_for("permission") == "Run touch ran?"
    roost.ok("send", session.id, "yes, and a word more", "--now")
    assert "only in the agent's terminal" in roost.run("answer", session.id, "--allow").stderr
    roost.ok("server", "restart")
    assert session.messages() == [("yes, and a word more", "queued")]

    terminal = roost.terminal("attach", session.id)
    terminal.expect("Run touch ran?")
    terminal.type("\x1b")
    session.until(lambda shown: shown["messages"][0]["state"] == "delivered" and shown["waiting"])
    assert pi.model.requests[-1].text.count("yes, and a word more") == 1
    assert not (session.path / "ran").exists()


def test_the_prompt_waits_for_the_question_of_trust(roost, sessions, pi):
    (roost.repo / ".pi").mkdir()
    (roost.repo / ".pi/settings.json").write_text("{}")
    pi.model.will(Say("Trusted."))
    session = sessions.launch(pi, "Hello")
    assert session.waits_for("trust") == "Trust project folder?"
    assert pi.model.requests == []
    terminal = roost.terminal("attach", session.id)
    terminal.expect("Trust project folder?")
    press_until(terminal, "\r", lambda: "Trust project folder?" not in terminal.screen())
    session.ends_its_turn("Trusted.")
    assert pi.model.requests[-1].user_texts == ("Hello",)


def test_a_model_without_a_key_waits_for_a_sign_in(sessions, pi):
    session = sessions.launch(pi, "Hello", "--model", "openai/gpt-5.5")
    assert session.waits_for("sign_in") == "pi has no key or login for openai/gpt-5.5"
