"""What roost does next about a session."""

from dataclasses import replace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from roost.agents.server_errors import is_a_server_error
from roost.model.activity import Blocked, Ending, Exited, Status, TurnEnded, Worked
from roost.model.exchanges import Message
from roost.model.happenings import HandedBack, ProcessShowed, ProcessStarted, UserSpoke
from roost.model.inbox_items import items_of
from roost.model.lifecycle import Case, after
from roost.model.minding import Fallback
from roost.model.next_step import (
    NEVER,
    GiveUp,
    Impose,
    Interrupt,
    Move,
    Overspent,
    Prod,
    Retire,
    Situation,
    Stop,
    Withdraw,
    next_step,
)
from roost.model.options import Options
from roost.model.quotas import Limit, Quota, Reading, Window
from roost.model.records import KeptEnvironment, Session
from roost.model.setting_types import Settings

NOW = 1_000_000
BUSY, LIMIT = Blocked("capacity", "Busy"), Blocked("limit", "Used up", NOW + 9000)
SPENT = (Overspent("task 10", "Its budget is used up."),)
FALLS_BACK = {"at_limit": "fallback"}
FRESH = Session(
    *("s", 1, "p", "w", "u", "Title", "first", Options(), "", KeptEnvironment((), {})),
    *(Status("starting"), NOW, NOW),
    process_id="one",
)


def through(*happenings, session=FRESH):
    for each in happenings:
        is_shown = isinstance(each, Blocked | TurnEnded | Worked | Exited)
        happening = ProcessShowed(session.process_id, each) if is_shown else each
        [session] = after(Case(None, (session,)), "s", happening, NOW).sessions
    return session


def minded(session, **changes):
    return session.on_course(minding=replace(session.course.minding, **changes))


def step(session, chosen=None, **more):
    in_force = Settings({f"autopilot.{name}": value for name, value in (chosen or {}).items()})
    return next_step(session, replace(Situation(NOW, in_force, True, NOW), **more))


def queued(number):
    return (Message(number, "s", "u", "Go on", False, "queued", NOW),)


def test_retries_back_off_and_end_and_a_good_turn_begins_them_anew():
    session = through(Worked(), BUSY)
    pauses = [step(minded(session, retries=n), {"retries": 99}).at - NOW for n in (0, 1, 2, 7, 98)]
    assert pauses == [30, 60, 120, 3600, 3600]
    worn = minded(session, retries=5)
    assert step(worn) == GiveUp(NOW, "roost has retried 5 times.")
    assert step(through(Worked(), TurnEnded(""), Worked(), BUSY, session=worn)).at == NOW + 30


@pytest.mark.parametrize("kind", ["error", "sign_in", "permission", "question", "trust"])
def test_other_waits_are_the_users(kind):
    assert step(through(Worked(), Blocked(kind, "No"))) is None


def test_a_limit_is_waited_out_also_by_one_that_was_stopped_as_idle():
    assert step(through(Worked(), LIMIT, Exited(Ending("idle")))).at == NOW + 9005
    assert step(through(Worked(), LIMIT, Exited(Ending("stopped")))) is None
    assert step(through(Worked(), LIMIT), goes_on_by_itself=True).at == NOW + 9300
    for untold in (None, NOW - 1):
        session = minded(through(Worked(), replace(LIMIT, resets_at=untold)), limits=2)
        assert step(session).at == NOW + 1200
    assert isinstance(step(minded(session, limits=10)), GiveUp)


def test_a_fallback_is_the_first_that_is_free_and_is_never_gone_back_to():
    fallbacks = (Fallback("first"), Fallback("full", "It is full."), Fallback("a"), Fallback("b"))
    session = through(Worked(), LIMIT)
    assert step(session, FALLS_BACK, fallbacks=fallbacks) == Move(NOW + 5, "a")
    session = minded(session, tried=(Fallback("a", "Hit."), Fallback("b", "Missing.")))
    assert step(session, FALLS_BACK, fallbacks=fallbacks).excuse == (
        "No fallback is left. full: It is full. a: Hit. b: Missing."
    )


def test_a_nudge_is_only_for_a_marked_task_whose_user_kept_out_of_it():
    ended = through(Worked(), TurnEnded("Hm."))
    assert step(ended).cause == "nudge"
    assert step(ended, typed_at=NOW).at == NOW + 30
    assert step(ended, is_in_charge=False) is None
    assert step(ended, unsent=queued(1)) is None
    assert step(ended, now=NOW + 2 * 86_400) is None
    assert step(through(Worked(), TurnEnded("", interrupted=True))) is None
    assert step(through(Worked(), UserSpoke(), TurnEnded("Hm."))) is None
    assert step(through(Worked(), HandedBack("done"), TurnEnded("Done."))) is None


def test_a_prod_is_withdrawn_if_it_goes_on_by_itself_or_will_not_take_it():
    prodded = minded(through(Worked(), LIMIT), prod=7)
    assert step(through(Worked(), session=prodded), unsent=queued(7)) == Withdraw(NOW)
    assert step(prodded, unsent=queued(7)) == GiveUp(NOW + 30, "It would not take roost's message to go on.")


def test_a_start_that_a_crash_cut_off_is_tried_again():
    failed = through(ProcessStarted("two"), Exited(Ending("failed")))
    assert step(failed) is None
    assert step(minded(failed, process_id="two")).cause == "retry"


def test_one_that_was_lost_is_started_again_only_if_it_never_got_its_first_message():
    lost = minded(through(ProcessStarted("two"), Exited(Ending("lost"))), process_id="two")
    assert step(lost) is None
    assert step(replace(lost, unheard_prompt="Do it")).cause == "retry"


def test_a_queued_launch_neither_stalls_nor_overspends():
    assert step(FRESH.on_course(queued=True), overspent=SPENT) is None


def test_the_next_agent_of_a_halted_session_has_time_to_start():
    halt = replace(step(through(Worked()), overspent=SPENT).halt, at=NOW - 99, interrupted_at=NOW - 99)
    rested = through(Worked(), TurnEnded("", interrupted=True), Exited(Ending("idle"))).on_course(halt=halt)
    starting = through(ProcessStarted("two"), session=rested)
    assert step(starting) == Stop(NOW + 1200)
    assert step(through(Worked(), session=starting)) == Interrupt(NOW)


def test_a_halt_is_enforced_until_the_user_has_it_go_on_and_a_raised_budget_holds_again():
    working = through(Worked())
    halt = step(working, overspent=SPENT).halt
    halted = working.on_course(halt=halt)
    assert step(halted) == Interrupt(NOW)
    assert step(halted.on_course(halt=replace(halt, interrupted_at=NOW))) == Stop(NOW + 30)
    halted = through(TurnEnded("", interrupted=True), session=halted)
    assert (step(halted), [item.kind for item in items_of(halted, None, None)]) == (None, ["budget"])
    assert step(through(Worked(), session=halted)) == Interrupt(NOW)

    let_go = through(UserSpoke(), Worked(), session=halted)
    assert step(let_go, overspent=SPENT).halt.kind == "stalled"
    assert step(let_go, overspent=(Overspent("task 20", "Again."),)).halt.kind == "budget"
    assert step(through(TurnEnded(""), Worked(), session=let_go), overspent=SPENT).halt.kind == "budget"


def test_what_befalls_the_last_words_after_a_hand_back_needs_nobody():
    closing = through(Worked(), HandedBack("done"))
    assert (step(closing), step(closing, overspent=SPENT)) == (Retire(NOW + 1200), Retire(NOW + 30))
    assert step(through(LIMIT, session=closing)).at == NEVER
    assert isinstance(step(through(TurnEnded(""), Worked(), LIMIT, session=closing)), Prod)


HAPPENINGS = [
    *(Worked(), TurnEnded("Hm."), TurnEnded("", interrupted=True), BUSY, LIMIT, Blocked("error", "No")),
    *(Exited(Ending("idle")), ProcessStarted("two"), UserSpoke(), HandedBack("done")),
]


@seed(10)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(HAPPENINGS), max_size=8), st.sampled_from(["wait", "fallback"]))
def test_no_turn_is_begun_past_a_budget_or_twice_and_a_limit_is_waited_out_or_left(happenings, choice):
    session, chosen, others = through(*happenings), {"at_limit": choice}, (Fallback("other"),)
    due = step(session, chosen, fallbacks=others)
    if isinstance(due, Prod | Move):
        assert isinstance(step(session, chosen, fallbacks=others, overspent=SPENT), Impose)
        assert step(minded(session, spell=session.wait.spell), chosen, fallbacks=others) is None
        assert isinstance(due, Move) == (choice == "fallback" and session.wait.waiting.kind == "limit")


def test_a_quota_keeps_the_latest_word_on_each_window_until_that_resets():
    short, long = Window("5 hours", 80, 200), Window("7 days", 10, 900)
    quota = Quota("u", "a", "h", limit=Limit(100, "Used up", None)).after(Reading(100, (short,)))
    quota = quota.after(Reading(50, (replace(short, used_percent=1), long)))
    assert quota.windows == (short, long)
    assert (quota.limited_until(120, 30), quota.limited_until(130, 30)) == (130, None)
    assert (quota.as_of(300, 30).windows, quota.as_of(300, 30).limit) == ((long,), None)


def test_a_server_error_is_told_by_its_words():
    passing = (
        "500 {}",
        "API Error: 502 x",
        "unexpected status 504",
        "internalServerError",
        "Connection error.",
    )
    lasting = ("400 Bad request", "The prompt has 500 images", "status 404", "context_window_exceeded")
    assert [said for said in (*passing, *lasting) if is_a_server_error(said)] == list(passing)
