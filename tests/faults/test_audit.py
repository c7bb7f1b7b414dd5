"""An audit that can't fail proves nothing, so each is shown the damage that it is there to find."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.faults import audit
from tests.faults.ledger import Ledger
from tests.faults.stage import BROKEN, kill
from tests.faults.workload import Workload
from tests.support.cli import PATIENCE
from tests.support.repos import commit, git

_AGAIN = """INSERT INTO events (at, type, actor, project_id, worktree_id, session_id, data)
    SELECT at + {}, type, actor, project_id, worktree_id, session_id, data FROM events"""


@pytest.mark.full
def test_each_audit_finds_its_damage(stage):
    ledger, roost, repo = Ledger(), stage.roost, stage.roost.repo
    workload = Workload(stage, ledger, seed=1)
    with workload.watched():
        workload.go_through_a_quiet_day()
    roost.ok("land", "ada-1", "--local")
    live = roost.agent("say Here", "--name", "live")
    assert audit.findings(stage, ledger, audit.EVERYTHING, PATIENCE) == []
    [(_, checkpoint, file)], shown = ledger.checkpoints, set()

    def finds(which, words, do, *arguments):
        assert words not in str(audit.findings(stage, ledger, [which]))
        done = do(*arguments)
        assert words in str(audit.findings(stage, ledger, [which]))
        shown.add(which)
        return done

    def finds_after(which, words, statement):
        finds(which, words, stage.rows, statement)

    finds(audit.doubles, "heard others", ledger.events.pop)
    [comment] = stage.rows("SELECT * FROM comments")
    finds(
        audit.doubles, "comments is stored twice", lambda: stage.client.comment("ada-1", text=comment["text"])
    )
    finds_after(audit.lost_writes, "of tasks was acknowledged", "DELETE FROM tasks")
    finds_after(audit.lost_writes, "of comments was acknowledged", "UPDATE comments SET text = 'other'")
    finds(audit.lost_writes, "acknowledged as removed", ledger.worktrees.update, {"ada-1": "removed"})
    finds(
        audit.lost_files, "is lost from ada-1", Path(stage.home, "worktrees/app/ada-1", file).write_text, ""
    )
    finds(audit.lost_files, "lacks another", ledger.checkpoints.append, ("ada-1", checkpoint, "another"))
    unpin = git(repo, "for-each-ref", "--format=delete %(refname)", f"--points-at={checkpoint['commit']}")
    finds(
        audit.lost_files,
        "of ada-1 is lost",
        lambda: git(repo, "update-ref", "--stdin", stdin=f"{unpin}\n".encode()),
    )

    finds_after(audit.doubles, "process.ended came twice", f"{_AGAIN.format(1)} WHERE type = 'process.ended'")
    finds_after(audit.doubles, "very same event", f"{_AGAIN.format(0)} WHERE type = 'session.activity'")
    heard = stage.heard.read_text()
    finds(audit.doubles, "acted twice", stage.heard.write_text, heard * 2)

    with finds(
        audit.orphaned_processes, "sleep 600", lambda: subprocess.Popen(["sleep", "600"], cwd=live["path"])
    ) as stray:
        stray.kill()
    finds(audit.orphaned_folders, "/left is an orphan", (stage.home / "worktrees/app/left").mkdir)
    finds(audit.orphaned_folders, "trash left-1 is an orphan", (stage.home / "trash/left-1").mkdir)
    finds(audit.orphaned_folders, "agent/left is an orphan", git, repo, "branch", "agent/left")
    finds(
        audit.orphaned_folders,
        "worktree of git's",
        git,
        repo,
        "worktree",
        "add",
        "--detach",
        roost.scratch / "odd",
    )
    finds(audit.orphaned_folders, "ada-1 is missing", shutil.rmtree, stage.home / "worktrees/app/ada-1")

    finds_after(audit.false_messages, "reads failed", "UPDATE messages SET state = 'failed'")
    stage.heard.write_text("")
    stage.rows("UPDATE messages SET state = 'delivered'")
    finds_after(audit.false_messages, "never acted on it", "DELETE FROM events WHERE type = 'process.ended'")
    finds_after(audit.false_verdicts, "main has it", "UPDATE landings SET state = 'set_aside'")
    stage.rows("UPDATE landings SET state = 'landed'")
    finds(audit.false_verdicts, "main lacks it", git, repo, "reset", "--hard", "HEAD~")
    finds(audit.false_verdicts, "fails its checks has landed", commit, repo, {BROKEN: ""})
    broken = git(repo, "rev-parse", "HEAD^{tree}")
    finds_after(audit.false_verdicts, "their tree belies", f"UPDATE trials SET tree = '{broken}'")
    finds_after(audit.unfinished_work, "landings is still under way", "UPDATE landings SET state = 'merging'")
    status = f"UPDATE sessions SET status = json_set(status, {{}}) WHERE id = '{live['id']}'"
    finds_after(audit.false_sessions, "its agent last told", status.format("'$.waiting.reason', 'Gone'"))
    finds_after(
        audit.false_sessions, "reads working", status.format("'$.activity', 'working', '$.waiting', NULL")
    )
    ended = "UPDATE processes SET ended = {} WHERE kind = 'check'"
    finds_after(audit.false_processes, "its journal says", ended.format("json_set(ended, '$.code', 7)"))
    finds_after(audit.false_processes, "reads live", ended.format("NULL"))

    def kill_a_holder_unannounced():
        kill([stage.holders()[live["process"]]])
        stage.client.wait_for_process(live["process"], timeout=PATIENCE)

    finds(audit.false_processes, "nobody killed its holder", kill_a_holder_unannounced)

    stage.cut_the_power()
    finds(audit.damage, "is not clean", (repo / "README.md").write_text, "half moved")
    finds(audit.damage, "is locked", (repo / ".git/index.lock").touch)
    finds(audit.damage, "git fsck says", (repo / ".git/objects" / broken[:2] / broken[2:]).unlink)
    finds_after(audit.damage, "SQLite says", "DELETE FROM projects")
    finds(audit.crashes, "has a traceback", stage.log.write_text, "Traceback (most recent call last):")
    stage.log.write_text("")
    assert shown == set(audit.EVERYTHING)
