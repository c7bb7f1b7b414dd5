"""Making an ended process's record smaller."""

from pathlib import Path

import pytest

from roost.holder import frames, shedding
from roost.holder.journal import as_line, read_entries
from roost.holder.output import read_output, segment_path
from roost.holder.record import Record


@pytest.fixture
def record(tmp_path):
    record = Record(str(tmp_path))
    record.lay_out()
    for start in (0, 100, 200):
        Path(segment_path(record.output, start)).write_bytes(frames.pack(frames.STDOUT, b"x" * 100))
    return record


def read(record):
    batches = iter(read_output(record.output).__next__, [])
    return [f"gap of {int(text)}" if kind == frames.GAP else len(text) for b in batches for kind, text in b]


def test_the_oldest_output_goes_first_and_the_gap_has_its_true_size(record):
    assert (shedding.shed_output(record, 1000), read(record)) == (315, [100, 100, 100])
    assert (shedding.shed_output(record, 250), read(record)) == (210, ["gap of 100", 100, 100])
    for _ in range(2):
        assert (shedding.shed_output(record, 0), read(record)) == (0, ["gap of 300"])


def test_one_that_was_cut_off_after_marking_the_end_is_finished(record):
    Path(segment_path(record.output, 300)).touch()
    assert (shedding.shed_output(record, 0), read(record)) == (0, ["gap of 300"])


def test_a_last_segment_that_a_power_cut_left_as_zeros_still_marks_the_gap(record):
    Path(segment_path(record.output, 300)).write_bytes(bytes(50))
    assert (shedding.shed_output(record, 0), read(record)) == (0, ["gap of 300"])


def test_a_journal_loses_only_its_screens_before_the_last(record):
    kinds = ["started", "screen", "hook", "screen", "line", "screen", "exit"]
    lines = [as_line(n, n / 2, kind, {"text": f"the {n}th"}) for n, kind in enumerate(kinds, 1)]
    Path(record.journal).write_bytes(b"".join([*lines, b"a damaged end"]))
    before = list(read_entries(record.journal))
    for _ in range(2):
        shedding.drop_old_screens(record)
        assert list(read_entries(record.journal)) == [
            each | {"kind": "dropped", "data": {}} if each["number"] in (2, 4) else each for each in before
        ]
    assert Path(record.journal).read_bytes().endswith(b"a damaged end")
