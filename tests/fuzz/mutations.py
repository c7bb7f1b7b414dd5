"""Good samples, made a little wrong. They get further into a parser than random bytes do."""

import copy
import math
import re

from hypothesis import strategies as st

from tests.fuzz.effort import IS_LONG

_RUN = 50_000 if IS_LONG else 1500  # bytes; in the longer, work that grows with the square reads as a hang
_WORD = re.compile(rb"""\w+|"[^"\n]*"|'[^'\n]*'""")
_SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\t\n\r\x1b\xff \"'`\\#$&*,-./:;=[]{}|()<>"),
    *(b"\r\n", b"```", b"---\n", b"/*", b"<!--", b"{{", b"}}", b"${", b"## ", b"- [ ] ", b"\xed\xa0\x80"),
    *(each.encode() for each in "\ufeff\u2028\u00a0\u0663\u00b2\u0130🌙"),
]
_ODD_WORDS = [
    *(b"", b"0", b"-1", b"1e999", b"nan", b"null", b"true", b"[]", b"{}", b'""', b"[[1]]", b"{a = 1}"),
    *(b"9" * 20, b"9" * 5000, b"0x" + b"f" * 5000, b"1979-05-27", b"07:32:00", b"[" * 900 + b"]" * 900),
    *(rb'"\ud800"', rb'"\u0000"', rb'"\UFFFFFFFF"', b"&a [*a]", b"!!binary x", b'"../.."'),
]
ODD_VALUES = [
    *(None, True, 0, -1, 2**63, 10**400, 0.5, 1e308, math.inf, math.nan),
    *("", " ", "\0", "half \ud83d", "\udcff", "9" * 5000, "0001-01-01T00:00:00+23:59", "[", "x" * 5000),
    *([], [None], [[]], ["x"], [{}], {}, {"type": []}, {"\ud800": 1}),
]


@st.composite
def damaged(draw, sample):
    """`sample` is text or bytes, and the result is bytes."""
    data = sample.encode() if isinstance(sample, str) else sample
    for _ in range(draw(st.integers(1, 3))):
        data = draw(_edited(data))
    return data


@st.composite
def _edited(draw, data):
    start = draw(st.integers(0, len(data)))
    end = min(len(data), start + draw(st.integers(1, 40)))
    lines = data.splitlines(keepends=True) or [b""]
    match draw(st.sampled_from(["word", "splinter", "cut", "line", "run", "end"])):
        case "word" if word := _WORD.search(data, start):
            return data[: word.start()] + draw(st.sampled_from(_ODD_WORDS)) + data[word.end() :]
        case "cut":
            return data[:start] + data[end:]
        case "line":
            start = data.rfind(b"\n", 0, start) + 1
            return data[:start] + draw(st.sampled_from(lines)) + data[start:]
        case "run" if len(data) < _RUN:
            unit = draw(st.sampled_from([data[start:end] or b" ", *_SPLINTERS]))
            return data[:start] + unit * (_RUN // len(unit)) + data[start:]
        case "end":
            return data[:start]
    return data[:start] + draw(st.sampled_from(_SPLINTERS)) + data[start:]


@st.composite
def warped(draw, document):
    """Parsed JSON, with a value that is gone, odd, or taken from elsewhere in it."""
    document = copy.deepcopy(document)
    if not (slots := list(slots_in(document))):
        return document
    holder, key = draw(st.sampled_from(slots))
    match draw(st.sampled_from(["odd", "odd", "odd", "gone", "moved"])):
        case "odd":
            holder[key] = copy.deepcopy(draw(st.sampled_from(ODD_VALUES)))
        case "gone":
            del holder[key]
        case "moved":
            other, other_key = draw(st.sampled_from(slots))
            holder[key] = copy.deepcopy(other[other_key])
    return document


def slots_in(value):
    """Each list or object in it, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots_in(value[key])
