"""The board that `roost demo` opens."""

import re
from pathlib import Path

import pytest

from roost.client import Client, Refusal
from tests.support.cli import PATIENCE, wait_until_gone
from tests.support.sample import fill

pytestmark = pytest.mark.full


def verdict_on(client, session):
    return next(e for e in client.follow_events(session["id"]) if e["type"] == "checks.finished")["data"][
        "verdict"
    ]


def test_it_has_every_state_and_goes_on_when_it_is_answered(roost):
    board, client = fill(roost), roost.client
    assert {name: (s["waiting"] or {}).get("kind", s["activity"]) for name, s in board.items()} == {
        **dict.fromkeys(["rounding", "explain"], "ended"),
        **dict.fromkeys(["export", "german", "shipping", "signing"], "turn_ended"),
        **dict.fromkeys(["currency", "container"], "permission"),
        **dict.fromkeys(["credit-notes", "gift-messages"], "turn_ended"),
        "late-fees": "question",
        **dict.fromkeys(["retries", "dark-theme"], "working"),
    }
    assert [verdict_on(client, board[name]) for name in ("export", "german", "shipping")] == [
        "passed",
        "failed",
        "passed",
    ]
    assert board["rounding"]["archived"]
    assert "ROUND_HALF_UP" in (roost.scratch / "books/money.py").read_text()
    assert "deliver.go" in roost.ok("conflicts", board["signing"]["worktree"]).stdout
    assert len(board["shipping"]["report"]["images"]) == 1
    assert board["shipping"]["usage"]["cost"] == pytest.approx(0.41)
    calls = [part for part in client.transcript(board["shipping"]["id"]) if part["kind"] == "tool"]
    assert [call["subject"] for call in calls if call["state"] != "done"] == ["sh scripts/check-colours.sh"]
    assert any("-  accent-color: #3f7d58;\n+  accent-color: var(--leaf);" in call["diff"] for call in calls)

    roost.ok("answer", "BOOKS-3", "A flat €40")
    new = roost.json("task", "start", "SHOP-4", "--detach")
    roost.ok("send", board["signing"]["id"], "run it past me first, will you?")
    assert verdict_on(client, board["late-fees"]) == verdict_on(client, new) == "passed"
    assert "You chose **A flat €40**" in roost.ok("transcript", "BOOKS-3").stdout
    roost.wait(board["signing"], "waiting")
    assert "I can't answer that" in roost.ok("transcript", board["signing"]["id"]).stdout

    for name in ("retries", "dark-theme"):  # again, without their pauses
        steps = (roost.scratch / f"scripts/{name}.txt").read_text().replace("\npace ", "\nsay ")
        hurried = roost.agent(steps, "--chat", "--project", board[name]["project"], until="finished")
        edits = [part for part in client.transcript(hurried["id"]) if part.get("name") == "edit"]
        assert {edit["state"] for edit in edits} == {"done"}
        assert verdict_on(client, hurried) == "passed"


def test_its_proposals_and_a_visitors_own_go_through_every_stage(roost):
    board, client = fill(roost), roost.client
    replies = roost.scratch / "scripts/replies.txt"  # for the agents that start from here on
    replies.write_text(re.sub(r"\npace .*", "", replies.read_text()))
    credit, gift = (board[name]["id"] for name in ("credit-notes", "gift-messages"))
    own = client.start_proposal(name='Say "hi" $HOME', request="# Greet\npeople", project="relay")
    own = own["proposal"]["id"]

    def move(step, keys, stage, **request):
        for key in keys:
            step(key, **request)
        for key in keys:
            now = client.wait_for_proposal(key, timeout=PATIENCE)
            assert (now["stage"], now["problem"]) == (stage, None)

    assert "> # Greet" in client.wait_for_proposal(own, timeout=PATIENCE)["restatement"]
    move(client.generate_plan, [gift, own], "reviewing")
    client.add_plan_note(credit, file="proposal.md", quote="is refused", text="Say by how much")
    move(client.revise_proposal, [credit], "reviewing")
    plan = Path(board["credit-notes"]["path"], "openspec/changes/credit-notes/proposal.md")
    assert "refused.\n- From the review: Say by how much\n\n## Impact" in plan.read_text()
    move(client.execute_proposal, [credit, gift, own], "execution_complete")
    for key in (credit, gift, own):
        assert verdict_on(client, {"id": key}) == "passed"
        assert {part["state"] for part in client.transcript(key) if part["kind"] == "tool"} == {"done"}
        assert client.archive_proposal(key)["stage"] == "archived"
    assert "less its credit notes" in (plan.parents[2] / "specs/invoices/spec.md").read_text()
    assert "money" in roost.ok("skills", "--project", "books").stdout


def test_the_demo_finds_none_of_the_users_agents_and_leaves_nothing(roost):
    (scratch := roost.scratch / "tmp").mkdir()
    (programs := roost.scratch / "programs").mkdir()
    (programs / "claude").write_text(f"#!/bin/sh\ntouch {roost.scratch}/ran\n")
    (programs / "claude").chmod(0o755)
    path = f"{programs}:{roost.environment['PATH']}"
    roost.export_at_login({"PATH": path, "A_KEY": "secret"})
    browser = f"sh -c 'echo $0 >{roost.scratch}/opened'"
    demo = roost.terminal(
        "demo", env={"TMPDIR": str(scratch), "PATH": path, "A_KEY": "secret", "BROWSER": browser}
    )
    demo.expect("Ctrl+C ends it", timeout=PATIENCE * 3)
    [folder] = scratch.iterdir()
    client = Client(f"{folder}/home", starts_server=False)
    assert (roost.scratch / "opened").read_text().startswith(client.server_status()["url"])
    assert client.setting("server.port")["value"] not in (0, 7878)
    pids = [client.server_status()["pid"], client.session("11")["processes"][0]["pid"]]

    with pytest.raises(Refusal, match="not installed"):
        client.launch(harness="claude", project="shop", environment=None)
    command = client.launch(arguments=["env"], project="shop", environment=None)["session"]
    client.wait(command["id"], "ended", timeout=PATIENCE)
    assert f"HOME={folder}/user" in (printed := "".join(client.logs(command["id"])))
    assert "secret" not in printed

    demo.hang_up()
    assert demo.wait(timeout=PATIENCE) == 0
    for pid in pids:
        wait_until_gone(pid)
    assert list(scratch.iterdir()) == []
    assert not Path(roost.home.folder).exists()
    assert not (roost.scratch / "ran").exists()
