import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from roost.cli.terminal import clipboard
from roost.cli.terminal.keyboard import Keyboard
from roost.model.errors import Invalid
from roost.model.keys import Key, parse_key
from tests.support.repos import script


@given(st.lists(st.binary(max_size=20)))
def test_what_is_not_ours_passes_whole_and_in_order(chunks):
    assume(not any(b"\x1d" in chunk for chunk in chunks))
    keyboard = Keyboard(Key("]"), awaits_replies=False)
    assert (
        b"".join(data for chunk in [*chunks, b"\r"] for _, data in keyboard.read(chunk))
        == b"".join(chunks) + b"\r"
    )


def test_a_key_or_a_reply_may_come_in_pieces():
    keyboard = Keyboard(Key("]"), awaits_replies=True)
    chunks = [b"a\x1b]11;rgb:00", b"/00/00\x1b\\\x1b[?6", b"2c\x1b[93", b";5u"]
    assert [what for chunk in chunks for what, _ in keyboard.read(chunk)] == ["keys", "color", "detach"]
    assert not keyboard.awaits_replies


def test_for_tmux_xterms_keys_become_kittys():
    keyboard = Keyboard(Key("]"), awaits_replies=False)
    keyboard.speaks_kitty_for_terminal = True
    assert keyboard.read(b"\x1b[27;2;13~") == [("keys", b"\x1b[13;2u")]


@pytest.mark.parametrize("name", ["", "]", "alt-x", "ctrl-", "ctrl-ab", "ctrl-m", "ctrl-[", "ctrl-é"])
def test_a_key_that_cannot_detach_is_refused(name):
    with pytest.raises(Invalid):
        parse_key(name)


@pytest.mark.parametrize(("body", "image"), [("echo '«data PNGf89504E47»'", b"\x89PNG"), ("exit 1", None)])
def test_the_clipboard_of_macos(tmp_path, monkeypatch, body, image):
    script(tmp_path / "osascript", body)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.platform", "darwin")
    assert clipboard.clipboard_image() == image
