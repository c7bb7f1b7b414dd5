"""Records as the API shows them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache

from roost.model import changes, records
from roost.model.activity import Ending
from roost.model.text import as_unicode
from roost.wire import server, sessions, worktrees
from roost.workbench.bench import Workbench
from roost.workbench.sessions.run import Started


class Views:
    """Lives for one request, so a listing looks each project and worktree up once."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._read = read = bench.read
        self._project = cache(lambda key: read.projects.get(id=key))
        self._worktree = cache(lambda key: read.worktrees.get(id=key))
        self._branch_and_base = cache(self._find_branch_and_base)

    def session(self, session: records.Session) -> sessions.Session:
        worktree, options, status = self._worktree(session.worktree_id), session.options, session.status
        waiting = status.waiting
        return {
            "id": session.id,
            "number": session.number,
            "title": session.title,
            "project": self._project(session.project_id).name,
            "task": None,
            "worktree": worktree.name,
            "worktree_id": worktree.id,
            "path": worktree.path,
            "branch": self._branch_and_base(worktree.id)[0],
            "harness": session.harness,
            "model": options.model,
            "effort": options.effort,
            "reported": {"model": session.reported_model, "effort": session.reported_effort},
            "fast": options.fast,
            "approvals": options.approvals,
            "readonly": options.readonly,
            "arguments": [as_unicode(argument) for argument in options.arguments],
            "conversation": session.conversation,
            "activity": status.activity,
            "waiting": {"kind": waiting.kind, "reason": as_unicode(waiting.reason)} if waiting else None,
            "ended": _ended(status.ended),
            "stage": session.stage,
            "archived": session.archived,
            "usage": {"tokens": None},
            "report": None,
            "created_at": _time(session.created_at),
            "updated_at": _time(session.updated_at),
        }

    def session_detail(self, session: records.Session) -> sessions.SessionDetail:
        processes = [self.process(process) for process in self._read.processes.of(session.id)]
        return {**self.session(session), "process": session.process_id, "processes": processes}

    def process(self, process: records.Process) -> sessions.Process:
        return {
            "id": process.id,
            "kind": process.kind,
            "program": process.program,
            "terminal": process.terminal,
            "pid": process.pid,
            "holder_pid": process.holder_pid,
            "record": process.address.record,
            "socket": process.address.socket if self._bench.place_of(process).local else None,
            "started_at": _time(process.started_at),
            "ended_at": _time(process.ended_at) if process.ended_at else None,
            "ended": _ended(process.ended),
        }

    def started(self, started: Started) -> sessions.Started:
        return {
            "session": self.session(started.session),
            "process": self.process(started.process),
            "leashed": started.leashed,
            "notices": [as_unicode(notice) for notice in started.notices],
        }

    def project(self, project: records.Project) -> worktrees.Project:
        first = next(iter(self._read.repositories.of(project.id)), None)
        return {
            "id": project.id,
            "name": project.name,
            "path": project.path,
            "kind": "folder" if not first else "checkout" if first.user_checkout else "clone",
            "origin": first.origin if first else None,
            "ssh_key": first.ssh_key if first else None,
            "created_at": _time(project.created_at),
        }

    def worktree(self, worktree: records.Worktree) -> worktrees.Worktree:
        branch, base = self._branch_and_base(worktree.id)
        its_sessions = self._read.sessions.of(worktree.id)
        return {
            "id": worktree.id,
            "name": worktree.name,
            "project": self._project(worktree.project_id).name,
            "place": worktree.place,
            "path": worktree.path,
            "branch": branch,
            "base": base,
            "borrowed": worktree.borrowed,
            "checks": "none",
            "sessions": [session.id for session in its_sessions],
            "live": sum(session.live for session in its_sessions),
            "created_at": _time(worktree.created_at),
        }

    def checkpoint(self, checkpoint: records.Checkpoint) -> worktrees.Checkpoint:
        snapshot = next(iter(checkpoint.snapshots.values()))
        return {
            "id": checkpoint.id,
            "commit": snapshot.commit,
            "tree": snapshot.tree,
            "head": snapshot.head,
            "reason": checkpoint.reason,
            "session": checkpoint.session_id,
            "left_out": _left_out(snapshot),
            "created_at": _time(checkpoint.created_at),
        }

    def change(
        self, checkpoint: str, snapshot: changes.Snapshot, files: Iterable[changes.FileChange]
    ) -> worktrees.Change:
        return {"checkpoint": checkpoint, "files": list(map(_file, files)), "left_out": _left_out(snapshot)}

    def operation(self, operation: records.Operation) -> worktrees.Operation:
        return {
            "number": operation.number,
            "kind": operation.kind,
            "summary": operation.summary,
            "project": self._project(operation.project_id).name,
            "created_at": _time(operation.created_at),
        }

    def event(self, event: records.Event) -> server.Event:
        return {
            "number": event.number,
            "at": _time(event.at),
            "type": event.type,
            "actor": event.actor,
            "project_id": event.project_id,
            "worktree_id": event.worktree_id,
            "session_id": event.session_id,
            "data": dict(event.data),
        }

    def _find_branch_and_base(self, worktree_id: str) -> tuple[str | None, str | None]:
        """The branch that it was last seen on: an agent or the user may have switched."""
        checkout = next(iter(self._read.checkouts.of(worktree_id)), None)
        if not checkout:
            return None, None
        latest = self._read.checkpoints.latest(worktree_id)
        branch = (latest and latest.snapshots[checkout.id].branch) or checkout.branch
        return branch and as_unicode(branch), checkout.base


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _ended(ending: Ending | None) -> sessions.Ended | None:
    return {"how": ending.how, "code": ending.code, "signal": ending.signal} if ending else None


def _left_out(snapshot: changes.Snapshot) -> list[worktrees.LeftOut]:
    return [{"path": as_unicode(left.path), "reason": left.reason} for left in snapshot.left_out]


def _file(change: changes.FileChange) -> worktrees.FileChange:
    return {
        "path": as_unicode(change.path),
        "old_path": change.old_path and as_unicode(change.old_path),
        "status": change.status,
        "added": change.added,
        "removed": change.removed,
    }
