import pytest

from tests.real.sessions import Session
from tests.support.models.steps import Call, Say, Write


@pytest.mark.full
def test_a_reviewers_finding_reaches_the_author_once_it_is_accepted(roost, sessions, claude):
    model = claude.model
    author = sessions.turn(claude, "Add a divider", "--name", "w", steps=[Write("div.py", "x = 1\nx / 0\n")])
    roost.ok("stop", author.id)
    finding = {"path": "div.py", "line": 2, "text": "It divides by zero."}
    model.will(
        Call("read_change", server="roost"),
        Write("div.py", "spoilt\n"),
        Call("draft_comment", finding, server="roost"),
        Say("One finding."),
    )
    Session(roost, claude, roost.json("review", "w", "--with", "claude", "--detach")).ends_its_turn(
        "One finding."
    )
    assert all(text in model.requests[-1].text for text in ("Add a divider", "+x / 0"))
    assert (author.path / "div.py").read_text() == "x = 1\nx / 0\n"
    [draft] = roost.json("comments", "w")
    assert (draft["state"], draft["author"], draft["quote"]) == ("draft", "claude", ["x / 0"])

    roost.ok("comments", "accept", draft["number"])
    model.will(Say("Fixed."))
    roost.ok("continue", "w", "--detach")
    author.ends_its_turn("Fixed.")
    assert model.requests[-1].text.count("It divides by zero.") == 1
    assert author.stop_and_resume("Go on").text.count("It divides by zero.") == 1
