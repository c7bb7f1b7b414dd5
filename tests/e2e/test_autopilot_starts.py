"""Starts that fail, are cut off, or must not happen."""

import re
import shutil
from pathlib import Path

import psutil
import pytest

from tests.support.autopilot import Night
from tests.support.cli import kill_and_wait
from tests.support.landing import with_checks
from tests.support.minding import acts, happens
from tests.support.repos import script
from tests.support.transcripts import Gate

pytestmark = pytest.mark.full


def test_a_start_is_tried_again_once_its_predecessors_no_longer_conflict(roost):
    night = Night(roost)
    with_checks(roost, '[check.any]\nrun = "true"\n')
    both = [night.task(f"write colour.txt {colour}", "finish Painted") for colour in ("red", "blue")]
    for _ in range(2):
        night.task(after=both)
    night.begin()
    tasks = night.states(APP_3="needs_you", APP_4="needs_you")
    assert "conflict in colour.txt" in tasks["APP-3"]["reason"]

    roost.ok("task", "edit", "APP-4", "--not-after", "APP-2")
    night.states(APP_3="needs_you", APP_4="handed_back")
    blue = Path(roost.client.session(tasks["APP-2"]["session"])["path"])
    (blue / "colour.txt").rename(blue / "shade.txt")
    roost.ok("check", "app-2")

    night.states(APP_3="handed_back")
    assert "unstarted" not in [item["kind"] for item in roost.json("inbox")]


def test_doing_as_the_inbox_says_about_a_conflict_starts_the_task(roost):
    night = Night(roost)
    with_checks(roost, '[check.any]\nrun = "true"\n')
    both = [night.task(f"write colour.txt {colour}", "finish Painted") for colour in ("red", "blue")]
    night.task(after=both)
    conclude = "run git add . && git -c user.name=Owl -c user.email=owl@example.com commit --no-edit"
    night.when("these files conflict", "write colour.txt purple", conclude)
    night.begin()
    reason = night.states(APP_3="needs_you")["APP-3"]["reason"]
    landed, updated = re.search(r"Land (\S+); `roost update (\S+)`", reason).groups()

    roost.ok("land", landed, "--local")
    roost.run("update", updated)

    session = roost.client.session(night.states(APP_3="handed_back")["APP-3"]["session"])
    assert Path(session["path"], "colour.txt").read_text() == "purple\n"
    assert night.tasks()[landed.upper()]["reason"] == "It has landed, and waits for you to mark it done."


def test_a_first_process_of_which_a_crash_leaves_no_record_is_started_again(roost):
    night = Night(roost, retry_seconds=600)
    night.task("say Begun.", "hang")
    night.when("cut off by", "finish Went on")
    night.begin()
    key = night.until(lambda tasks: "working" in tasks["APP-1"]["reason"])["APP-1"]["session"]
    [process] = (session := roost.client.session(key))["processes"]
    roost.kill_server()
    kill_and_wait(psutil.Process(process["pid"]).ppid())
    shutil.rmtree(Path(roost.home.folder, "records", process["id"]))
    roost.ok("server", "start")

    assert night.states(APP_1="waiting")["APP-1"]["reason"].startswith(
        "Its agent could not be started. · roost will have it try again (retry 1 of 5). That is due in "
    )
    roost.ok("config", "set", "autopilot.retry_seconds", 0.1)
    night.states(APP_1="handed_back")
    assert acts(roost, session) == ["retried"]


def test_a_queued_launch_whose_process_cannot_start_goes_to_the_inbox(roost):
    roost.ok("autopilot", "on", "--agents", 1)
    roost.agent("say one")
    queued = roost.json("agent", "scripted", "say Seated.", "--detach", "--chat")
    records = Path(roost.home.folder, "records")
    aside = records.rename(records.with_name("aside"))
    records.touch()
    try:
        roost.client.set_setting("autopilot.agents", 2)
        happens(roost, queued, "session.halted")
    finally:
        records.unlink()
        aside.rename(records)

    item = roost.json("inbox")[0]
    assert (item["kind"], item["session"]) == ("error", queued["id"])
    assert item["reason"].startswith("Its agent could not be started.")
    roost.ok("resume", queued["id"], "--detach")
    roost.event(queued, lambda event: (event["data"].get("waiting") or {}).get("reason") == "Seated.")


def test_after_a_reset_the_task_that_was_cut_off_goes_before_a_new_one(roost):
    night = Night(roost, agents=1, patience_seconds=0.1, settle_seconds=3)
    night.task("limit 3")
    night.task()
    night.when("cut off by", "finish Went on")
    night.begin()

    night.states(APP_1="handed_back", APP_2="handed_back")

    moves = [e for e in roost.client.events() if e["type"] in ("session.created", "session.reported")]
    assert [each["type"] for each in moves] == ["session.created", "session.reported"] * 2


def test_one_that_made_way_stays_away_once_it_is_stopped_or_closed(roost):
    night, gate = Night(roost, agents=1, patience_seconds=0.1, retry_seconds=600), Gate(roost)
    night.task("question Which colour?")
    night.task("fail capacity Busy")
    night.task(gate.step, "finish Did it")
    night.task()
    night.begin()
    tasks = night.until(lambda tasks: "working" in tasks["APP-3"]["reason"])
    asking, crowded = (tasks[key]["session"] for key in ("APP-1", "APP-2"))
    roost.ok("answer", asking, "blue")

    roost.ok("close", asking)
    assert "roost will no longer have it go on." in roost.ok("stop", crowded).stdout
    roost.ok("config", "set", "autopilot.retry_seconds", 0.1)
    gate.open()

    tasks = night.states(APP_4="handed_back")
    assert [len(roost.client.session(key)["processes"]) for key in (asking, crowded)] == [1, 1]
    assert tasks["APP-2"]["reason"].endswith("Busy · You have stopped it.")


def test_an_agent_at_work_keeps_its_seat_though_it_has_not_picked_up_its_task(roost):
    roost.configure("timeouts.pickup_seconds = 1")
    night, gate = Night(roost, agents=1, patience_seconds=0), Gate(roost)
    night.when("^APP-1: ", gate.step, "call start_task {}", "finish Did it")
    night.task()
    night.task()
    night.begin()
    assert "has not picked up" in night.states(APP_1="needs_you")["APP-1"]["reason"]

    gate.open()

    night.states(APP_1="handed_back", APP_2="handed_back")


def test_a_task_that_made_way_keeps_its_folder(roost):
    night = Night(roost, agents=1, patience_seconds=0.1)
    (folder := roost.scratch / "notes").mkdir()
    night.task("question Which colour?", folder=str(folder))
    night.task()
    night.task(folder=str(folder))
    night.begin()

    tasks = night.states(APP_2="handed_back")

    assert tasks["APP-3"]["reason"] == "Another agent has yet to finish in its folder."


def test_an_agent_cannot_have_a_marked_task_start_early(roost):
    tools = roost.tools_of(roost.start_task(roost.task()))
    roost.task("Later", "--after", "APP-1", "--autopilot")

    refusal = tools.refusal("disconnect_tasks", task="APP-2", after="APP-1")

    assert "only they can take out what it waits for" in refusal
    assert roost.client.task("APP-2")["after"] == ["APP-1"]
    assert roost.json("autopilot", "status")["tasks"][1]["reason"] == "It is in progress, without autopilot."


def test_turning_it_on_names_the_settings_that_would_do_nothing(roost):
    Night(roost, at_limit="fallback", fallback="owl, gone", harness_agents="cluade=1, codex=1")

    notices = roost.json("autopilot", "on")["notices"]

    assert notices[:-1] == [
        "The fallback gone can't take over. There is no harness named gone.",
        "The limit for cluade in autopilot.harness_agents does nothing. There is no harness named cluade.",
    ]
    missing = roost.json("autopilot", "on", "--with", "claude")["notices"]
    assert "Tasks can't start with claude. Claude Code is not installed" in "\n".join(missing)


def test_sleep_is_held_off_from_the_first_task_to_the_last(roost):
    holding = Gate(roost, "holding").path
    script(roost.scratch / "bin/systemd-inhibit", f"exec 3> {holding}; cat")
    roost.environment["PATH"] = f"{roost.scratch}/bin:{roost.environment['PATH']}"
    roost.configure("server.keep_awake = true")
    night = Night(roost, agents=1, settle_seconds=0.1)
    night.task("limit 2")
    night.task()
    night.when("cut off by", "finish Went on")
    night.begin()

    assert holding.read_text() == ""

    assert [each["state"] for each in night.tasks().values()] == ["handed_back"] * 2


def test_a_task_whose_fallback_cannot_start_gets_its_own_agent_after_the_reset(roost):
    night = Night(roost, agents=1, at_limit="fallback", fallback="codex", patience_seconds=0.1)
    night.task("limit 10")
    night.task()
    night.begin()
    assert "Codex is not installed" in night.states(APP_2="needs_you")["APP-2"]["reason"]

    night.states(APP_2="handed_back")


def test_turning_it_on_changes_nothing_if_refused_and_then_tells_true_totals(roost):
    night = Night(roost, day_dollars=5.0)
    night.task("hang")
    assert roost.run("autopilot", "on", "--with", "nobody", "--agents", 2).status == 1

    shown = roost.ok("autopilot", "on", "--with", "owl")

    assert "1 of 4 agents live · no cost reported of $5.00 today" in shown.stdout
    assert "autopilot.day_dollars may be overshot" in shown.stderr
