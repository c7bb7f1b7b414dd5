"""Writing tasks, starting agents on them, and reviewing what comes back."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.repos import git, make_repo, write


def status_of(roost, key):
    task = roost.client.task(key)
    return task["status"], [session["stage"] for session in task["sessions"]]


def hand_back(roost, session, **report):
    return roost.tools_of(session).call("finish_task", summary="Did it", **report)


def test_a_task_keeps_all_that_is_written_of_it(roost):
    roost.task("First")
    roost.task(
        *("Fix  the\nlogin", "--description", "# Why\n\n- it *fails*\n  - often", "--after", "app-1"),
        *(
            "--done-when",
            "Tests pass",
            "--done-when",
            "No warnings",
            "--subtask",
            "Find it",
            "--subtask",
            "Fix it",
        ),
        *("--priority", "high", "--due", "2027-01-31", "--planned", "2027-01-02", "--estimate", "1.5h"),
        *(
            "--label",
            "bug",
            "--assignee",
            "Codex",
            "--place",
            "host",
            "--folder",
            ".",
            "--mcp-server",
            "github",
        ),
    )
    roost.ok("task", "edit", "app-2", "--tick", "1", "--planned", "", "--subtask", "Test it")
    assert roost.ok("task", "show", "App-2").transcript == snapshot("""\
task         APP-2: Fix the login
status       todo
priority     high
assignee     codex
due          2027-01-31
estimate     1h 30m
labels       bug
after        APP-1 (waiting)
place        host
folder       …/app
MCP servers  github

Description
  # Why

  - it *fails*
    - often

Done when
  1. Tests pass
  2. No warnings

Sub-tasks: 1 of 3 done
  1. [x] Find it
  2. [ ] Fix it
  3. [ ] Test it
""")
    assert roost.ok("task", "list").transcript == snapshot("""\
KEY    STATUS  PRIORITY  WHO    DUE         WAITS FOR  TITLE
APP-1  todo    -         -      -           -          First
APP-2  todo    high      codex  2027-01-31  APP-1      Fix the login
""")
    assert [task["key"] for task in roost.json("task", "list", "--ready")] == ["APP-1"]

    assert roost.run("task", "edit", "APP-1", "--after", "APP-2").transcript == snapshot("""\
error: That would be a cycle: APP-1 after APP-2 after APP-1.
hint: Take out one of those dependencies first.
[exit 1]\
""")
    assert roost.run("task", "edit", "APP-1", "--due", "31/01/2027").transcript == snapshot("""\
error: '31/01/2027' is not a date.
hint: Write it as YYYY-MM-DD.
[exit 1]\
""")
    assert roost.run("task", "edit", "APP-1", "--assignee", "ada").transcript == snapshot("""\
error: Nobody named ada can do a task.
hint: Choose one of me, claude, codex, opencode, pi, scripted.
[exit 1]\
""")
    assert roost.run("task", "add", "Third", "--after", "APP-9").transcript == snapshot("""\
error: There is no task APP-9.
hint: `roost task list --all` lists them.
[exit 1]\
""")
    assert roost.run("task", "add", " ").transcript == snapshot("""\
error: A task needs a title of 1 to 500 characters.
hint: Put the rest in its description.
[exit 1]\
""")
    assert roost.run("task", "add", "Nowhere", cwd="/").transcript == snapshot("""\
error: This folder is in no project.
hint: Name one with --project, or run `roost adopt` here.
[exit 1]\
""")
    assert (
        roost.json("task", "add", "Other", cwd=make_repo(roost.scratch / "elsewhere/app"))["key"] == "APP2-1"
    )
    assert len(roost.json("task", "list")) == 3


def test_an_import_adds_all_or_nothing_and_reads_its_own_listing(roost):
    rows = "ID;Title;Depends on;Priority\r\na;Schema;;High\r\nb;API;a;low\r\n"
    assert len(roost.json("task", "import", "-", "--dry-run", stdin=rows)) == 2
    assert roost.run("task", "import", "-", stdin=rows + "c;Loop;c;\r\n").transcript == snapshot("""\
error: Nothing was imported. At line 4: That would be a cycle: APP-3 after APP-3.
hint: Take out one of those dependencies first.
[exit 1]\
""")
    assert roost.json("task", "list") == []
    assert roost.ok("task", "import", "-", stdin=rows).transcript == snapshot("""\
KEY    STATUS  PRIORITY  WHO  DUE  WAITS FOR  TITLE
APP-1  todo    high      -    -    -          Schema
APP-2  todo    low       -    -    APP-1      API
Added 2 tasks.
""")
    assert (
        "'z', which is no task here"
        in roost.ok("task", "import", "-", "--dry-run", stdin=rows + "c;C;z;").stderr
    )
    assert "1 of these has the title" in roost.ok("task", "import", "-", "--dry-run", stdin="API").stderr
    again = roost.json("task", "import", "-", stdin=roost.ok("task", "list", "--json").stdout)
    assert [(task["key"], task["title"], task["after"]) for task in again] == [
        ("APP-3", "Schema", []),
        ("APP-4", "API", ["APP-3"]),
    ]


def test_start_makes_a_session_that_is_told_to_pick_the_task_up(roost):
    earlier = roost.task("Earlier")
    key = roost.task("Fix the login", "--mcp-server", "GitHub", "--mcp-server", "sentry", "--after", earlier)
    started = roost.ok("task", "start", "app-2", "--with", "scripted", env={"SCRIPTED_MCP_SERVERS": "github"})
    assert started.transcript == snapshot("""\
ID (#1) is running in the worktree app-2.
APP-2 still waits for APP-1.
APP-2 needs MCP servers that scripted doesn't have configured: sentry.
Attach with `roost attach ID`.
""")
    session = roost.json("wait", key, "--until", "waiting")
    assert (len(session["id"]), session["task"], session["branch"]) == (8, key, "agent/app-2")
    assert Path(session["conversation"]).read_text().splitlines()[:3] == snapshot(
        [
            "> APP-2: Fix the login",
            "",
            'Call the start_task tool of the roost MCP server first, with task "APP-2". It returns the whole task, and how to hand it back.',
        ]
    )
    assert roost.json("events", key)[0]["data"]["why"] == "APP-2 was started with scripted"
    task = roost.json("task", "show", key)
    assert (task["status"], task["assignee"]) == ("in_progress", "scripted")

    picked_up = roost.tools_of(session).call(
        "start_task", environment={"model": "m1", "mcp_servers": ["roost"]}
    )
    assert picked_up["missing_mcp_servers"] == snapshot(
        [
            {
                "name": "GitHub",
                "why": "It is configured, and you don't have it: it may have failed to start, or need a sign-in.",
            },
            {"name": "sentry", "why": "It is not configured for scripted."},
        ]
    )
    assert picked_up["task"]["waits_for"] == [earlier]
    shown = roost.json("show", key)
    assert (shown["reported"]["model"], shown["mcp_servers"]) == ("m1", ["roost"])


def test_a_start_that_is_refused_leaves_the_task_as_it_was(roost):
    mine, lost = roost.task("Mine", "--assignee", "me"), roost.task("Lost", "--folder", "nowhere")
    free = roost.task()
    assert roost.run("task", "start", mine, "--with", "scripted").transcript == snapshot("""\
error: APP-1 is the user's own task, which no agent may take.
hint: The user can give it away with `roost task edit APP-1 --assignee HARNESS`.
[exit 1]\
""")
    assert roost.run("task", "start", lost, "--with", "scripted").transcript == snapshot("""\
error: The folder of APP-2 is not there: …/app/nowhere.
hint: Make it, or change it with `roost task edit APP-2 --folder PATH`.
[exit 1]\
""")
    assert roost.run("task", "start", free).transcript == snapshot("""\
error: Nobody is named to do APP-3.
hint: Add --with claude or --with codex.
[exit 1]\
""")
    assert "is not installed" in roost.run("task", "start", free, "--with", "codex").stderr
    assert [(task["status"], task["assignee"]) for task in roost.json("task", "list")][1:] == [
        ("todo", None)
    ] * 2
    assert roost.json("worktrees") == []

    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: roost.run("task", "start", free, "--with", "scripted"), range(3)))
    assert sorted(result.status for result in results) == [0, 1, 1]
    assert max(results, key=lambda result: result.status).transcript == snapshot("""\
error: APP-3 is already being worked on, by the session ID.
hint: Go on there with `roost rejoin ID`, or free the task with `roost close ID`.
[exit 1]\
""")


@pytest.mark.parametrize("kind", ["a plain folder", "another repository"])
@pytest.mark.full
def test_a_task_with_a_folder_of_its_own_runs_there(roost, kind):
    folder = roost.scratch / "notes"
    folder.mkdir() if kind == "a plain folder" else make_repo(folder)
    session = roost.start_task(roost.task("Tidy", "--folder", folder))
    assert (session["path"], session["project"]) == (str(folder), "app")
    write(folder, {"new.txt": "n\n"})
    assert hand_back(roost, session)["files_changed"] == ([] if kind == "a plain folder" else ["new.txt"])
    assert git(roost.repo, "branch", "--format=%(refname:short)") == "main"


def test_from_hand_back_through_changes_to_done(roost):
    key = roost.task("Fix it", "--done-when", "Tests pass")
    later = roost.task("Ship it", "--after", key)
    met = [{"item": 1, "verdict": "met", "note": "Ran them"}]
    parts = [
        f"call start_task\nwrite a.txt a\ncall finish_task {json.dumps({'summary': 'First', 'criteria': met})}",
        f"call start_task\nwrite b.txt b\ncall finish_task {json.dumps({'summary': 'Second', 'criteria': met})}",
    ]
    (script := roost.scratch / "script").write_text("\n---\n".join(parts))
    session = roost.start_task(key, "--", "--script", script)
    assert status_of(roost, key) == ("in_review", ["finished"])
    assert roost.json("task", "show", later)["blocked"] is False
    assert len(roost.json("sessions")) == 1

    roost.ok("task", "changes", key, "- Add b too")
    second = roost.event(session, lambda event: event["data"].get("report") == 2)
    roost.event(session, lambda event: event["data"].get("activity") == "waiting", after=second["number"])
    history = Path(session["conversation"]).read_text()
    assert "> - Add b too\n" in history
    assert 'start_task: {"requested_changes": ["- Add b too"]' in history
    reports = roost.json("task", "show", key)["reports"]
    assert [[file["path"] for file in report["files"]] for report in reports] == [
        ["a.txt", "b.txt"],
        ["a.txt"],
    ]
    assert [[each["text"] for each in report["feedback"]] for report in reports] == [[], ["- Add b too"]]
    assert [item["headline"] for item in roost.json("inbox")] == ["APP-1 is finished"]

    assert roost.ok("task", "done", key).transcript == snapshot("""\
APP-1 is done.
APP-2 is ready: Ship it
""")
    assert status_of(roost, key) == ("done", ["done"])
    assert roost.json("inbox") == []
    assert roost.tools_of(session).refusal("start_task") == snapshot(
        "APP-1 is done. Only the user can reopen it, with `roost task edit APP-1 --status todo`."
    )
    assert roost.run("wait", key, "--until", "finished").transcript == snapshot("""\
error: The session ID is done, so it won't be finished.
hint: See how with `roost show ID`; `roost resume ID` continues it.
[exit 1]\
""")


@pytest.mark.parametrize("how", ["stopped", "fresh"])
def test_an_answer_brings_the_agent_back(roost, how):
    session = roost.start_task(key := roost.task())
    assert roost.run("task", "answer", key, "Early").transcript == snapshot("""\
error: APP-1 has not been handed back.
hint: Tell its agent with `roost send APP-1 TEXT`.
[exit 1]\
""")
    hand_back(roost, session, outcome="blocked", questions=["Which database?"])
    if how == "stopped":
        roost.ok("stop", key)
        assert status_of(roost, key) == ("in_review", ["finished"])
    roost.ok("task", "answer", key, "Postgres", *["--fresh"] * (how == "fresh"))
    again = roost.wait(session, "waiting")
    assert status_of(roost, key) == ("in_progress", ["open"])
    assert (again["conversation"] == session["conversation"]) == (how == "stopped")
    assert "> Postgres\n" in Path(again["conversation"]).read_text()
    assert next(iter(roost.tools_of(again).call("start_task").items())) == ("answers", ["Postgres"])


@pytest.mark.parametrize("outcome", ["partial", "blocked", "no report"])
@pytest.mark.full
def test_short_of_done_the_dependants_wait_for_the_user(roost, outcome):
    session = roost.start_task(key := roost.task())
    later = roost.task("Later", "--after", key)
    roost.ok("finish", key) if outcome == "no report" else hand_back(roost, session, outcome=outcome)
    assert status_of(roost, key) == ("in_review", ["finished"])
    assert roost.json("task", "show", later)["blocked"] is True
    assert [task["key"] for task in roost.json("task", "done", key)["ready"]] == [later]
    assert roost.event(None, lambda event: event["type"] == "task.ready")["data"]["task"] == later
    assert status_of(roost, later) == ("todo", [])


def test_closing_stopping_and_exiting(roost):
    session = roost.start_task(key := roost.task())
    roost.ok("close", key)
    assert (status_of(roost, key), roost.json("show", key)["ended"]) == (("todo", ["closed"]), None)
    roost.tools_of(session).call("start_task")
    roost.ok("stop", key)
    assert (status_of(roost, key), roost.json("inbox")) == (("in_progress", ["open"]), [])

    roost.wait(roost.json("resume", key, "exit 3"), "ended")
    assert status_of(roost, key) == ("in_progress", ["closed"])
    assert [(item["kind"], item["reason"]) for item in roost.json("inbox")] == snapshot(
        [("exited", "It exited with 3 before it handed anything back")]
    )
    roost.wait(roost.json("resume", key), "waiting")
    assert status_of(roost, key) == ("in_progress", ["open"])
    assert [item["kind"] for item in roost.json("inbox")] == ["input"]

    roost.ok("stop", key)
    roost.ok("delete", key)
    assert status_of(roost, key) == ("todo", [])
    roost.start_task(key)
    roost.ok("undo")
    assert roost.run("resume", session["id"]).transcript == snapshot("""\
error: APP-1 is already being worked on, by the session ID.
hint: Go on there with `roost rejoin ID`, or free the task with `roost close ID`.
[exit 1]\
""")


def test_a_session_can_be_given_a_task(roost):
    session, key, other = roost.agent("say hi"), roost.task(), roost.task("Other")
    assert roost.json("task", "attach", key, "1")["task"] == key
    assert roost.tools_of(session).call("start_task")["task"]["key"] == key
    assert roost.run("task", "attach", other, "1").transcript == snapshot("""\
error: The session ID is for APP-1.
hint: APP-2 needs a session of its own.
[exit 1]\
""")


@pytest.mark.full
def test_only_the_last_hand_back_of_a_task_is_reviewed(roost):
    first = roost.start_task(key := roost.task())
    hand_back(roost, first, outcome="partial")
    second = roost.start_task(key)
    for session in (second, first):
        hand_back(roost, session)
        assert [item["id"].partition("-")[0] for item in roost.json("inbox")] == [session["id"]]
    roost.ok("task", "changes", key, "say more")
    assert status_of(roost, key) == ("in_progress", ["finished", "open"])
