"""Finding a secret in the shapes that output gives it."""

import base64
import json
import textwrap
from urllib.parse import quote

import pytest

from roost.holder import frames
from roost.model.masking import Mask, MaskedStream
from roost.model.text import shortened, title_from
from roost.server.masked_terminal import MaskedTerminal
from tests.support.leaks import SECRET, has_some_of_it

KEY = 'Zq81/"kü7+Xw4Rr0pLm2Vv9Tt'
PEM = "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nAQEFAASCBKcwggSjAgEAAoIB\n-----END KEY-----\n"
MASK = Mask([("KEY", KEY), ("PEM", PEM), ("URL", "postgres://ada:p%40ssw0rd@db/app"), ("PIN", "1234")])


@pytest.mark.parametrize(
    "shown",
    [
        KEY,
        json.dumps(KEY)[1:-1],
        quote(KEY, safe=""),
        base64.b64encode(KEY.encode()).decode(),
        " │\r\n│ ".join(textwrap.wrap(KEY, 7)),
        f"{KEY[:5]}\x1b[31m{KEY[5:]}",
    ],
)
def test_a_value_is_found_escaped_encoded_wrapped_and_coloured(shown):
    assert MASK.text(f"it is\n  {shown}, twice: {shown}!") == "it is\n  [secret:KEY], twice: [secret:KEY]!"


def test_the_parts_that_matter_are_found_alone():
    assert MASK.text(" 2\tMIIEvQIBADANBgkqhkiG9w0B\n") == " 2\t[secret:PEM]\n"
    assert MASK.text("password p@ssw0rd is wrong") == "password [secret:URL] is wrong"
    assert MASK.text("postgres://db/app is on port 1234") == "postgres://db/app is on port 1234"


def test_what_shortening_leaves_of_a_value_is_hidden():
    assert title_from(MASK.text(title_from(f"curl {KEY}", 16))) == "curl [secret:KEY]…"
    cut = MASK.text(shortened(f"one {KEY} and {KEY} two", 24))
    assert cut == "one [secret:KEY]\n[… 39 characters left out …]\n[secret:KEY] two"


def test_a_streaming_text_never_shows_the_beginning():
    assert {MASK.so_far(f"It is {KEY[:length]}") for length in range(1, len(KEY))} == {"It is "}


@pytest.mark.parametrize("size", range(1, 40))
def test_a_stream_is_masked_wherever_it_is_cut(size):
    text, stream = f"a {KEY} b Zq81 c\n{PEM}done Zq", MaskedStream()
    shown = "".join(stream.feed(MASK, text[at : at + size]) for at in range(0, len(text), size))
    shown += stream.release(MASK)
    # Up to three characters don't wait, or a followed log would lag.
    assert any(
        shown == f"a {KEY[:of_key]}[secret:KEY] b Zq81 c\n{PEM[:of_pem]}[secret:PEM]\ndone Zq"
        for of_key in range(4)
        for of_pem in range(4)
    )


@pytest.mark.parametrize("cut", range(1, len(SECRET)))
def test_a_key_that_is_drawn_in_parts_with_other_text_between_them(cut):
    mask = Mask([("KEY", SECRET), ("URL", "postgres://app:hunter-two@localhost/accounts")])
    drawn = f"It is {SECRET[:cut]}\x1b[40;18Hesc to interrupt\x1b[12;25H{SECRET[cut:]}. On localhost."
    for stream in (MaskedStream(), MaskedStream(keeps_width=True)):
        shown = stream.feed(mask, drawn) + stream.release(mask)
        assert not has_some_of_it(shown.encode())
        assert "\x1b[40;18Hesc to interrupt\x1b[12;25H" in shown
        assert shown.endswith(". On localhost.")


def test_a_terminal_keeps_its_layout():
    printed, terminal = f"a {KEY[:9]}\x1b[1m{KEY[9:]} b".encode(), MaskedTerminal()
    sent = [(frames.SNAPSHOT, printed), (frames.STDOUT, printed[:10]), (frames.STDOUT, printed[10:])]
    wire = b"".join(frames.pack(*frame) for frame in sent)
    got = frames.Decoder().feed(b"".join(terminal.feed(MASK, bytes([byte])) for byte in wire))
    expected = b"a " + b"*" * 9 + b"\x1b[1m" + b"*" * (len(KEY) - 9) + b" b"
    assert got[0] == (frames.SNAPSHOT, expected)
    assert b"".join(payload for _, payload in got[1:]) == expected
