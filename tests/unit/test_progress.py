"""What counts as finished work, and what a harness's health is."""

from itertools import count
from types import SimpleNamespace

import pytest

from roost.model.activity import Waiting
from roost.model.course import Wait
from roost.model.deeds import Record, deeds_in
from roost.model.health import Sighting, health_of
from roost.model.trophies import goals, lifetimes


def event(kind, outcome, *, actor="ada", worktree="w", session="s", **more):
    return Record(0, kind, actor, "project", worktree, session, outcome, **more)


def check(tree, purpose="hand_back", verdict="passed", **more):
    return event("checks.finished", verdict, tree=tree, purpose=purpose, **more)


def landing(number, tree, state="landed", **more):
    return event("landing.changed", state, landing=number, tree=tree, **more)


def deeds_of(*events):
    return deeds_in([each._replace(at=each.at or at) for each, at in zip(events, count(1))], "ada")


DONE = event("session.stage", "done")
MERGED = event("pull_request.merged", "merged", url="u")
ARCHIVED = event("proposal.stage", "archived")
REOPENED = event("proposal.stage", "execution_complete")
CASES = {
    "a failure": ([check("a", verdict="failed"), landing(1, "a", "set_aside")], {}),
    "no change": ([check("a", is_empty=True), landing(1, "a", is_empty=True)], {}),
    "one tree in two worktrees": ([check("a"), check("a", worktree="x")], {"checked": 1}),
    "a change that is revised": ([check("a"), check("b"), check("c", "asked")], {"checked": 1}),
    "the next change after one was accepted": ([check("a"), DONE, check("b")], {"checked": 2, "reviewed": 1}),
    "the whole way, on a base that moved": (
        [check("a"), DONE, check("m", "merge"), landing(1, "a")],
        {"checked": 1, "reviewed": 1, "landed": 1, "completed": 1},
    ),
    "the next change after a landing": (
        [check("m", "merge"), landing(1, "a"), check("a", "asked"), check("n", "merge"), landing(2, "b")],
        {"checked": 2, "landed": 2},
    ),
    "an undone landing": ([landing(1, "a"), landing(1, "a", "undone")], {}),
    "landing again": ([landing(1, "a"), landing(1, "a", "undone"), landing(2, "a")], {"landed": 1}),
    "an open pull request": ([landing(1, "a", "proposed", url="u")], {}),
    "one pull request in two worktrees": ([MERGED, MERGED._replace(worktree_id="x")], {"landed": 1}),
    "a merge here that closes a pull request": (
        [landing(1, "a", "proposed", url="u"), landing(2, "a"), MERGED],
        {"landed": 1},
    ),
    "verdicts of others": (
        [DONE._replace(actor="agent"), event("session.sent_back", "checks", actor="roost")],
        {},
    ),
    "an answer": ([event("session.sent_back", "answer")], {}),
    "two rounds of review": ([event("session.sent_back", "changes"), DONE], {"reviewed": 1}),
    "a task's two sessions": ([DONE._replace(at=5), DONE._replace(at=5, session_id="t")], {"reviewed": 1}),
    "an undone archiving": ([ARCHIVED, REOPENED], {}),
    "archiving again": ([ARCHIVED, REOPENED, ARCHIVED], {"archived": 1}),
    "archiving what stopped short": ([REOPENED, event("proposal.stage", "executing"), ARCHIVED], {}),
}


@pytest.mark.parametrize(("events", "counts"), CASES.values(), ids=CASES)
def test_what_counts(events, counts):
    assert {kind: len(deeds) for kind, deeds in deeds_of(*events).items() if deeds} == counts


def test_a_goal_has_todays_work_and_a_milestone_the_time_of_what_reached_it():
    deeds = deeds_of(*(landing(n, f"tree {n}") for n in range(1, 13)), landing(3, "tree 3", "undone"))
    [goal] = goals(deeds, {"landed": 1, "checked": 0}, midnight=11)
    assert [deed.at for deed in goal.deeds] == [11, 12]
    [landed] = (each for each in lifetimes(deeds) if each.count)
    assert [each.reached_by and each.reached_by.at for each in landed.milestones] == [1, 11, None, None, None]


@pytest.mark.parametrize(
    ("sighted", "waiting", "live", "state"),
    [
        ("ready", Waiting("limit", "Spent", resets_at=101), False, "limit"),
        ("ready", Waiting("limit", "Spent", resets_at=99), True, "ready"),
        ("ready", Waiting("limit", "Spent"), True, "limit"),
        ("ready", Waiting("sign_in", "Expired"), True, "sign_in"),
        ("ready", Waiting("capacity", "Busy"), False, "ready"),
        ("signed_out", Waiting("error", "Of its own"), True, "signed_out"),
        ("missing", Waiting("turn_ended", ""), True, "in_use"),
    ],
)
def test_what_a_session_has_met_outweighs_the_look_while_it_holds(sighted, waiting, live, state):
    session = SimpleNamespace(wait=Wait(waiting, 0, 0), live=live)
    assert health_of(Sighting(sighted, ""), [session], "", now=100).state == state
