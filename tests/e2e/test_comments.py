"""Comments, their way to the agent, and a second agent's drafts."""

import asyncio
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from roost.store.database import Store
from roost.workbench.review.comments import take_in
from tests.support.repos import commit, script, write
from tests.support.review import heard, numbered


def states(roost):
    return [comment["state"] for comment in roost.client.comments("w")]


def spots(roost):
    found = roost.client.comments("w")
    return [(c["path"], c["line"], c["end_line"], *["outdated"] * c["outdated"]) for c in found]


def answers(roost, session, said):
    roost.event(session, lambda event: (event["data"].get("waiting") or {}).get("reason") == said)


def test_comments_follow_their_lines_and_go_as_one_batch(roost):
    commit(roost.repo, {"a.py": numbered(30), "gone.py": "old\n"})
    session = roost.agent("run rm gone.py; sed -i 20d a.py\nwrite sub/b.py b\x1b[201~", "--name", "w")
    work, client = Path(session["path"]), roost.client
    assert roost.ok("comment", "w", "a.py:3-4", "Join these", "--hold").transcript == snapshot("""\
Comment 1, on a.py:3-4.
    > line 3
    > line 4
Held. `roost continue w` sends the batch, as does a comment without --hold.
""")
    client.comment("w", path="a.py", line=10, text="Rename it")
    client.comment("w", path="a.py", line=20, side="old", text="Why?")
    client.comment("w", path="gone.py", text="Keep it")
    roost.ok("comment", "b.py:1", "Odd", "--hold", cwd=work / "sub")
    edited = "top\n" + numbered(30).replace("line 10\n", "ten\n").replace("line 20\n", "")
    write(work, {"a.py": None, "c.py": edited})
    assert spots(roost) == [
        ("c.py", 4, 5),
        ("a.py", 10, 10, "outdated"),
        ("a.py", 20, 20),
        ("gone.py", None, None),
        ("sub/b.py", 1, 1),
    ]
    client.edit_comment(1, "Join them")
    client.move_comments("remove", [4])
    assert len(heard(roost, session)) == 1

    assert roost.ok("comment", "w", "say Done").transcript == snapshot("""\
Comment 6, on the whole change.
Sent 5 comments to ID.
""")
    answers(roost, session, "Done")
    assert heard(roost, session)[1:] == snapshot(
        [
            """\
Here are review comments on your change. Do what each asks, or say why not.

Comment 1, on c.py:4-5:
> line 3
> line 4
Join them

Comment 2, on a.py:10, which may have changed since:
> line 10
Rename it

Comment 3, on a.py:20, as it was before your change:
> line 20
Why?

Comment 5, on sub/b.py:1:
> b [201~
Odd

Comment 6, on the whole change:
say Done\
"""
        ]
    )
    client.move_comments("resolve", [1, 3, 5])
    assert roost.ok("comments", "w").transcript == snapshot("""\
2  a.py:10  sent  outdated
    > line 10
    Rename it

6  the whole change  sent
    say Done

3 resolved, which --all shows.
""")
    assert roost.run("continue", "w").transcript == snapshot("""\
error: No comment on w waits to be sent.
hint: Write one with `roost comment w TEXT`, or go on without: `roost send ID TEXT`.
[exit 1]\
""")


@pytest.mark.parametrize("mode", ["--terminal", pytest.param("--chat", marks=pytest.mark.full)])
def test_an_ended_session_gets_them_first_and_is_reopened(roost, mode):
    key = roost.task()
    session = roost.start_task(key, "--name", "w", mode)
    roost.ok("finish", session["id"])
    roost.ok("stop", session["id"])
    assert "its agent has ended" in roost.ok("comment", "w", "README.md:1", "say Fixed").stderr
    assert states(roost) == ["pending"]
    assert roost.json("continue", key, "--detach")["stage"] == "open"
    answers(roost, session, "Fixed")
    assert roost.client.task(key)["status"] == "in_progress"
    [_, first] = heard(roost, session)
    assert f'start_task tool of the roost MCP server with task "{key}"' in first
    assert "on README.md:1:\n> hello\nsay Fixed" in first
    assert [comment["delivery"] for comment in roost.client.comments("w")] == ["delivered"]


def test_a_reviewer_only_drafts(roost):
    key = roost.task("Greet", "--done-when", "It greets")
    author, client = roost.start_task(key, "--name", "w"), roost.client
    write(author["path"], {"hi.py": "print(1)\nprint(2)\n"})
    reviewer = roost.json("review", "w", "--with", "scripted", "--focus", "write hi.py spoilt", "--detach")
    reviewer = roost.wait(reviewer, "waiting")
    assert (reviewer["reviews"], reviewer["readonly"], reviewer["task"]) == (True, True, None)
    [briefing] = heard(roost, reviewer)
    assert all(text in briefing for text in (f"{key}: Greet", "Done when: It greets", "changed: hi.py"))

    tools = roost.tools_of(reviewer)
    offered = {tool["name"] for tool in tools.request("tools/list")["result"]["tools"]}
    assert offered == {"read_change", "draft_comment", "get_task", "report_progress"}
    assert "+print(2)" in tools.call("read_change")["patch"]
    drafted = tools.call("draft_comment", path=f"{author['path']}/hi.py", line=2, text="say Fixed")
    assert drafted == {"draft": 1, "lines": ["print(2)"]}
    tools.call("draft_comment", text="Nonsense")
    assert "has 2 lines" in tools.refusal("draft_comment", path="hi.py", line=3, text="No")
    assert "no tool named start_task" in tools.refusal("start_task", task=key)
    assert "no tool named draft_comment" in roost.tools_of(author).refusal("draft_comment", text="Mine")
    assert "stays in Readonly" in roost.run("set", reviewer["id"], "--edit").stderr
    assert "only reviews" in roost.run("continue", reviewer["id"]).stderr
    assert "until you accept them" in roost.run("continue", "w").stderr

    roost.ok("comments", "accept", "1")
    assert roost.json("continue", "w")["id"] == client.session("w")["id"] == author["id"]
    answers(roost, author, "Fixed")
    assert states(roost) == ["sent", "draft"]
    assert "Nonsense" not in heard(roost, author)[-1]


@pytest.mark.full
def test_a_batch_is_sent_once_whatever_becomes_of_its_message(roost):
    session, client = roost.agent("ask Go on?", "--name", "w"), roost.client
    assert "Queued 1 comment in message 1" in roost.ok("comment", "w", "First").stdout
    assert "Queued 1 comment in message 1" in roost.ok("comment", "w", "say Second").stdout
    assert "on its way" in roost.run("comments", "rm", "1").stderr
    roost.ok("message", "withdraw", "1")
    assert states(roost) == ["pending"] * 2
    roost.ok("continue", "w")
    roost.ok("stop", "w")
    assert states(roost) == ["pending"] * 2

    roost.ok("resume", "w", "ask Again?", "--detach")
    roost.wait(session, "waiting")
    both = [roost.start("continue", "w") for _ in range(2)]
    assert sorted(each.wait() for each in both) == [0, 1]
    roost.kill_server()
    roost.ok("answer", "w", "--allow")
    answers(roost, session, "Second")
    [batch] = [text for text in heard(roost, session) if "First" in text]
    assert batch.count("Comment ") == 2
    assert [comment["delivery"] for comment in client.comments("w")] == ["delivered"] * 2


@pytest.mark.full
def test_comments_outlast_an_agent_that_dies_before_it_hears_them(roost):
    session = roost.agent("say hi", "--name", "w")
    roost.ok("stop", "w")
    roost.ok("comment", "w", "say Heard")
    roost.ok("config", "set", "harness.scripted.command", script(roost.scratch / "broken", "exit 3"))
    roost.ok("continue", "w", "--detach")
    roost.wait(session, "ended")
    assert [comment["delivery"] for comment in roost.client.comments("w")] == ["queued"]
    roost.ok("config", "unset", "harness.scripted.command")
    roost.ok("continue", "w", "--detach")
    answers(roost, session, "Heard")
    roost.ok("stop", "w")
    roost.ok("resume", "w", "say Later", "--detach")
    answers(roost, session, "Later")
    assert ["say Heard" in text for text in heard(roost, session)] == [False, True, False]


@pytest.mark.full
def test_a_pull_requests_comments_are_kept_once_and_sent_when_asked(roost):
    session = roost.agent("say hi", "--name", "w")
    pushed = commit(session["path"], {"a.py": numbered(3)})
    write(session["path"], {"a.py": "top\n" + numbered(3)})

    async def poll(text):
        store = Store(roost.home.database)
        async with store.write() as db:
            worktree = db.worktrees.get(id=session["worktree_id"])
            for source, at in (("1", pushed), ("2", "f" * 40), ("3", "--help")):
                place = {"path": "a.py", "line": 2, "end_line": None, "commit": at}
                take_in(db, 1, worktree, source_id=source, author="ada", text=text, url=None, **place)
        await store.close()

    asyncio.run(poll("Hm"))
    roost.ok("comments", "rm", "3")
    asyncio.run(poll("say Edited"))
    assert spots(roost) == [("a.py", 3, 3), ("a.py", 2, 2, "outdated")]
    assert "Still pending: 2 comments of the pull request" in roost.ok("comment", "w", "say Mine").stderr
    answers(roost, session, "Mine")
    roost.ok("continue", "w")
    answers(roost, session, "Edited")
    assert "on a.py:3, by ada on the pull request:\n> line 2\nsay Edited" in heard(roost, session)[-1]


@pytest.mark.full
def test_mistakes_are_named(roost):
    roost.agent("run printf '\\0' > blob", "--name", "w")
    mistakes = (
        ("comment", "w", "README.md:2", "x"),
        ("comment", "w", "../README.md", "x"),
        ("comment", "w", "blob:1", "x"),
        ("comment", "w", "blob", "x", "--old"),
        ("comment", "w", "README.md:1"),
        ("comment", "nowhere", "x"),
        ("comments", "resolve", "9" * 15),
        ("viewed", "w", "README.md"),
        ("review", "w"),
    )
    assert "\n".join(roost.run(*words).transcript for words in mistakes) == snapshot("""\
error: There is no README.md:2: the file has 1 line.
hint: Count from 1, and give the first line of a range first.
[exit 1]
error: There is no file ../README.md in the worktree.
hint: `roost diff --stat` lists the changed files.
[exit 1]
error: blob is not text, so it has no lines.
hint: Comment on the whole file.
[exit 1]
error: There was no file blob before the change.
hint: `roost diff --stat` lists the changed files.
[exit 1]
error: There is no text for README.md:1.
hint: Give it after the lines, in quotes.
[exit 2]
error: There is no worktree named nowhere.
hint: Choose from w.
[exit 1]
error: There is no comment 999999999999999.
hint: `roost comments WT` lists a worktree's.
[exit 1]
error: The change has no file README.md.
hint: `roost diff --stat` lists its files.
[exit 1]
error: Nobody is named to review.
hint: Add --with claude or --with codex.
[exit 1]\
""")
    assert states(roost) == []


def test_a_reader_who_follows_checkpoints_causes_none(roost):
    client = roost.client
    session = roost.json("run", "--here", "--", "true")  # the user's own folder is not watched afterwards
    worktree = session["worktree_id"]
    before = client.take_checkpoint(worktree)["id"]
    write(roost.repo, {"late.txt": "late\n"})
    stale = client.change(worktree, fresh=False)
    assert (stale["checkpoint"], stale["files"]) == (before, [])
    assert client.take_checkpoint(worktree)["id"] != before
    assert [file["path"] for file in client.change(worktree, fresh=False)["files"]] == ["late.txt"]
