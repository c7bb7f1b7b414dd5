"""What must hold once roost has come to rest. Each audit yields a sentence for whatever doesn't."""

import json
import subprocess
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from roost.holder.record import Record
from roost.model.landings import STEPS
from tests.faults.stage import BROKEN
from tests.support.cli import is_gone
from tests.support.repos import NO_CONFIG, git, paths_in

# The events that come once for each thing, with the field of their data that names it.
_ONCE_FOR = {
    **dict.fromkeys(["worktree.created", "session.created"]),
    **dict.fromkeys(["process.started", "process.ended"], "process"),
    **dict.fromkeys(["message.queued", "message.delivered", "message.failed"], "message"),
    **dict.fromkeys(["checks.started", "checks.finished"], "trial"),
    "task.created": "task",
    "comment.added": "comment",
    "checkpoint.taken": "checkpoint",
}


def findings(stage, ledger, audits, patience=0):
    """Until there are none, or the time is up. No event tells that a process or a folder has gone."""
    deadline = time.monotonic() + patience
    while (
        found := [each for audit in audits for each in audit(stage, ledger)]
    ) and time.monotonic() < deadline:
        time.sleep(0.5)
    return found


def lost_writes(stage, ledger):
    for table, key, word in ledger.rows:
        column = "id" if isinstance(key, str) else "number"
        if word not in str(stage.rows(f"SELECT * FROM {table} WHERE {column} = ?", key)):
            yield f"The row {key} of {table} was acknowledged, and is lost."
    states = {each["name"]: each["state"] for each in stage.rows("SELECT * FROM worktrees")}
    for name, told in ledger.worktrees.items():
        if told and states.get(name) != told:
            yield f"The worktree {name} was acknowledged as {told}, and is {states.get(name)}."


def lost_files(stage, ledger):
    repo = stage.roost.repo
    pinned = git(repo, "for-each-ref", "--format=%(objectname)", "refs/roost").split()
    stored = str(stage.rows("SELECT snapshots FROM checkpoints"))
    worktrees = {each["name"]: each for each in stage.rows("SELECT * FROM worktrees")}
    for index, (name, checkpoint, word) in enumerate(ledger.checkpoints):
        commit = checkpoint["commit"]
        if commit not in stored or commit not in pinned:
            yield f"The checkpoint {checkpoint['id']} of {name} is lost."
        elif git(repo, "cat-file", "blob", f"{commit}:{word}", check=False) != word:
            yield f"The checkpoint {checkpoint['id']} of {name} lacks {word}."
        if name in worktrees and index >= ledger.half_restored.get(name, 0):
            is_removed = worktrees[name]["state"] == "removed"
            files = (
                stage.home.glob(f"trash/*/files/{word}")
                if is_removed
                else Path(worktrees[name]["path"]).glob(word)
            )
            if word not in map(Path.read_text, files):
                yield f"The file {word} is lost from {'the trash' if is_removed else name}."


def doubles(stage, ledger):
    events = stage.rows("SELECT * FROM events ORDER BY number")
    for event in _repeated(tuple(each.values())[1:] for each in events):
        yield f"The very same event came twice: {event}."
    for kind, *about in _repeated(filter(None, map(_what_comes_once, events))):
        yield f"The event {kind} came twice for {about}."
    if ledger.events is not None and ledger.events != [(each["number"], each["type"]) for each in events]:
        yield "A client that followed the events heard others than are stored."
    for table, text in (("tasks", "details"), ("comments", "text"), ("reports", "claim")):
        for each in _repeated(row[text] for row in stage.rows(f"SELECT {text} FROM {table}")):
            yield f"One of the {table} is stored twice: {each}."
    for word in _repeated(stage.heard.read_text().split()):
        yield f"An agent acted twice on the message {word}."


def _what_comes_once(event):
    kind, data = event["type"], json.loads(event["data"])
    if kind == "landing.changed" and data["state"] not in STEPS:
        return kind, data["landing"], data["state"]
    return kind in _ONCE_FOR and (kind, event["worktree_id"], event["session_id"], data.get(_ONCE_FOR[kind]))


def _repeated(things):
    return [thing for thing, count in Counter(things).items() if count > 1]


def orphaned_processes(stage, _):
    live = {each["id"] for each in stage.rows("SELECT id FROM processes WHERE ended IS NULL")}
    keepers = {holder.pid for key, holder in stage.holders().items() if key in live}
    keepers.add(stage.client.server_status()["pid"])
    for process, argv in stage.processes().items():
        with suppress(psutil.NoSuchProcess):
            # A revived server is a holder's child, and a server's child becomes a holder.
            above = [] if argv[-1] in ("roost-server", "roost-holder") else process.parents()
            if keepers.isdisjoint(each.pid for each in (process, *above)):
                yield f"The process {process.pid} is an orphan: {' '.join(argv)[-200:]}."


def orphaned_folders(stage, _):
    repo, listed = stage.roost.repo, stage.client.worktrees()
    paths = {each["path"] for each in listed}
    known_to_git = git(repo, "worktree", "list", "--porcelain").splitlines()
    removals = "SELECT c.id || '-' || number AS entry FROM operations JOIN checkouts c USING (worktree_id)"
    removals += " WHERE kind = 'remove_worktree' AND state = 'done'"
    for what, expected, found in (
        ("folder", paths, set(map(str, stage.home.glob("worktrees/*/*")))),
        (
            "worktree of git's",
            {str(repo), *paths},
            {line.removeprefix("worktree ") for line in known_to_git if line.startswith("worktree ")},
        ),
        (
            "branch",
            {"main", *(each["branch"] for each in listed)},
            set(git(repo, "branch", "--format=%(refname:short)").split()),
        ),
        (
            "entry in the trash",
            {each["entry"] for each in stage.rows(removals)},
            {each.name for each in stage.home.glob("trash/*")},
        ),
    ):
        yield from (f"The {what} {each} is an orphan." for each in found - expected)
        yield from (f"The {what} {each} is missing." for each in expected - found)


def unfinished_work(stage, _):
    for table, condition in {
        "worktrees": "state = 'creating'",
        "operations": "state IN ('doing', 'undoing')",
        "landings": f"state IN {STEPS}",
        "trials": "NOT is_settled",
        "messages": "state IN ('queued', 'sending')",
        "processes": "kind != 'agent' AND ended IS NULL",
    }.items():
        for row in stage.rows(f"SELECT * FROM {table} WHERE {condition}"):
            yield f"One of the {table} is still under way: {row}."


def false_processes(stage, ledger):
    for process in stage.rows("SELECT * FROM processes"):
        key, ended, journal = (
            process["id"],
            json.loads(process["ended"] or "null"),
            stage.journal(process["id"]),
        )
        pid = journal[0].data.get("pid") if journal else None
        if not ended:
            if not Record(str(stage.home / "records" / key)).is_held() or not pid or is_gone(pid):
                yield f"The process {key} reads live, and has gone."
        elif journal and journal[-1].kind == "exit":
            how = {"idle": "stopped"}.get(ended["how"], ended["how"])
            if ended | {"how": how} != asdict(journal[-1].ending()):
                yield f"The process {key} reads {ended}, and its journal says {journal[-1].data}."
        elif key not in ledger.killed and (pid or ended["how"] not in ("failed", "lost")):
            yield f"The process {key} reads {ended['how']}, and nobody killed its holder."


def false_sessions(stage, _):
    live = {
        each["session_id"]: each["id"] for each in stage.rows("SELECT * FROM processes WHERE ended IS NULL")
    }
    for session in stage.client.sessions("all"):
        key, waiting = session["id"], session["waiting"]
        if session["activity"] != ("waiting" if key in live else "ended"):
            yield f"The session {key} reads {session['activity']}, and its live process is {live.get(key)}."
        elif waiting:
            said = _last_told(stage.journal(live[key]))
            is_at_rest = said.get("event") in ("ready", "done")
            if not is_at_rest or (
                (said["event"], waiting["kind"]) == ("done", "turn_ended")
                and waiting["reason"] != said["text"]
            ):
                yield f"The session {key} reads {waiting}, and its agent last told {said}."


def _last_told(journal):
    told = (
        json.loads(e.data.get("payload") or e.data["text"])
        for e in journal[::-1]
        if e.kind in ("hook", "line")
    )
    return next((each for each in told if "event" in each), {})


def false_messages(stage, _):
    heard = stage.heard.read_text().split()
    queued = "SELECT number FROM events WHERE type = 'message.queued'"
    queued += " AND json_extract(data, '$.message') = messages.number"
    ends = "SELECT count(*) FROM events WHERE type = 'process.ended' AND session_id = messages.session_id"
    ends += f" AND number > ({queued})"
    for message in stage.rows(f"SELECT *, ({ends}) AS ends FROM messages WHERE text LIKE 'run echo %'"):
        word, state = message["text"].split()[2], message["state"]
        if state == "failed" and word in heard:
            yield f"The message {word} reads failed, and its agent acted on it."
        if state in ("delivered", "unconfirmed") and word not in heard and not message["ends"]:
            yield f"The message {word} reads {state}, and its agent lives and never acted on it."


def false_verdicts(stage, _):
    repo = stage.roost.repo
    for trial in stage.rows("SELECT * FROM trials WHERE tree != ''"):
        is_broken = BROKEN in paths_in(repo, trial["tree"])
        if (is_broken and trial["verdict"] == "passed") or (not is_broken and "exited 1" in trial["results"]):
            yield f"The checks numbered {trial['number']} read {trial['verdict']}, which their tree belies."
    if BROKEN in paths_in(repo, "main"):
        yield "Work that fails its checks has landed."
    history, landings = (
        git(repo, "rev-list", "main").split(),
        stage.rows("SELECT * FROM landings ORDER BY number"),
    )
    for index, landing in enumerate(landings):
        later = {
            each["state"] for each in landings[index + 1 :] if each["worktree_id"] == landing["worktree_id"]
        }
        state, merge = landing["state"], landing["base_after"]
        if state == "landed" and merge and merge not in history:
            yield f"The landing {landing['number']} reads landed, and main lacks it."
        if state == "set_aside" and merge in history and not later & {"landed", "undone"}:
            yield f"The landing {landing['number']} reads set aside, and main has it."


def damage(stage, _):
    repo = stage.roost.repo
    environment = stage.roost.environment | NO_CONFIG
    fsck = subprocess.run(
        ["git", "fsck", "--strict", "--no-dangling"],
        cwd=repo,
        env=environment,
        capture_output=True,
        text=True,
    )
    if fsck.returncode or fsck.stdout or fsck.stderr:
        yield f"git fsck says: {fsck.stdout}{fsck.stderr}"
    if changed := git(repo, "--no-optional-locks", "status", "--porcelain", check=False):
        yield f"The user's checkout is not clean: {changed}"
    # roost clears its own scratch folders before it uses them.
    for lock in (
        each for each in repo.glob(".git/**/*.lock") if "scratch" not in each.relative_to(repo).parts
    ):
        yield f"git is locked by {lock}."
    checked = [*stage.rows("PRAGMA integrity_check"), *stage.rows("PRAGMA foreign_key_check")]
    if checked != [{"integrity_check": "ok"}]:
        yield f"SQLite says: {checked}"


def crashes(stage, ledger):
    yield from ledger.mishaps
    for log in (stage.log, *stage.home.glob("records/*/holder.log")):
        if "Traceback" in (text := log.read_text(errors="replace")):
            yield f"{log} has a traceback: …{text[max(text.index('Traceback') - 200, 0) :][:8000]}"


STATUSES = (unfinished_work, false_processes, false_sessions, false_messages, false_verdicts)
EVERYTHING = (
    *STATUSES,
    orphaned_processes,
    orphaned_folders,
    lost_writes,
    lost_files,
    doubles,
    damage,
    crashes,
)
