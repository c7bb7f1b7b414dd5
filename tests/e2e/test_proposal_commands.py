"""`roost idea`, `roost proposal`, quick requests and favorites, as a user types them."""

import json
import signal

import pytest
from inline_snapshot import snapshot

from tests.support.proposals import (
    FOLDER,
    NAME,
    REPLIES,
    REQUEST,
    RESTATEMENT,
    WRITE_THE_PLAN,
    proposed,
    with_planner,
    with_spec,
    worktree_of,
)
from tests.support.repos import write


def test_an_idea_is_previewed_planned_annotated_and_archived(roost):
    with_spec(roost)
    with_planner(roost)
    idea = ("idea", REQUEST, "--name", NAME, "--quick", "no docs/tests")
    preview = roost.ok(*idea, "--preview").stdout
    assert "Write no documentation" in preview
    assert roost.client.worktrees() == []
    assert roost.ok(*idea).transcript.partition("Optimizing: ")[0] == snapshot("""\
Dark mode  ID (#1)
Optimizing > [Drafted] > Generating > Reviewing > Executing > Execution Complete > Archiving > Archived

Restated
  ## Context
  The app has one theme.

  ## Problem
  It is too bright at night.

  ## Solution
  Add a dark theme that follows the system.

  ## Impact
  Every screen's colours.

Next
  roost proposal plan ID         ask for the plan
  roost proposal edit ID         edit the restatement
  roost proposal revise ID TEXT  have it restated
""")
    key = roost.client.proposals()[0]["id"]
    assert next(part for part in roost.client.transcript(key) if part["kind"] == "user")["text"] == preview

    assert roost.json("proposal", "plan", "dark-mode")["stage"] == "reviewing"
    assert "   6  - Drop the sepia theme.\n" in roost.ok("proposal", "show", 1, "--plan").stdout
    inside = worktree_of(roost, {"id": key})
    roost.ok("proposal", "note", "proposal.md:6", "Warn people first", cwd=inside)
    assert roost.ok("proposal", "show", key).transcript == snapshot("""\
Dark mode  ID (#1)
Optimizing > Drafted > Generating > [Reviewing] > Executing > Execution Complete > Archiving > Archived

stage     reviewing
worktree  app:dark-mode
agent     planner

The idea
  The app is too bright at night.

Quick requests
  - Write no documentation and no new tests for this change. The existing tests must still pass.

Restated
  ## Context
  The app has one theme.

  ## Problem
  It is too bright at night.

  ## Solution
  Add a dark theme that follows the system.

  ## Impact
  Every screen's colours.

The plan, round 1, in openspec/changes/dark-mode
  proposal.md
  specs/theme/spec.md
  tasks.md

Steps: 0 of 3 done
  [ ] 1.1 Add the dark colours
  [ ] 2.1 Follow the system
  [ ] 3.1 Drop sepia

Notes to submit
  ID  proposal.md:6
    > - Drop the sepia theme.
    Warn people first

Next
  roost proposal revise ID                   submit 1 note
  roost proposal note ID [FILE[:LINE]] TEXT  put a note on it
""")
    roost.ok("proposal", "revise", key)
    assert roost.ok("proposal", "show", key, "--changes").transcript == snapshot("""\
Dark mode  ID (#1)
Optimizing > Drafted > Generating > [Reviewing] > Executing > Execution Complete > Archiving > Archived

── proposal.md (modified)
@@ -3,7 +3,7 @@

 ## What Changes
 - Add a dark theme that follows the system.
-- Drop the sepia theme.
+- Drop the sepia theme, after a month's warning.

 ```mermaid
 flowchart LR

Next
  roost proposal note ID [FILE[:LINE]] TEXT  put a note on it
  roost proposal execute ID                  have it carried out
  roost proposal split ID                    or turn it into tasks
""")
    assert not any(file["change"] for file in roost.client.plan(key)["files"])

    assert roost.json("proposal", "execute", key)["stage"] == "execution_complete"
    assert "execution complete" in roost.ok("sessions").stdout
    assert roost.json("proposal", "archive", key)["stage"] == "archived"


@pytest.mark.full
def test_following_tells_what_the_agent_asks_and_leaves_it_working(roost):
    plan = f"question Which grey?\n{WRITE_THE_PLAN}\nwrite early.py no"
    key = proposed(roost, "drafted", write_the_plan=plan, mend="say No.", retry="say It stands.")["id"]
    following = roost.start("proposal", "plan", key)
    next(line for line in following.stderr if b"Which grey?" in line)
    assert f"roost answer {key}".encode() in following.stderr.readline()
    following.send_signal(signal.SIGINT)
    assert (b"It goes on" in following.stderr.read(), following.wait()) == (True, 130)
    assert "still generating" in roost.run("proposal", "wait", key, "--timeout", 0).stderr

    roost.ok("answer", key, "Slate")
    stopped = roost.run("proposal", "wait", key, "--until", "reviewing", "--json")
    assert (stopped.status, json.loads(stopped.stdout)["caught"]) == (1, ["early.py"])
    assert "error: Generating has stopped. No code may change" in stopped.stderr
    assert roost.json("proposal", "retry", key, "--force")["stage"] == "reviewing"


@pytest.mark.full
def test_the_restatement_and_notes_are_edited_and_the_plan_is_split(roost):
    key = proposed(roost, "drafted", restate=REPLIES["restate"] + " \x1b[2J")["id"]
    assert "\x1b" not in roost.ok("proposal", "show", key).stdout
    assert roost.json("proposal", "edit", key, "--file", "-", stdin=RESTATEMENT)["restatement"] == RESTATEMENT
    editor = roost.terminal("proposal", "edit", key, env={"EDITOR": "sed -i.was s/bright/glaring/"})
    editor.expect("It is too glaring")
    assert "no plan yet" in roost.run("proposal", "show", key, "--plan").stderr

    roost.ok("proposal", "plan", key, "--detach")
    roost.ok("proposal", "wait", key)
    assert [roost.run("proposal", "note", key, *words).status for words in ([], ["tasks.md:2"])] == [2, 2]
    [note] = roost.json("proposal", "note", key, "--quote", "Drop sepia", "Why?")["notes"]
    assert (note["file"], note["line"]) == ("tasks.md", 8)
    assert roost.json("proposal", "edit-note", key, note["id"], "When?")["notes"][0]["text"] == "When?"
    assert "has not seen" in roost.run("proposal", "split", key).stderr
    assert roost.json("proposal", "rm-note", key, note["id"])["notes"] == []
    assert "roost task start APP-1" in roost.ok("proposal", "split", key, "--after", "2=1").stdout
    assert roost.client.task("APP-2")["blocked"]


@pytest.mark.full
def test_a_favorite_loads_without_what_has_gone(roost):
    with_planner(roost)
    with_planner(roost, "builder")
    for name in ("notes", "specs"):
        (roost.scratch / name).mkdir()
        roost.ok("vault", "add", roost.scratch / name)
    roost.ok("adopt")
    roost.ok("quick", "add", "Small steps", "Keep each step small.")
    assert "There is a quick request named" in roost.run("quick", "add", "smallsteps", "Again").stderr
    assert "no vault named nope" in roost.run("idea", "--save-favorite", "usual", "--vault", "nope").stderr
    roost.ok(
        *("idea", REQUEST, "--save-favorite", "usual", "--project", "app", "--execute-with", "builder"),
        *("--vault", "notes", "--edit-vault", "specs", "--quick", "Small steps", "--quick", "Self commit"),
    )
    assert "No open proposals; --all adds the archived ones." in roost.ok("proposal", "list").stderr

    roost.ok("quick", "edit", "small steps", "Keep each step tiny.", "--name", "Tiny steps")
    roost.ok("quick", "edit", "Output English", "Write German.")
    for removal in (("quick", "rm", "Self commit"), ("vault", "rm", "notes"), ("agents", "rm", "builder")):
        roost.ok(*removal)
    started = roost.ok("idea", "--favorite", "Usual", "--name", NAME, "--json", cwd=roost.scratch)
    assert "has gone: the vault notes, the quick request Self commit, the Agent builder." in started.stderr
    proposal = json.loads(started.stdout)
    assert (proposal["request"], proposal["quick_requests"]) == (REQUEST, ["Keep each step tiny."])
    assert (proposal["scope"]["editable"], proposal["agents"]["executing"]) == (["specs"], "planner")

    assert [each["name"] for each in roost.json("quick", "restore")] == ["Self commit"]
    assert "Output English\n  Write German.\n" in roost.ok("quick").stdout
    assert "Tiny steps, Self commit" in roost.ok("favorite", "show", "usual").stdout
    roost.ok("favorite", "rm", "usual")
    assert roost.json("favorite") == []


@pytest.mark.full
def test_a_proposal_is_found_beside_other_sessions_and_by_next_and_chinese_is_quoted(roost):
    proposal = proposed(roost)
    worktree = worktree_of(roost, proposal)
    assert "roost proposal execute" in roost.ok("next").stdout
    roost.agent("say Hello.", "--worktree", "dark-mode")
    write(worktree / FOLDER, {"design.md": "## 设计\n应用在夜间**太亮**了。\n"})
    [note] = roost.json("proposal", "note", "dark-mode", "--quote", "夜间太亮了", "多亮")["notes"]
    assert (note["file"], note["line"]) == ("design.md", 2)
    assert "There is no text" in roost.run("proposal", "note", "dark-mode", cwd=worktree).stderr
    assert roost.json("proposal", "show", cwd=worktree)["notes"] == [note]
