import pytest

from tests.support.models.steps import Hold, Run, Say

pytestmark = pytest.mark.full


def test_now_steers_the_turn_and_without_it_a_message_waits(roost, sessions, pi):
    pi.model.will(thinking := Hold(Run("true")), Say("Steered."), Say("Afterwards."))
    session = sessions.launch(pi, "Work")
    thinking.wait_until_reached()
    roost.ok("config", "set", "timeouts.effect_seconds", "0.1")
    roost.ok("send", session.id, "When you are done")
    roost.ok("send", session.id, "Turn left", "--now")
    session.holder().entry("sent", lambda data: "Turn left" in data["text"])
    thinking.release()
    session.ends_its_turn("Afterwards.")
    heard = [("Turn left" in each.text, "When you are done" in each.text) for each in pi.model.requests]
    assert heard == [(False, False), (True, False), (True, True)]
    assert {state for _, state in session.messages()} == {"delivered"}


def test_prompts_and_messages_arrive_whole_as_text_and_leave_a_draft_alone(roost, sessions, pi, tmp_path):
    pi.write("prompts/greet.md", "An expanded template")
    prompt = "/greet " + "wörd " * 40_000 + "end"
    (tmp_path / "prompt").write_text(prompt)
    session = sessions.turn(pi, "--prompt-file", tmp_path / "prompt")
    terminal = roost.terminal("attach", session.id)
    terminal.expect("Done.")
    terminal.type("\x1b[200~half a thou\x1b[201~")
    terminal.expect("half a thou")

    texts = ["/quit", "!touch ran", "@README.md", "@README.md", "Two\nlines\u2028\\"]
    for number, text in enumerate(texts):
        pi.model.will(Say(f"Answer {number}."))
        roost.ok("send", session.id, text)
        session.ends_its_turn(f"Answer {number}.")
    assert pi.model.requests[-1].user_texts == (prompt, *texts)
    assert session.messages() == [(text, "delivered") for text in texts]
    assert "half a thou" in roost.ok("screen", session.id).stdout
