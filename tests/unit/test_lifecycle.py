"""The rules for a task and its sessions hold in any order, with repeated and late happenings."""

from contextlib import suppress
from dataclasses import replace
from graphlib import TopologicalSorter

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from roost.model import happenings
from roost.model import lifecycle as rules
from roost.model.activity import Blocked, Ending, Exited, Ready, Status, TurnEnded, Waiting, Worked
from roost.model.errors import Refusal
from roost.model.inbox_items import items_of
from roost.model.options import Options
from roost.model.records import KeptEnvironment, Session
from roost.model.reports import Feedback
from roost.model.tasks import STATUSES, Details, Task, key_prefix, path_between

PROCESSES = st.sampled_from(["p1", "p2", "p3"])
ENDINGS = [
    Ending("exited", 0),
    Ending("killed", None, 9),
    *map(Ending, ("stopped", "idle", "lost", "failed")),
]
EVENTS = st.sampled_from(
    [Ready(), Worked(), TurnEnded("done"), Blocked("permission", "rm"), Blocked("limit", "wait")]
) | st.sampled_from([Exited(ending) for ending in ENDINGS])
HAPPENINGS = st.one_of(
    st.builds(happenings.ProcessStarted, PROCESSES),
    st.builds(happenings.ProcessShowed, PROCESSES, EVENTS),
    st.builds(happenings.ProcessShowed, st.just("current"), EVENTS),
    st.builds(happenings.HandedBack, st.sampled_from(["done", "partial", "blocked", None])),
    st.builds(happenings.Asking, st.sampled_from([None, Waiting("question", "Which?")])),
    st.builds(happenings.PickupExpected, st.floats(0, 100)),
    st.sampled_from(
        [
            happenings.Assigned(),
            happenings.PickedUp(),
            happenings.PickupOverdue(),
            happenings.Stirred(),
            happenings.Closed(),
            happenings.ConversationFound(),
        ]
    ),
    st.just(happenings.SentBack(Feedback("changes", "More", 0))),
    st.sampled_from(STATUSES),  # the user sets the task's status
)
STEPS = st.lists(
    st.tuples(st.sampled_from(["a", "a", "b"]), HAPPENINGS, st.floats(0, 100)), min_size=10, max_size=60
)


def new_case():
    def session(key, stage):
        environment, status = KeptEnvironment((), {}), Status("starting")
        made = Session(key, 1, "p", "w", "u", "Title", "claude", Options(), "", environment, status, 0, 0)
        return replace(made, task_id="t", process_id="p1", stage=stage)

    task = Task("t", "APP-1", "p", "u", 1, Details("Title"), "in_progress", "user", 0, 0)
    return rules.Case(task, (session("a", "open"), session("b", "closed")))


def transitions(steps):
    """Times come in no order either. What is refused changes nothing."""
    case = new_case()
    for key, happening, at in steps:
        before, index = case, "ab".index(key)
        if getattr(happening, "process_id", None) == "current":
            happening = replace(happening, process_id=case.sessions[index].process_id)
        with suppress(Refusal):
            case = step(case, key, happening, at)
            yield before, before.sessions[index], happening, at, case, case.sessions[index]


def step(case, key, happening, at):
    is_by_hand = isinstance(happening, str)
    return rules.with_task_status(case, happening) if is_by_hand else rules.after(case, key, happening, at)


def check(test):
    return seed(20261225)(settings(max_examples=400, deadline=None, database=None)(given(STEPS)(test)))


@check
def test_what_always_holds(steps):
    for *_, case, _ in transitions(steps):
        assert sum(session.stage == "open" for session in case.sessions) <= 1
        assert case.task.outcome is None or case.task.status == "in_review"
        assert not (case.task.status == "done" and any(s.stage == "finished" for s in case.sessions))
        for session in case.sessions:
            status = session.status
            assert (status.activity == "waiting") == bool(status.waiting)
            assert (status.activity == "ended") == bool(status.ended) == bool(session.own_status.ended)
            assert 0 <= (session.course.working_seconds or 0) <= 100
            kinds = [item.kind for item in items_of(session, case.task, None)]
            if session.own_status.waiting and session.own_status.waiting.kind == "permission":
                assert "permission" in kinds
            if session.stage == "open" and status.waiting:
                assert status.waiting.kind in kinds


@check
def test_only_the_user_settles_a_task_or_unsettles_it(steps):
    for before, was, happening, _, case, session in transitions(steps):
        if not isinstance(happening, str | happenings.Assigned | happenings.SentBack):
            assert case.task.is_settled == before.task.is_settled
        if happening != "done":
            assert session.stage != "done" or was.stage == "done"
        if case.task.frees_dependants and not before.task.frees_dependants:
            assert happening in ("done", happenings.HandedBack("done"))


@check
def test_a_process_speaks_only_for_itself_and_only_until_it_ends(steps):
    for before, was, happening, _, case, session in transitions(steps):
        if not isinstance(happening, happenings.ProcessShowed):
            continue
        assert case.task == before.task
        if happening.process_id != was.process_id or was.status.ended:
            assert case == before
        elif isinstance(happening.event, Exited):
            by_itself = happening.event.ending.how in ("exited", "killed")
            assert session.stage == ("closed" if by_itself and was.stage == "open" else was.stage)
            if session.stage != was.stage and not case.task.is_settled:
                assert [item.kind for item in items_of(session, case.task, None)] == ["exited"]
        else:
            assert session.stage == was.stage


@check
def test_a_repeat_changes_no_status(steps):
    def shown(case):
        return case.task, [(session.stage, session.status, session.course.spell) for session in case.sessions]

    for *_, was, happening, at, case, _ in transitions(steps):
        assert shown(step(case, was.id, happening, at)) == shown(case)


@check
def test_closing_and_resuming(steps):
    for before, was, happening, _, case, session in transitions(steps):
        if happening == happenings.Closed():
            assert session.own_status == was.own_status
            is_worked_on = any(each.stage == "open" for each in case.sessions)
            gives_back = before.task.status == "in_progress" and was.stage != "done" and not is_worked_on
            assert case.task.status == ("todo" if gives_back else before.task.status)
        if isinstance(happening, happenings.ProcessStarted) and happening.process_id != was.process_id:
            assert session.stage == ("open" if was.stage == "closed" else was.stage)
            assert session.status == Status("starting")


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_refusing_each_cycle_leaves_an_order(edges):
    graph = {}
    for task, earlier in ((str(a), str(b)) for a, b in edges):
        if chain := path_between(earlier, task, graph):
            assert (chain[0], chain[-1]) == (earlier, task)
        else:
            graph.setdefault(task, []).append(earlier)
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)


def test_key_prefixes():
    names = ["app", "web-shop", "workbench", "登录", "2048", "app"]
    assert [key_prefix(name, {"WS"}) for name in names] == ["APP", "WS2", "WORKB", "T", "T", "APP"]
