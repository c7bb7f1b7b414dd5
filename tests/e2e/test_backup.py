"""`roost backup` beside a live server, and the way back."""

import shutil
import stat
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

BUSY = "while date +%N >>clock; do git add clock; git commit -qm Tick; echo Tick; sleep 0.2; done"
AUTHOR = {f"GIT_{who}_{what}": "ada" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


def test_a_lost_home_comes_back_from_a_backup_made_in_mid_work(roost):
    home, file = Path(roost.home.folder), roost.scratch / "backup.tar.gz"
    origin = shutil.copytree(roost.repo, roost.scratch / "shop")
    roost.ok("adopt", f"file://{origin}")
    roost.ok("config", "set", "attach.detach_key", "ctrl-g")
    roost.ok("secret", "--project", "shop", "set", "TOKEN", stdin="the-secret-value")
    done = roost.agent("write plan.txt Kept\nsay Planned", "--project", "shop", "--name", "plan")
    roost.ok("stop", done["id"])
    checkpoint = roost.json("checkpoints", done["id"])[0]
    roost.ok("run", "--name", "own", "--", "sh", "-c", "echo mine >mine.txt")
    busy = roost.json("run", "--detach", "--project", "shop", "--", "sh", "-c", BUSY, env=AUTHOR)
    its = busy["worktree_id"]
    roost.event(None, lambda event: (event["worktree_id"], event["data"].get("reason")) == (its, "change"))

    assert roost.json("backup", file) == {"path": str(file), "unreadable": []}

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "already exists" in roost.run("backup", file).stderr
    assert "inside what is to be backed up" in roost.run("backup", home / "copy.tar.gz").stderr
    assert "is not empty" in roost.run("backup", "--restore", file).stderr
    roost.ok("stop", busy["id"])
    roost.ok("server", "stop")
    for lost in (home, origin, roost.repo / ".git"):
        shutil.rmtree(lost)

    cut_off = roost.run("backup", "--restore", "-", stdin=file.read_bytes()[:-100])
    assert (cut_off.status, "not a whole backup" in cut_off.stderr) == (1, True)
    elsewhere = roost.run("backup", "--restore", file, env={"ROOST_HOME": str(roost.scratch / "other")})
    assert f"ROOST_HOME={home}" in elsewhere.stderr
    [(copy, original)] = roost.json("backup", "--restore", "-", stdin=file.read_bytes())["set_aside"].items()
    assert original == str(roost.repo / ".git")
    shutil.move(copy, original)

    [clone] = (home / "clones").iterdir()
    git(clone, "fsck", "--no-dangling")
    assert git(clone, "show", f"{checkpoint['tree']}:plan.txt").strip() == "Kept"
    assert "mine.txt" in roost.ok("diff", "own").stdout
    assert "Planned" in roost.ok("logs", done["id"]).stdout
    assert roost.json("show", busy["id"])["ended"]["how"] == "lost"
    assert "ctrl-g" in roost.ok("config", "get", "attach.detach_key").stdout
    roost.ok("run", "--project", "shop", "--", "sh", "-c", 'test "$TOKEN" = the-secret-value')
    roost.wait(roost.json("resume", done["id"], "--detach"), "waiting")
    assert roost.ok("backup", "-").stdout.encode(errors="surrogateescape").startswith(b"\x1f\x8b")
