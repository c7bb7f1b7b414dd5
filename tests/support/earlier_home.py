"""A single user's home as the last roost without organizations left it, and what that roost showed of it.

`python -m tests.support.earlier_home` packs one with the roost that is installed: commit e25da50 made this.
"""

import json
import shutil
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.cli import Cli, path_without_agents
from tests.support.devices import Visitor
from tests.support.landing import with_checks

ARCHIVE = Path(__file__).with_suffix(".tar.gz")
SECRET = "a-secret-from-before"

_LISTINGS = (
    "projects",
    "sessions",
    "worktrees",
    "task list",
    "agents",
    "env",
    "devices",
    "checkpoints fix",
    "comments fix",
    "transcript 1",
    "trust --show",
    "config get worktrees.branch",
    "config get sessions.idle_minutes --project app",
)


def shown_by(roost):
    """By command, its JSON."""
    answers = {command: roost.json(*command.split()) for command in _LISTINGS}
    return json.loads(json.dumps(answers).replace(str(roost.scratch), "…"))


def unpack_into(roost):
    """Returns what was noted as it was packed: `shown`, `diff`, and a device's `token`."""
    shutil.rmtree(roost.repo)
    with tarfile.open(ARCHIVE) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(roost.scratch)
    noted = json.loads((roost.scratch / "noted.json").read_text())
    old, new = noted["scratch"], str(roost.scratch)
    for pointer in (*roost.repo.glob(".git/worktrees/*/gitdir"), *roost.scratch.glob("home/**/.git")):
        pointer.write_text(pointer.read_text().replace(old, new))
    with closing(sqlite3.connect(roost.home.database)) as database, database:
        for table in ("projects", "repositories", "worktrees", "checkouts", "sessions", "processes"):
            for _, column, *_ in database.execute(f"PRAGMA table_info({table})").fetchall():
                moved = f'"{column}" = replace("{column}", :old, :new) WHERE instr("{column}", :old)'
                database.execute(f"UPDATE {table} SET {moved}", {"old": old, "new": new})
    return noted


def _use(roost):
    roost.configure("# Mine\ndevices.idle_days = 36500\nundo.days = 36500")
    roost.ok("config", "set", "worktrees.branch", "ada/{name}")
    with_checks(roost, '[check.notes]\nrun = "test -f notes.txt"\n')
    roost.ok("config", "set", "sessions.idle_minutes", "5", "--project", "app")
    roost.ok("env", "set", "REGION=eu")
    roost.ok("secret", "set", "TOKEN", stdin=SECRET)
    roost.ok("agents", "add", "bold", "--harness", "scripted")
    roost.task("Write the manual")
    session = roost.agent("write notes.txt Remember this\nsay The notes are written.", "--name", "fix")
    roost.ok("comment", "fix", "notes.txt:1", "Say what.")
    roost.ok("stop", session["id"])
    phone = Visitor(link := roost.json("pair")["url"])
    phone.redeem(link, "A phone")
    return {"token": phone.token, "diff": roost.ok("diff", "fix").stdout, "shown": shown_by(roost)}


def _pack(folder):
    (folder / "programs").mkdir()
    roost = Cli(folder / "scratch", path_without_agents(folder / "programs"))
    with closing(roost):
        noted = _use(roost) | {"scratch": str(roost.scratch)}
    (roost.scratch / "noted.json").write_text(json.dumps(noted, indent=1))
    made_again = {"runtime", "server.log", "server.lock", "port", "hooks"}
    with tarfile.open(ARCHIVE, "w:gz") as archive:
        for name in ("app", "home", "noted.json"):
            archive.add(
                roost.scratch / name,
                name,
                filter=lambda entry: None if Path(entry.name).name in made_again else entry,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        _pack(Path(temporary))
