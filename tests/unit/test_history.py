from roost.model.history import brief, history_of
from roost.model.transcript import Words


def test_an_earlier_brief_does_not_repeat_the_history():
    parts = [Words("1", 1, "user", "Count the birds"), Words("2", 2, "agent", "Two")]
    parts.append(Words("3", 3, "user", brief(parts, [], "Count again")))
    assert [remark.text for remark in history_of(parts)] == [
        "Count the birds",
        "Two",
        "Count again",
        "[The turn was cut off here.]",
    ]
