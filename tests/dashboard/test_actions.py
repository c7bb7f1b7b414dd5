"""What the keys do besides the main path, and what happens when things go wrong."""

import signal
from pathlib import Path

import pytest

from tests.support.cli import kill_and_wait
from tests.support.dashboard import (
    CTRL_F,
    CTRL_U,
    DETACH,
    DOWN,
    ENTER,
    ESCAPE,
    Dashboard,
    with_scripted_agents,
)
from tests.support.landing import with_checks, worked
from tests.support.repos import make_repo

pytestmark = pytest.mark.full


def test_a_session_is_joined_renamed_stopped_resumed_deleted_and_brought_back(roost):
    with_scripted_agents(roost, "Builder", "Other")
    roost.agent("say Hello.", "--name", "shared")
    dashboard = Dashboard(roost)
    dashboard.has_selected("#1")

    dashboard.press("nsay Second." + ENTER, "Started #2 in shared", "● Second.")  # typed ahead of the form
    dashboard.has_selected("#2")
    dashboard.press("e" + CTRL_U + "Twin" + ENTER, "#2 Twin")
    dashboard.press("x", "Remove #2 Twin?")
    dashboard.press(DOWN + ENTER, "is live.", "Run `roost stop")
    dashboard.press(ESCAPE, "q quit")
    dashboard.press("s", "Stop #2 Twin?")
    assert not roost.client.session("2")["ended"]
    dashboard.press(ENTER, "Stopped #2", "enter resume")

    dashboard.press("r", "Builder, as before")
    dashboard.press(DOWN + ENTER, "Resumed #2", "enter attach")
    assert roost.client.session("2")["agent"] == "Other"

    roost.ok("stop", "2")
    dashboard.sees("enter resume")
    dashboard.press("x" + DOWN + ENTER, "Deleted #2")
    dashboard.sees_no("Twin")
    dashboard.press("u", "delete the session")
    dashboard.press(ENTER, "Undid", "#2 Twin")

    dashboard.press("/twin", "Sessions · /twin")
    dashboard.sees_no("#1")
    dashboard.press(ENTER + "x" + ENTER, "Archived #2", "Nothing is here")
    dashboard.press("z", "Archived · /twin", "#2 Twin")
    dashboard.press("o", "It works once.", "http://")


def test_a_draft_outlives_the_server_and_its_form(roost):
    session = roost.agent("question Which port?\nsay Taking $ANSWER.")
    dashboard = Dashboard(roost)
    dashboard.sees("Has a Question")
    dashboard.press("aThe one after", "The one after")
    roost.ok("server", "stop")
    dashboard.sees("The server is away", "The one after")
    dashboard.press(ESCAPE, "q quit")
    assert not roost.client.server_status()["running"]
    dashboard.press("q", "words that you have not sent")
    dashboard.press(ESCAPE, "q quit")

    roost.ok("server", "start")
    dashboard.sees_no("The server is away")
    dashboard.press("a", "The one after")
    dashboard.press(" 8000" + ENTER, "Taking The one after 8000.")
    roost.client.rename(session["id"], "Renamed elsewhere")
    dashboard.sees("#1 Renamed elsewhere")


def test_an_answer_never_reaches_a_later_request(roost):
    session = roost.agent("ask The harmless thing\nask The risky thing\nsay Both.")
    dashboard = Dashboard(roost)
    dashboard.sees("Needs Permission")
    dashboard.press("a", "Allow this once")
    roost.ok("answer", "1", "--allow")
    roost.event(session, lambda event: "risky" in str(event["data"].get("waiting")))
    dashboard.press(ENTER, "no longer what the session waits for")
    assert "risky" in roost.client.session("1")["waiting"]["reason"]


def test_guards_are_told_and_take_a_key_of_their_own_to_pass(roost):
    with_checks(roost, '[check.tests]\nrun = "false"\n')
    worked(roost, "broken", "echo x > x.txt")
    dashboard = Dashboard(roost)
    dashboard.has_selected("#1")

    dashboard.press("x" + DOWN + DOWN + ENTER, "x.txt", "ctrl+f do it anyway")
    assert len(roost.client.worktrees()) == 1
    dashboard.press(CTRL_F, "Removed the worktree broken")
    dashboard.press("u" + ENTER, "Undid", "broken  +1 -0")

    dashboard.press("/broken" + ENTER, "Sessions · /broken")
    dashboard.press("Gl", "Land broken")
    dashboard.press(ENTER, "broken was set aside", "ctrl+f do it anyway")
    assert not (roost.repo / "x.txt").exists()
    dashboard.press(CTRL_F, "Landed broken on main")
    assert (roost.repo / "x.txt").exists()


def test_a_review_follows_edits_and_a_comment_keeps_to_the_line_that_was_shown(roost):
    session = roost.agent("write a.txt one\\ntwo", "--name", "moving")
    dashboard = Dashboard(roost)
    dashboard.has_selected("#1")
    dashboard.press("v", "+two")
    dashboard.press("jjcAbout two", "Comment on a.txt:2", "About two")
    Path(session["path"], "a.txt").write_text("zero\none\ntwo\n")
    dashboard.sees("+3 -0")
    dashboard.press(ENTER, "┃ About two", "+zero")
    [comment] = roost.client.comments("moving")
    assert (comment["line"], comment["quote"]) == (3, ["two"])

    dashboard.press("Ge!" + ENTER, "┃ About two!")
    dashboard.press("a", "┃ resolved")
    dashboard.press("x" + ENTER, "Removed the comment")
    dashboard.press("m", "viewed")
    dashboard.sees("added · viewed")
    assert roost.client.comments("moving") == []


def test_the_preview_follows_output_that_makes_no_event_and_resizes_nothing(roost):
    gate = roost.scratch / "gate"
    script = 'mkfifo "$0"; echo ready; read word < "$0"; echo "$word at $(stty size)"; cat'
    roost.ok("run", "--detach", "--", "sh", "-c", script, gate)
    dashboard = Dashboard(roost)
    dashboard.sees("│ ready")
    gate.write_text("opened\n")
    dashboard.sees("opened at 40 120")

    dashboard.terminal.type("t")
    dashboard.has_left_for_a_command()
    dashboard.terminal.until(lambda: dashboard.screen().rstrip().endswith(("$", "#")), "a prompt")
    dashboard.press("echo $((6 * 7))" + ENTER, "42")
    dashboard.press(DETACH, "╭─ Sessions")
    kill_and_wait(dashboard.terminal.pid, signal.SIGTERM)
    assert dashboard.terminal.wait() == 128 + signal.SIGTERM
    assert not dashboard.terminal.mode(1049)


def test_a_session_is_written_to_interrupted_dismissed_sent_back_and_marked_done(roost):
    roost.configure("timeouts.dashboard_reread_seconds = 0.5")
    session = roost.agent("pause 600", "--title", "Busy", until="working")
    make_repo(shop := roost.scratch / "shop")
    roost.ok("run", "--title", "Elsewhere", "--", "true", cwd=shop)
    dashboard = Dashboard(roost)
    dashboard.press("p" + DOWN + ENTER, "Sessions · app")
    dashboard.sees_no("Elsewhere")

    dashboard.press("asay Next." + ENTER, "Your message to #1 is queued.")
    dashboard.press("i", "Interrupted #1.", "● Next.")
    roost.event(session, lambda event: (event["data"].get("waiting") or {}).get("reason") == "Next.")
    dashboard.sees("1 needs you")
    roost.client.put_aside(session["id"], seconds=3)
    dashboard.sees("Nobody needs you")
    dashboard.sees("1 needs you")  # with no event
    dashboard.press("D", "Dismissed: Busy ended its turn.", "Nobody needs you")

    dashboard.press("afinish All there." + ENTER, "Execution Complete", "The agent reports: done")
    dashboard.press("a", "Ask for changes to #1")
    dashboard.press("Once more." + ENTER, "Sent #1 back to work.", "Once more.")
    roost.ok("finish", "1")
    dashboard.press("d", "Mark #1 Busy as done?")
    dashboard.press(ENTER, "#1 is done.")
    assert roost.client.session("1")["stage"] == "done"
    dashboard.press(ESCAPE, "Elsewhere")


def test_the_mouse_selects_scrolls_chooses_and_attaches(roost):
    roost.ok("run", "--detach", "--title", "Counter", "--", "sh", "-c", "seq -f 'row %g.' 30; cat")
    session = roost.agent("write a.txt one\nwrite b.txt two\nask Go on\nsay Went on.", "--title", "Asker")
    dashboard = Dashboard(roost)
    dashboard.click("#1 Counter", "row 30.")
    dashboard.turn_wheel_up("row 30.")
    dashboard.sees_no("row 29.")

    dashboard.click("#2 Asker", "a answer")
    dashboard.click("a answer", "Allow this once")
    dashboard.click("Always allow", "● Always allow")
    dashboard.click("enter answer", "Always allowed", "● Went on.", "Your Turn", "a message")
    assert roost.event(session, lambda e: e["type"] == "session.answered")["data"]["decision"] == "always"

    dashboard.click("v review", "+one")
    dashboard.click("b.txt", "+two")
    dashboard.click("+two")
    dashboard.has_selected("+two")
    dashboard.click("esc back", "╭─ Sessions")
    dashboard.click("#1 Counter", times=2)
    dashboard.has_left_for_a_command()
    dashboard.sees("row 12.")
    dashboard.press(DETACH, "╭─ Sessions")


def test_a_session_with_several_needs_shows_all_that_the_headline_counts(roost):
    tools = roost.tools_of(roost.agent("run cat", until="working"))
    for message in ("Drop it?", "Or keep it?", "Or both?"):
        tools.call("report_progress", kind="question", message=message)
    dashboard = Dashboard(roost)
    dashboard.sees("3 need you", "+2 ", "▶ Drop it?", "+ Or keep it? (and 1 more in `roost inbox`)")
    roost.ok("inbox", "dismiss", roost.json("inbox")[1]["id"])
    dashboard.sees("2 need you", "+1 ", "+ Or both?")
