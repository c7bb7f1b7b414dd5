"""Several Agents on one task or prompt, and picking one."""

import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.comparisons import contender, once, ready
from tests.support.landing import checks_once, with_checks
from tests.support.repos import git, write
from tests.support.transcripts import Gate

ANSWER = '[check.answer]\nrun = "grep -qx 42 answer.txt"\n'
TWICE = ("--with", "scripted", "--with", "scripted")


def sessions_in(comparison):
    return [each["session"] for each in comparison["contenders"]]


def kinds(roost):
    return [item["kind"] for item in roost.client.inbox()]


def steady(text):
    """Without times, commits and the widths that follow from them."""
    text = re.sub(r"(under 1|\b\d+)s\b", "TIME", re.sub(r"\b[0-9a-f]{10}\b", "COMMIT", text))
    return re.sub(r"(?<=\S)  +", " | ", text)


def test_contenders_are_checked_apart_and_the_pick_becomes_the_tasks_session_until_that_is_undone(roost):
    roost.configure("[checks]\nreturns = 0")
    with_checks(roost, ANSWER)
    key = roost.task("Answer", "--done-when", "It has a title", "--check", "1=test -e title.txt")
    later = roost.task("Later", "--after", key)
    right = "call start_task {}\nwrite answer.txt 42\nwrite title.txt T\nspend 900 100 0.25\nfinish It is 42."
    agents = (
        *contender(roost, "Right", right),
        *contender(roost, "Wrong", "call start_task {}\nwrite answer.txt 41\nfinish It is 41."),
        *contender(roost, "Quitter", "exit 3"),
    )
    started = roost.json("compare", key, *agents, "--chat")
    ready(roost, key)

    task = roost.client.task(key)
    assert (task["status"], task["report"], roost.client.task(later)["blocked"]) == (
        "in_progress",
        None,
        True,
    )
    assert roost.json("conflicts") == []
    assert [(item["headline"], item["reason"]) for item in roost.client.inbox()] == [
        (
            f"{key} is ready to compare",
            "2 of 3 contenders handed back, 1 passed the checks, 1 failed the checks",
        )
    ]
    assert steady(roost.ok("compare", "show", key).transcript) == snapshot("""\
APP-1 Answer
Comparison ID, ready, from main at COMMIT

                A Right | B Wrong | C Quitter
Status | finished | finished | exited 3
roost's checks | passed | failed | none
Agent's claim | done | done | -
Done when 1 | says met, check passed | says met, check failed | -
Change | 2 files, +2 -0 | 1 file, +1 -0 | 0 files, +0 -0
Time | TIME | TIME | TIME
Tokens | 1,110 | 110 | 110
Cost | $0.25 | not reported | not reported
Session | ID | ID | ID
Worktree | app-1-right | app-1-wrong | app-1-quitter

Done when
  1. It has a title

A Right
  Says: It is 42.

B Wrong
  Says: It is 41.
  Failed: answer exited 1
  Failed: APP-1 item 1 exited 1
`roost compare diff ID A B` shows how two differ. Then `roost compare pick ID A`.
""")
    assert roost.ok("compare", "diff", key, "wrong", "a", "--stat").transcript == snapshot("""\
modified  +1  -1  answer.txt
added     +1  -0  title.txt
2 files, +2 -1
""")
    assert "-41\n+42\n" in roost.ok("compare", "diff", key, "B", "A").stdout
    assert [file["path"] for file in roost.json("compare", "diff", key, "B")["files"]] == ["answer.txt"]
    assert roost.run("land", key, "--local").transcript == snapshot("""\
error: APP-1 is in a comparison, and no contender has been picked.
hint: `roost compare show ID` names them. Pick one, or run `roost compare drop ID`.
[exit 1]\
""")
    for refused in (("start", key, "--with", "scripted"), ("changes", key, "More")):
        assert "no contender has been picked" in roost.run("task", *refused).stderr

    first, second, _ = sessions_in(started)
    assert roost.ok("compare", "pick", key, "Right").transcript == snapshot("""\
Picked A (Right), in app-1-right.
The rest are stopped and archived, and their worktrees stay. `roost undo` takes this back.
""")
    task = roost.client.task(key)
    assert (task["status"], task["outcome"], task["report"]["checks"]["verdict"]) == (
        "in_review",
        "done",
        "passed",
    )
    assert not roost.client.task(later)["blocked"]
    assert (roost.json("show", key)["id"], kinds(roost)) == (first["id"], ["finished"])
    loser = roost.client.session(second["id"])
    assert (loser["archived"], loser["ended"]["how"]) == (True, "stopped")
    assert Path(loser["path"], "answer.txt").read_text() == "41\n"

    assert roost.ok("undo").transcript == "Undid: pick A for APP-1.\n"
    task = roost.client.task(key)
    assert (task["status"], task["report"], roost.client.task(later)["blocked"]) == (
        "in_progress",
        None,
        True,
    )
    assert kinds(roost) == ["compared"]
    roost.ok("compare", "pick", key, "B")
    assert (kinds(roost), roost.client.task(later)["blocked"]) == (["checks"], True)
    roost.ok("undo")

    roost.ok("compare", "pick", key, "A")
    roost.ok("land", key, "--local")
    assert roost.json("conflicts") == []  # though the loser's answer.txt is now at odds with its base
    roost.ok("task", "done", key)
    assert [each["state"] for each in roost.json("compare", "list")] == ["picked"]
    assert "has since been marked done" in roost.run("undo", roost.client.comparison(key)["operation"]).stderr


@pytest.mark.full
def test_a_prompt_goes_twice_to_one_agent_from_one_commit_and_nothing_lands_by_itself(roost):
    gate = Gate(roost)
    with_checks(roost, f'[setup]\nrun = "case $PWD in */same-scripted) cat {gate.path};; esac"\n')
    roost.ok("config", "set", "landing.automatic", "true")
    roost.ok("config", "set", "landing.automatic_local", "true")
    begun = git(roost.repo, "rev-parse", "HEAD")
    prompt = "run pwd > where.txt\nfinish Done \x1b[31mhere."
    launching = roost.start("compare", prompt, "--title", "Same", *TWICE)
    roost.event(None, lambda event: event["type"] == "setup.running")
    [listed] = roost.client.comparisons()
    assert "still being launched" in roost.run("compare", "drop", listed["id"]).stderr
    git(roost.repo, "commit", "--allow-empty", "-m", "Meanwhile")
    gate.open()
    assert launching.wait(60) == 0

    sessions = sessions_in(ready(roost, listed["id"]))
    assert [(s["worktree"], git(s["path"], "rev-parse", "HEAD")) for s in sessions] == [
        ("same-scripted", begun),
        ("same-scripted-2", begun),
    ]
    assert "\x1b" not in roost.ok("compare", "show", "same-scripted-2").stdout
    assert roost.run("compare", "pick", listed["id"], "scripted").transcript == snapshot("""\
error: Several contenders are scripted.
hint: Name one by its letter: A (scripted), B (scripted).
[exit 1]\
""")
    assert (roost.json("queue"), roost.json("conflicts"), kinds(roost)) == ([], [], ["compared"])
    roost.ok("compare", "pick", listed["id"], "same-scripted-2")
    assert [item["session"] for item in roost.client.inbox()] == [sessions[1]["id"]]
    assert roost.run("compare", "pick", listed["id"], "A").transcript == snapshot("""\
error: B has been picked already.
hint: `roost undo 1` takes that back.
[exit 1]\
""")


@pytest.mark.full
def test_contenders_learn_nothing_of_each_other_and_a_verdict_that_comes_after_a_drop_is_kept(roost):
    gate = Gate(roost)
    with_checks(roost, f'[check.slow]\nrun = "cat {gate.path}"\n')
    key = roost.task("Answer", "--subtask", "Think")
    first, second = (roost.wait(s, "waiting") for s in sessions_in(roost.json("compare", key, *TWICE)))
    one, other = roost.tools_of(first), roost.tools_of(second)
    assert "Other agents have APP-1 too" in one.refusal("update_task", tick=[1])
    write(first["path"], {"answer.txt": "42\n"})
    one.call("finish_task", summary="The secret is 42.")
    briefing = other.call("start_task")
    assert briefing["task"]["key"] == key
    assert "secret" not in str(briefing)

    dropped = roost.json("compare", "drop", key)
    assert [(s["archived"], s["ended"]["how"]) for s in sessions_in(dropped)] == [(True, "stopped")] * 2
    assert (roost.client.task(key)["status"], kinds(roost)) == ("todo", [])
    gate.open()
    checks_once(roost, first["worktree_id"], "passed")
    another = roost.start_task(key)
    assert roost.run("undo").transcript == snapshot("""\
error: The session ID has since taken APP-1.
hint: Run `roost close ID` first.
[exit 1]\
""")
    roost.ok("close", another["id"])
    roost.ok("undo")
    assert [item["reason"] for item in roost.client.inbox()] == [
        "1 of 2 contenders handed back, 1 passed the checks"
    ]

    roost.ok("compare", "pick", key, "B")  # which is still open, and now hands back for the task
    roost.ok("resume", key, "finish Mine.", "--detach")
    roost.event(second, lambda event: event["type"] == "session.reported")
    task = roost.client.task(key)
    assert (task["report"]["summary"], task["status"]) == ("Mine.", "in_review")


@pytest.mark.full
def test_a_refusal_leaves_nothing_or_is_told_and_so_is_a_crash_halfway(roost):
    gate = Gate(roost)
    with_checks(roost, f'[setup]\nrun = "case $PWD in *-slow) cat {gate.path};; esac"\n')
    key = roost.task("Answer")
    quick, slow = (contender(roost, name, "finish Done.") for name in ("Quick", "Slow"))
    wrong = (quick, (*quick, "--with", "nobody"), (*quick, "--with", "claude"), (*TWICE, "--base", "nowhere"))
    assert "\n".join(roost.run("compare", key, *flags).transcript for flags in wrong) == snapshot("""\
error: A comparison takes from 2 to 8 contenders, not 1.
hint: Name a harness or an Agent for each (--with). The same one may come twice.
[exit 1]
error: There is no harness named nobody.
hint: Choose one of claude, codex, opencode, pi, or an ACP agent such as gemini. Your Agents are Quick, Slow.
[exit 1]
error: Claude Code is not installed: there is no program claude to run.
hint: Install it with `npm install -g @anthropic-ai/claude-code`. Or run `roost config set harness.claude.command PATH`.
[exit 1]
error: app has no branch, tag or commit named nowhere.
hint: Check the spelling of the base (--base), or fetch it first.
[exit 1]\
""")
    assert "There is no task APP-9" in roost.run("compare", "APP-9", *TWICE).stderr
    assert (roost.json("compare", "list"), roost.json("worktrees")) == ([], [])
    assert roost.client.task(key)["status"] == "todo"

    (in_the_way := Path(roost.home.path("worktrees", "app", "app-1-slow"))).mkdir(parents=True)
    assert roost.run("compare", key, *quick, *slow).transcript == snapshot("""\
A  Quick  ID  app-1-quick
`roost compare show APP-1` shows them side by side.
error: B (Slow) was not started. …/home/worktrees/app/app-1-slow is in the way. Move it aside, or choose another name (--name).
hint: The others go on. To begin again, first run `roost compare drop APP-1`.
[exit 1]\
""")
    assert [bool(each) for each in sessions_in(ready(roost, key))] == [True, False]
    roost.ok("compare", "drop", key)
    in_the_way.rmdir()

    seen = roost.client.events()[-1]["number"]
    launching = roost.start("compare", key, *quick, *slow, *quick)
    slowly = (e for e in roost.client.follow_events(after=seen) if e["type"] == "setup.running")
    next(e for e in slowly if roost.client.worktree(e["worktree_id"])["name"] == "app-1-slow")
    roost.kill_server()
    assert launching.wait(60) == 1
    roost.ok("server", "start")
    gate.open()
    after = once(roost, key, lambda comparison: comparison["state"] == "ready")
    cut_off = "The server stopped, or failed, before it was started."
    assert [each["problem"] for each in after["contenders"]] == [None, cut_off, cut_off]
    assert "was never started" in roost.run("compare", "pick", key, "B").stderr
    roost.ok("compare", "pick", key, "A")
    assert roost.client.task(key)["status"] == "in_review"


@pytest.mark.full
def test_contenders_take_turns_at_autopilots_one_seat(roost):
    roost.ok("adopt")
    roost.ok("config", "set", "autopilot.agents", "1")
    roost.ok("autopilot", "on")
    gate, key = Gate(roost), roost.task("Answer")
    agents = (
        *contender(roost, "First", f"{gate.step}\nfinish One."),
        *contender(roost, "Second", "finish Two."),
    )
    assert [each["queued"] for each in sessions_in(roost.json("compare", key, *agents))] == [False, True]
    gate.open()
    assert [each["report"]["summary"] for each in sessions_in(ready(roost, key))] == ["One.", "Two."]
    assert (roost.client.task(key)["status"], kinds(roost)) == ("in_progress", ["compared"])


@pytest.mark.full
def test_contenders_stand_on_a_predecessor_and_the_next_task_stands_on_the_pick(roost):
    with_checks(roost, '[check.any]\nrun = "true"\n')
    roost.ok("autopilot", "on")
    agents = [
        contender(roost, name, f"write {name}.txt x\nfinish Done.") for name in ("one", "a", "b", "last")
    ]
    first = roost.task("First")
    compared = roost.task("Compared", "--after", first)
    last = roost.task("Last", "--after", compared)
    roost.ok("task", "start", first, *agents[0], "--detach")
    roost.event(None, lambda event: event["type"] == "task.ready")
    roost.ok("compare", compared, *agents[1], *agents[2])

    comparison = ready(roost, compared)
    for each in comparison["contenders"]:
        assert git(each["session"]["path"], "rev-parse", "HEAD") == comparison["commit"]
        assert (Path(each["session"]["path"], "one.txt").exists(), each["size"]["files"]) == (True, 1)
    roost.ok("compare", "pick", compared, "A")
    path = Path(roost.json("task", "start", last, *agents[3], "--detach")["path"])
    assert [(path / f"{name}.txt").exists() for name in ("one", "a", "b")] == [True, True, False]


@pytest.mark.full
def test_a_claim_does_not_stand_once_the_work_is_sent_back(roost):
    with_checks(roost, ANSWER)
    key = roost.task("Answer", "--done-when", "It is right")
    wrong = contender(roost, "Wrong", "call start_task {}\nwrite answer.txt 41\nfinish It is 41.", "hang")
    roost.ok("compare", key, *wrong, *contender(roost, "Slow", "hang"), "--chat")
    once(roost, key, lambda now: (one := sessions_in(now)[0])["report"] and one["stage"] == "open")

    shown = steady(roost.ok("compare", "show", key).stdout)
    assert "roost's checks | failed | none\nAgent's claim | sent back | -\nDone when 1 | - | -\n" in shown
    assert "Said before it was sent back: It is 41.\n  Failed: answer exited 1" in shown
