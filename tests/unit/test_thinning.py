"""Which checkpoints go."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.model.changes import Snapshot
from roost.model.records import Checkpoint
from roost.model.thinning import Mentioned, Retention, dispensable, thinned_out
from roost.model.turns import Run, bounds_of

HOUR, DAY = 3600, 86_400
NOW = 100 * DAY
USUAL = Retention(keep_hours=72, hourly_days=14)
NOTHING = Mentioned()


def history(*moments):
    return [
        Checkpoint("w", n, "change", "s", {"k": Snapshot(f"commit{n}", f"tree{n}", "head", "fix")}, moment)
        for n, moment in enumerate(moments, 1)
    ]


def going(checkpoints, mentioned=NOTHING):
    return [each.number for each in dispensable(checkpoints, USUAL, NOW, mentioned)]


def test_all_stay_at_first_then_the_last_of_each_hour_then_the_last_of_each_day():
    within_a_day = (0, 60, HOUR, HOUR + 60)
    checkpoints = history(0, *(NOW - days * DAY + at for days in (20, 5, 1) for at in within_a_day))
    assert going(checkpoints) == [2, 3, 4, 6, 8]


def test_the_first_and_the_latest_stay_however_old():
    assert going(history(0, 1, 2, 3)) == [2, 3]
    assert going(history(0)) == going([]) == []


@pytest.mark.parametrize("reason", ["launch", "turn", "exit", "before", "restore", "update"])
def test_only_those_that_a_mere_change_caused_go(reason):
    first, second, *rest = history(0, 1, 2, 3)
    assert going([first, replace(second, reason=reason), *rest]) == [3]


@pytest.mark.parametrize("footing", [{"head": "other"}, {"branch": None}, {"merging": "theirs"}])
def test_the_last_on_a_commit_on_a_branch_or_in_a_merge_stays(footing):
    checkpoints = history(0, 1, 2, 3, 4)
    moved = [replace(c, snapshots={"k": replace(c.snapshots["k"], **footing)}) for c in checkpoints[1:3]]
    assert going([checkpoints[0], *moved, *checkpoints[3:]]) == [2, 4]


def test_one_that_is_named_by_its_number_its_commit_or_its_tree_stays():
    assert going(history(*range(6)), Mentioned(frozenset({2}), frozenset({"commit3", "tree4"}))) == [5]


def test_those_from_a_clock_that_was_ahead_stay():
    assert going(history(*(NOW + DAY + at for at in range(4)))) == []


_MOMENTS = st.lists(st.integers(0, 3 * DAY), min_size=1, max_size=30, unique=True).map(sorted)


@given(_MOMENTS, _MOMENTS, st.sets(st.integers(1, 30)), st.booleans())
def test_every_turn_keeps_its_bounds_and_a_second_round_finds_nothing(taken, edges, closing, completed):
    checkpoints = [replace(c, reason="turn") if c.number in closing else c for c in history(*taken)]
    runs = [Run(began, ended, completed, None) for began, ended in zip(edges[::2], edges[1::2], strict=False)]
    turns = list(bounds_of("s", runs, checkpoints, 4))
    mentioned = Mentioned(frozenset(each.number for _, *bounds in turns for each in bounds))
    left = [each for each in checkpoints if each.number not in going(checkpoints, mentioned)]
    assert list(bounds_of("s", runs, left, 4)) == turns
    assert going(left, mentioned) == []


def test_a_gap_names_its_neighbours_and_nothing_else_counts_as_one():
    kept = [-1, 1, 2, 7, 9]
    assert thinned_out("w", 4, kept).hint.startswith("Its neighbours are c2 and c7.")
    assert [thinned_out("w", number, kept) for number in (0, 7, 10)] == [None] * 3
