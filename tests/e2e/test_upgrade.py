"""One installation takes over from another, with agents at work."""

import json
import shutil
import sqlite3
import subprocess
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import roost as package
from roost.store.schema import CURRENT
from tests.support.cli import PATIENCE, is_gone, kill_and_wait, wait_until_gone
from tests.support.repos import files_in
from tests.support.transcripts import Gate, after_runs, shape

pytestmark = pytest.mark.full

NEXT = f"{int(CURRENT) + 1:04}"
MIGRATION = f"""
from alembic import op

revision, down_revision = "{NEXT}", "{CURRENT}"

def upgrade():
    op.execute("ALTER TABLE sessions ADD COLUMN mood TEXT")
"""


class Installation:
    """A virtual environment with a copy of roost of its own. It borrows only the dependencies."""

    def __init__(self, roost, version):
        self._roost, self.folder = roost, roost.scratch / f"roost-{version}"
        venv.create(self.folder, symlinks=True)
        [packages] = self.folder.glob("lib/python*/site-packages")
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        self.package = shutil.copytree(Path(package.__file__).parent, packages / "roost")
        (self.package / "__init__.py").write_text(f'__version__ = "{version}"\n')

    def edit(self, name, old, new):
        text = (self.package / name).read_text()
        assert old in text
        (self.package / name).write_text(text.replace(old, new))

    def run(self, *arguments):
        argv = [self.folder / "bin/python", "-m", "roost", *arguments]
        done = subprocess.run(
            argv, cwd=self._roost.repo, env=self._roost.environment, capture_output=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


def test_agents_work_on_through_an_upgrade_that_deletes_the_old_installation(roost):
    roost.configure("timeouts.revive_seconds = 0.05")
    old, new, client = Installation(roost, "0.0.1"), Installation(roost, "99.0.0"), roost.client
    (new.package / f"store/migrations/versions/v{NEXT}_moods.py").write_text(MIGRATION)
    new.edit("store/schema.py", f'CURRENT = "{CURRENT}"', f'CURRENT = "{NEXT}"')
    new.edit("holder/hook.py", "_PATIENCE", "_SECONDS")
    gates, sessions = [Gate(roost, "terminal"), Gate(roost, "chat")], []
    for gate, flags in zip(gates, ([], ["--chat"]), strict=True):
        steps = f"say Before\n{gate.step}\nwrite after.txt Kept\nplan Go on\nsay After"
        launched = json.loads(old.run("agent", "scripted", steps, "--detach", "--json", *flags))
        sessions.append(roost.wait(launched, "working"))
    old_server, [old_runtime] = client.server_status(), Path(roost.home.folder).glob("runtime/*")
    assert old_server["version"] == "0.0.1"

    shutil.rmtree(old.folder)  # first, as pip and uv do
    assert [each["activity"] for each in json.loads(new.run("sessions", "--json"))] == ["working"] * 2
    assert (client.server_status()["version"], is_gone(old_server["pid"])) == ("99.0.0", True)

    for gate, session in zip(gates, sessions, strict=True):
        gate.open()
        after_runs(roost, session["id"], 1)
        assert client.send(session["id"], "say Again")["state"] != "failed"
        said = [text for kind, text in shape(after_runs(roost, session["id"], 2)) if kind == "agent"]
        now = client.session(session["id"])
        assert (said, len(now["plan"])) == (["Before", "After", "Again"], 1)
        assert now["processes"] == session["processes"]
        roost.event(session, lambda event: event["data"].get("reason") == "turn")
        assert files_in(roost.repo, client.checkpoints(session["worktree"])[0]["tree"])["after.txt"] == "Kept"

    # The old holders bring back the new server.
    with subprocess.Popen(["tail", "-F", "-s0.05", "-c+1", roost.home.log], stdout=subprocess.PIPE) as log:
        roost.kill_server()
        starts = (line for line in log.stdout if b" is at " in line)
        revived = int([next(starts) for _ in range(3)][-1].split()[-1])
        log.kill()
    assert psutil.Process(revived).cmdline()[0] == str(new.folder / "bin/python")

    assert old_runtime.exists()
    for session in sessions:
        client.stop(session["id"])
        wait_until_gone(session["processes"][0]["holder_pid"])
    new.run("server", "restart")
    new.run("run", "true")
    assert not old_runtime.exists()


@pytest.mark.parametrize("its_server", ["stopped", "killed"])
def test_a_newer_home_is_refused_with_not_a_byte_changed(roost, its_server):
    roost.ok("run", "--name", "w", "touch", "work.txt")
    roost.event(None, lambda event: event["data"].get("reason") in ("exit", "change"))
    with closing(sqlite3.connect(roost.home.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = ?", (NEXT,))
    if its_server == "killed":  # which leaves the last commits in the write-ahead log
        processes = [server := psutil.Process(roost.client.server_status()["pid"]), *server.children()]
        for process in processes:
            kill_and_wait(process.pid)
    else:
        roost.ok("server", "stop")

    def everything():
        files = (each for top in (Path(roost.home.folder), roost.repo) for each in top.rglob("*"))
        return {each: each.is_file() and each.read_bytes() for each in files if each.name != "server.log"}

    before = everything()
    assert (Path(f"{roost.home.database}-wal") in before) == (its_server == "killed")
    for command in (["sessions"], ["run", "true"], ["server", "run", "--set", "undo.days=1"]):
        refused = roost.run(*command)
        assert (refused.status, "written by a newer roost" in refused.stderr) == (1, True)
    after = everything()
    assert [each for each in before | after if before.get(each) != after.get(each)] == []
