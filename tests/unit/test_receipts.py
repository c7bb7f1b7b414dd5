import pytest

from roost.model.exchanges import Message


@pytest.mark.parametrize(
    ("sent", "heard", "is_receipt"),
    [
        ("ok", " ok\n", True),
        ("ok", "Take a look", False),
        ("ok", "Is that ok", False),
        ("/status", "Message: /status", True),
        ("a\tb\nc", '<pasted_content id="1">\na  b\nc\n</pasted_content>', True),
        ("word " * 20, "Before it. " + "word " * 20 + "After it.", True),
    ],
)
def test_what_counts_as_a_receipt(sent, heard, is_receipt):
    assert Message(1, "s", "u", sent, False, "sending", 0).is_receipted_by(heard) == is_receipt
