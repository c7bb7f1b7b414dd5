import pytest

from tests.support.models.steps import Hold, Run, Say
from tests.support.repos import git

pytestmark = pytest.mark.full


@pytest.fixture(params=["claude", "claude without its inbox", "codex"])
def agent(request):
    agent = request.getfixturevalue(request.param.split()[0])
    agent.is_typed_to = request.param != "claude"
    if "inbox" in request.param:
        agent.configure(crossSessionInbound="refuse")
    return agent


def all_delivered(shown):
    return all(message["state"] == "delivered" for message in shown["messages"])


@pytest.mark.parametrize("flags", [[], ["--now"]], ids=["queued", "now"])
def test_a_message_during_a_permission_neither_answers_it_nor_gets_lost(roost, sessions, agent, flags):
    agent.model.will(Run("git tag asked", escalate=True))
    session = sessions.launch(agent, "Tag it")
    session.waits_for("permission")
    roost.ok("send", session.id, "yes, and a word more", *flags)
    roost.ok("server", "restart")
    assert session.messages() == [("yes, and a word more", "queued")]
    assert session.waits_for("permission") == "Bash: git tag asked"

    roost.ok("answer", session.id, "--deny")
    session.until(lambda shown: all_delivered(shown) and shown["activity"] == "waiting")
    assert agent.model.requests[-1].text.count("yes, and a word more") == 1
    assert git(roost.repo, "tag") == ""


def test_now_steers_the_turn_and_without_it_a_message_waits(roost, sessions, agent):
    agent.model.will(thinking := Hold(Run("true")), Say("Steered."), Say("Afterwards."))
    session = sessions.launch(agent, "Work")
    thinking.wait_until_reached()
    roost.ok("send", session.id, "When you are done")
    roost.ok("send", session.id, "Turn left", "--now")
    session.holder().entry("sent", lambda data: "Turn left" in data["text"])
    thinking.release()
    session.ends_its_turn("Afterwards.")
    heard = [("Turn left" in each.text, "When you are done" in each.text) for each in agent.model.requests]
    assert heard == [(False, False), (True, False), (True, True)]
    assert all_delivered(session.shown())


def test_every_message_arrives_once_and_as_text(roost, sessions, agent):
    texts = ["/status", "!touch ran", "exit", "Ask @ada", "Ask @ada", "Two\nlines \\", "word " * 2000 + "end"]
    session = sessions.turn(agent, "Hello")
    for number, text in enumerate(texts):
        agent.model.will(Say(f"Answer {number}."))
        roost.ok("send", session.id, text)
        session.ends_its_turn(f"Answer {number}.")
        assert text in agent.model.requests[-1].user_texts[-1]
    assert session.messages() == [(text, "delivered") for text in texts]
    assert not (session.path / "ran").exists()


def test_a_message_leaves_the_users_draft_alone(roost, sessions, agent):
    session = sessions.turn(agent, "Hello")
    terminal = roost.terminal("attach", session.id)
    terminal.expect("Done.")
    terminal.type("\x1b[200~half a thou\x1b[201~")
    terminal.expect("half a thou")
    agent.model.will(Say("Heard."))
    roost.ok("send", session.id, "A message")
    if agent.is_typed_to:
        assert session.messages() == [("A message", "queued")]
        terminal.type("\x15")
    session.ends_its_turn("Heard.")
    assert "half a thou" not in agent.model.requests[-1].text
