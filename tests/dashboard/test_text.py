"""Escape sequences on their way in, in a paste, and on their way out, in a preview."""

import pytest

from roost.tui.ui.driver import WholePastes
from roost.tui.ui.words import in_its_colors
from tests.support.dashboard import UP, pasted

TYPED = (
    "a" + pasted("\x1b[1;31mred\x1b[m \x1b[2J\x1b[200~\x1b") + UP + pasted("") + pasted("two\rlines") + "b"
)
PASSED = "a" + pasted(r"red \x1b[2J\x1b[200~\x1b") + UP + pasted("") + pasted("two\rlines") + "b"


@pytest.mark.parametrize("size", [1, 2, 5, 7, len(TYPED)])
def test_a_paste_has_no_escape_left_wherever_the_reads_cut_it(size):
    pastes = WholePastes()
    assert "".join(pastes.feed(TYPED[at : at + size]) for at in range(0, len(TYPED), size)) == PASSED


def test_the_escape_key_is_not_held_back():
    assert WholePastes().feed("\x1b") == "\x1b"


def test_the_gap_above_a_message_box_does_not_push_the_answer_out_of_sight():
    assert in_its_colors("● Done\nAll pass" + "\n  " * 20 + "\n> Type").plain == "● Done\nAll pass\n\n> Type"


def test_only_a_screens_styles_take_effect():
    text = in_its_colors("\n\x1b[1m\x1b[58;5;5mone  \n\ntwo\x1b[0m \x1b]8;;x\x1b\\\u202e\n\x1b[0m\n")
    assert text.plain == "one\n\ntwo \\x1b]8;;x\\x1b\\\\u202e"
    assert [(text.plain[each.start : each.end], str(each.style)) for each in text.spans if each.style] == [
        ("one", "bold"),
        ("two", "bold"),
    ]
