"""Whatever contenders do, and in whatever order, only a pick moves their task on."""

from contextlib import suppress
from dataclasses import replace

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from roost.model import happenings
from roost.model import lifecycle as rules
from roost.model.activity import Ending, Exited, Status, TurnEnded, Worked
from roost.model.comparisons import Choice, Entry
from roost.model.errors import Refusal
from roost.model.inbox_items import items_of
from roost.model.options import Options
from roost.model.picking import before_a_choice, with_pick, without_pick
from roost.model.records import KeptEnvironment, Session
from roost.model.reports import Feedback
from roost.model.tasks import Details, Task

EVENTS = [Worked(), TurnEnded("done"), Exited(Ending("exited", 1)), Exited(Ending("stopped"))]
HAPPENINGS = st.one_of(
    st.builds(
        happenings.HandedBack,
        st.sampled_from(["done", "partial", None]),
        st.sampled_from(["none", "running"]),
    ),
    st.builds(happenings.Judged, st.sampled_from(["passed", "failed"])),
    st.builds(happenings.ProcessShowed, st.just("p"), st.sampled_from(EVENTS)),
    st.sampled_from(
        [happenings.PickedUp(), happenings.Closed(), happenings.SentBack(Feedback("changes", "More", 0))]
    ),
)
STEPS = st.lists(st.tuples(st.sampled_from("ABC"), HAPPENINGS), max_size=30)


def contender(letter):
    environment, status = KeptEnvironment((), {}), Status("starting")
    made = Session(letter, 1, "p", "w", "u", "Title", "claude", Options(), "", environment, status, 0, 0)
    return replace(made, task_id="t", process_id="p").on_course(entry=Entry("c", letter))


def cases_after(steps):
    task = Task("t", "APP-1", "p", "u", 1, Details("Fix it"), "in_progress", "user", 0, 0)
    yield (case := rules.Case(task, tuple(map(contender, "ABC"))))
    for key, happening in steps:
        yield (case := rules.after(case, key, happening, 1))


@seed(1)
@settings(deadline=None, database=None)
@given(STEPS)
def test_contenders_hold_their_task_together_and_never_move_it_to_review(steps):
    for case in cases_after(steps):
        is_held = any(each.holds_its_task for each in case.sessions)
        assert case.task.status in (["in_progress"] if is_held else ["in_progress", "todo"])
        assert not any(each.course.is_superseded for each in case.sessions)
        kinds = {item.kind for each in case.sessions for item in items_of(each, case.task, None)}
        assert kinds.isdisjoint({"finished", "checks"})
        is_free = False
        with suppress(Refusal):
            rules.require_free(case, Entry("another", "A"))
            is_free = True
        assert is_free != is_held


@seed(1)
@settings(deadline=None, database=None)
@given(STEPS, st.sampled_from(["A", "B", None]))
def test_a_pick_gives_the_task_its_result_and_undoing_it_brings_everything_back(steps, letter):
    *_, before = cases_after(steps)
    picked = with_pick(before, "c", letter, "done")
    pick = next((each for each in picked.sessions if each.id == letter), None)
    assert all(each.archived and each.is_passed_over for each in picked.sessions if each is not pick)
    if pick and pick.stage == "finished":
        assert (picked.task.status, picked.task.checks) == ("in_review", pick.course.checks)
    else:
        assert picked.task.status == ("in_progress" if pick and pick.stage == "open" else "todo")

    choice = Choice(
        letter, 1, 1, {each.id: before_a_choice(each) for each in before.sessions}, before.task.status
    )
    undone = without_pick(picked, "c", choice)
    assert undone.sessions == before.sessions
    if any(each.holds_its_task for each in before.sessions):
        assert undone.task == before.task
