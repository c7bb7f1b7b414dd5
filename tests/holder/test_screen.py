"""A snapshot must leave a fresh terminal looking like one that saw all the output."""

import ctypes
from itertools import pairwise

import pyghostty
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyghostty import ffi, lib

from roost.holder import ghostty
from roost.holder.plain_text import PlainText
from roost.holder.screen import EmulatedScreen, TailScreen
from roost.holder.sequences import WholeSequences, without_queries
from roost.places.runtime import emulator_library

SIZE = (20, 6)
PIECES = st.sampled_from(
    [
        *(b"word ", b"x" * 25, "日本語".encode(), b"\r\n", b"\r\n\r\n\r\n", b"\t"),
        *(b"\x1b[31m", b"\x1b[1;44m", b"\x1b[m", b"\x1b[K", b"\x1b[H", b"\x1b[4;9H", b"\x1b[2A", b"\x1b[J"),
        *(
            b"\x1b[?1049h",
            b"\x1b[?1049l",
            b"\x1b[?25l",
            b"\x1b[?2004h",
            b"\x1b[?1002h",
            b"\x1b[>1u",
            b"\x1b[<u",
        ),
    ]
)


def painted(output, size=SIZE):
    screen = EmulatedScreen(str(emulator_library()), SIZE, 1000, lambda reply: None)
    screen.feed(output)
    return screen.paint(size, history=True)


def looks(*outputs, size=SIZE):
    with pyghostty.Terminal(*size) as terminal:
        for output in outputs:
            terminal.feed(output)
        modes = [terminal.mode(number) for number in (25, 1002, 2004)]
        keyboard, screen = (
            terminal.get("kitty_keyboard_flags", "uint8_t"),
            terminal.get("active_screen", "int"),
        )
        return terminal.text().rstrip(), terminal.cursor, modes, keyboard, screen


@given(st.lists(PIECES, max_size=40).map(b"".join))
@settings(max_examples=400, deadline=None, derandomize=True)
def test_a_snapshot_looks_like_the_original(output):
    assert looks(painted(output)) == looks(output)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"shell\r\n$ vim\r\n\x1b[?1049h\x1b[Hediting", b"\x1b[?1049l$ "),
        (b"1\r\n2\r\n3\r\n4\r\n5\x1b[2;4r\x1b[4;1H", b"\n\nin the region"),
        (b"x" * 20, b"wraps"),
        (b"line\r\n" * 30 + b"\r\n\r\n\x1b[2A", b"above blank rows"),
    ],
)
def test_output_after_a_snapshot_lands_where_it_should(before, after):
    assert looks(painted(before), after) == looks(before, after)


@pytest.mark.parametrize("style", [b"", b"\x1b[1m", b"\x1b[31mred\x1b[m \x1b[4m"])
def test_skipping_a_flood_changes_nothing_that_is_kept(style):
    lines = [style + b"\x1b[32m", *(b"line %08d of the flood\r\n" % n * 500 for n in range(1200)), b"end"]
    skipping, thorough = (EmulatedScreen(str(emulator_library()), (40, 6), 2000, print) for _ in range(2))
    for output in lines:
        skipping.feed_lines(output)
        thorough.feed(output)
    ours, theirs = (screen.paint((40, 6), history=True) for screen in (skipping, thorough))
    assert ours.split(b"\r\n")[-1000:] == theirs.split(b"\r\n")[-1000:]


def test_a_snapshot_for_another_size_is_reflowed():
    assert looks(painted(b"x" * 30 + b"\r\n> ", (40, 4)), size=(40, 4))[:2] == ("x" * 30 + "\n>", (2, 1))


def test_a_snapshot_never_freezes_the_terminal_or_asks_it_anything():
    snapshot = painted(b"\x1b[?2026h\x1b[6n\x1b[?2048h\x1b]11;?\x07half a frame")
    assert b"2026" not in snapshot
    assert without_queries(snapshot) == snapshot


@given(st.lists(st.integers(0, 200), max_size=20))
def test_queries_are_found_wherever_the_output_is_cut(cuts):
    output = "é\x1b]11;?\x1b\\\x1b[31m\x1bPtmux;\x1b\x1b]52;c;aGk=\x07\x1b\\\x1b[?u\x1b]0;t\x07".encode()
    sequences, edges = WholeSequences(), [0, *sorted(cuts), len(output)]
    pieces = (without_queries(sequences.feed(output[a:b])) for a, b in pairwise(edges))
    assert b"".join(pieces) == "é\x1b[31m\x1b]52;c;aGk=\x07\x1b]0;t\x07".encode()


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (b"\x1b[1;31mred\x1b[m\r\n", "red\n"),
        (b"10%\r50%\r100%\r\n", "100%\n"),
        (b"\x1b]0;title\x07\x1b]52;c;aGk=\x1b\\\x07a\x9b\xff", "a\ufffd\ufffd"),
        (b"one\x1b[2Ctwo\x1b[5;1Hthree", "one  two\nthree"),
    ],
)
def test_plain_text(output, text):
    plain = PlainText()
    assert "".join(plain.feed(bytes([byte])) for byte in output) + plain.finish() == text


@given(st.binary())
def test_plain_text_has_nothing_that_acts_on_a_terminal(output):
    plain = PlainText()
    text = plain.feed(output) + plain.finish()
    assert not [c for c in text if c not in "\t\n" and (c < " " or "\x7f" <= c <= "\x9f")]


def test_without_an_emulator_the_tail_stays_bounded():
    screen = TailScreen((80, 3))
    for number in range(200_000):
        screen.feed(b"%d\r\n" % number)
    assert screen.text() == "199997\n199998\n199999"
    assert len(screen.paint((80, 3), history=True)) < 2**20


@pytest.mark.parametrize(
    "name",
    [
        *("GridRef", "Selection", "SizeReportSize"),
        *("FormatterScreenExtra", "FormatterTerminalExtra", "FormatterTerminalOptions"),
    ],
)
def test_the_layouts_are_the_pinned_wheels(name):
    ours, theirs = getattr(ghostty, name), ffi.typeof(f"Ghostty{name}")
    assert ctypes.sizeof(ours) == ffi.sizeof(theirs)
    assert [(field, getattr(ours, field).offset) for field, _ in ours._fields_] == [
        (field, layout.offset) for field, layout in theirs.fields
    ]


def test_the_numbers_and_the_point_are_the_pinned_wheels():
    numbers = {name: value for name, value in vars(ghostty).items() if name.isupper() and name[0] != "_"}
    del numbers["POINTER"]
    assert numbers == {name: getattr(lib, f"GHOSTTY_{name}") for name in numbers}
    assert ctypes.sizeof(ghostty.Point) == ffi.sizeof("GhosttyPoint")
    assert ghostty.Point.y.offset == ffi.offsetof("GhosttyPoint", "value", "coordinate", "y")
