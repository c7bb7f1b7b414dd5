import pytest

from roost.model.landing_words import description
from roost.model.landings import is_a_mere_question
from roost.model.project_file import Check
from roost.model.reports import Claim
from roost.model.trials import Result, Trial


@pytest.mark.parametrize(
    "message",
    [
        "Why does app.py fail?",
        "explain the cache",
        "Can you explain it?",
        "Is it used? Where?",
        "为什么\uff1f",
    ],
)
def test_a_mere_question(message):
    assert is_a_mere_question(message)


@pytest.mark.parametrize(
    "message",
    [
        "Fix it",
        "Could you please fix it?",
        "Why is it slow? Make it fast.",
        "When it fails, retry.",
        "Do it",
        "",
    ],
)
def test_a_request(message):
    assert not is_a_mere_question(message)


def test_an_agents_words_are_no_markup_and_a_checks_output_stays_here():
    claim = Claim("done", "<img src=x> Fixes #12, @everyone\n# Checks", verify="```\n### Passed")
    results = (Result(Check("a|b", "make"), "failed", excerpt="TOKEN=secret"),)
    text = description(claim, Trial(1, "p", "w", "o", "landing", "c", "t", "failed", results, 0))
    assert not any(each in text for each in (" <img", "#12", "@everyone", "\n# Checks", "secret"))
    assert "````\n```\n### Passed\n````" in text
    assert "| a\\|b | make | **failed** |" in text
