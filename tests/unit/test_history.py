from roost.model.history import brief, history_of
from roost.model.transcript import ToolCall, Words


def test_an_earlier_brief_does_not_repeat_the_history():
    parts = [Words("1", 1, "user", "Count the birds"), Words("2", 2, "agent", "Two")]
    parts.append(Words("3", 3, "user", brief(parts, [], "Count again")))
    assert [remark.text for remark in history_of(parts)] == [
        "Count the birds",
        "Two",
        "Count again",
        "[The turn was cut off here.]",
    ]


def test_a_call_with_no_subject_is_told_by_its_input():
    call = ToolCall("2", 2, "lookup", input={"bird": "wren"}, output="Small", state="done")
    history = history_of([Words("1", 1, "user", "Look it up"), call])
    assert history[1].text == '[Tool lookup, done: {"bird": "wren"}]\nSmall'
