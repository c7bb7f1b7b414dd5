"""Records as the API shows them."""

from functools import cache

from roost.agents.registry import adapter_of
from roost.model import changes, records
from roost.model.activity import Ending, Waiting
from roost.model.board import Badge, badge_of, lane_of
from roost.model.comparisons import Entry
from roost.model.exchanges import Message
from roost.model.text import as_unicode
from roost.model.usage import Usage
from roost.server.problems import problem_view
from roost.server.views.chains import chain_view
from roost.server.views.cloud import cloud_view
from roost.server.views.conflicts import conflict_view
from roost.server.views.minding import halt_view, next_step_view
from roost.server.views.proposals import progress_view
from roost.server.views.pull_requests import pull_request_view
from roost.server.views.reports import image_view, report_view, step_views, usage_view
from roost.server.views.repos import repo_view
from roost.server.views.scope import scope_view, write_view
from roost.server.views.times import moment
from roost.server.views.transcripts import picture_views
from roost.server.views.variables import received_view
from roost.wire import launches, server, worktrees
from roost.wire import sessions as wire
from roost.wire.persons import Person
from roost.workbench.bench import Workbench
from roost.workbench.checks.standing import standing_of
from roost.workbench.conflicts.standing import forecast_of, standing_in
from roost.workbench.opening.whereabouts import app_of
from roost.workbench.projects.absences import absence_of, missing_folder
from roost.workbench.repos.members import members_of
from roost.workbench.repos.standing import has_all_landed
from roost.workbench.sessions.run import Started
from roost.workbench.trust.in_force import in_force


class Views:
    """Lives for one request, so a listing looks each project and worktree up once."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self._read = read = bench.read
        self._project = cache(lambda key: read.projects.get(id=key))
        self._user = cache(lambda key: read.users.find(id=key))
        self._in_force = cache(lambda key: in_force(bench, self._project(key)))
        self._worktree = cache(lambda key: read.worktrees.get(id=key))
        self._standing = cache(lambda key: standing_in(bench, key))
        self._branch_and_base = cache(self._find_branch_and_base)

    def project_name(self, project_id: str) -> str:
        return self._project(project_id).name

    def person(self, user_id: str) -> Person:
        user = self._user(user_id)
        return {"id": user_id, "name": user.name if user else user_id}

    def session(self, session: records.Session) -> wire.Session:
        return self.sessions([session])[0]

    def sessions(self, found: list[records.Session]) -> list[wire.Session]:
        usages = self._read.usage.of(found, self.bench.now())
        return [self._session(session, usages[session.id]) for session in found]

    def _session(self, session: records.Session, usage: Usage) -> wire.Session:
        course, note = session.course, session.course.note
        report = self._read.reports.latest(session_id=session.id) if course.hand_backs else None
        worktree, options, status = self._worktree(session.worktree_id), session.options, session.status
        waiting = status.waiting
        shown: wire.Session = {
            "id": session.id,
            "number": session.number,
            "title": session.title,
            "project": self._project(session.project_id).name,
            "owner": self.person(session.owner_id),
            "steerers": list(map(self.person, session.steerers)),
            "task": self._read.tasks.get(id=session.task_id).key if session.task_id else None,
            "worktree": worktree.name,
            "worktree_id": worktree.id,
            "place": worktree.place,
            "path": worktree.path,
            "branch": self._branch_and_base(worktree.id)[0],
            "harness": session.harness,
            "agent": session.agent,
            "mode": "chat" if session.chat else "terminal",
            "picked_up": course.picked_up,
            "model": options.model,
            "effort": options.effort,
            "reported": {"model": session.reported_model, "effort": session.reported_effort},
            "fast": options.fast,
            "approvals": options.approvals,
            "readonly": options.readonly,
            "land": options.land,
            "enforces_readonly": bool(
                session.harness and adapter_of(session.harness).facts.enforces_readonly
            ),
            "arguments": [as_unicode(argument) for argument in options.arguments],
            "conversation": session.conversation,
            "activity": status.activity,
            "waiting": self._waiting(session, waiting) if waiting else None,
            "ended": _ended(status.ended),
            "queued": course.queued,
            "halt": halt_view(course.halt),
            "next_step": next_step_view(self.bench, session),
            "in_turn": session.is_in_turn,
            "idle_minutes": course.idle_minutes if status.ended and status.ended.how == "idle" else None,
            "stage": session.stage,
            "archived": session.archived,
            "lane": lane_of(session),
            "badge": badge_view(badge_of(session, report.claim.outcome if report else None)),
            "usage": usage_view(usage),
            "report": report_view(self.bench, report) if report else None,
            "outside": session.outside,
            "app": app_of(session),
            "cloud": cloud_view(self.bench.read, session),
            "reviews": course.reviews,
            "scope": scope_view(session.scope),
            "proposal": progress_view(session.proposal) if session.proposal else None,
            "comparison": _entry(course.entry) if course.entry else None,
            "plan": step_views(course.plan),
            "note": {"kind": note.kind, "text": note.text, "at": moment(note.at)} if note else None,
            "since": moment(course.since or session.updated_at),
            "created_at": moment(session.created_at),
            "updated_at": moment(session.updated_at),
        }
        if course.trouble:
            shown["trouble"] = course.trouble
        return shown

    def _waiting(self, session: records.Session, waiting: Waiting) -> wire.Waiting:
        shown = _waiting(waiting)
        if waiting == session.course.question and (
            asked := self._read.questions.pending(session_id=session.id)
        ):
            shown["expires_at"] = moment(asked[0].expires_at)
        return shown

    def session_detail(self, session: records.Session, *, delivered: bool = True) -> wire.SessionDetail:
        with self.bench.store.snapshot():
            return self._session_detail(self._read.sessions.find(id=session.id) or session, delivered)

    def _session_detail(self, session: records.Session, delivered: bool) -> wire.SessionDetail:
        processes = [self.process(process) for process in self._read.processes.of(session.id)]
        read, evidence, servers = self._read, session.course.evidence, session.course.reported_servers
        messages = read.messages.of(session.id) if delivered else read.messages.undelivered(session.id)
        return {
            **self.session(session),
            **chain_view(self.bench, session.worktree_id),
            "process": session.process_id,
            "processes": processes,
            "messages": [self.message(message) for message in messages],
            "reports": [report_view(self.bench, report) for report in read.reports.of(session_id=session.id)],
            "images": [
                image_view(self.bench, image) for image in read.images.of(session.id, report_number=None)
            ],
            "mcp_servers": None if servers is None else list(servers),
            "evidence": {"source": evidence.source, "text": as_unicode(evidence.text)} if evidence else None,
            "guard": adapter_of(session.harness).facts.guards_grants if session.harness else "none",
            "members": [each.name for each in members_of(read, session.worktree_id)],
            "writes": list(map(write_view, read.writes.of(session.id))),
            "received": received_view(read.receipts.find(session_id=session.id)),
        }

    def message(self, message: Message) -> wire.Message:
        return {
            "number": message.number,
            "session": message.session_id,
            "text": message.text,
            "now": message.now,
            "state": "queued" if message.state == "sending" else message.state,
            "problem": message.problem,
            "images": picture_views(message.session_id, message.pictures),
            "created_at": moment(message.created_at),
        }

    def process(self, process: records.Process) -> wire.Process:
        return {
            "id": process.id,
            "kind": process.kind,
            "program": process.program,
            "terminal": process.terminal,
            "pid": process.pid,
            "holder_pid": process.holder_pid,
            "record": process.address.record,
            "socket": process.address.socket if self.bench.place_of(process).local else None,
            "started_at": moment(process.started_at),
            "ended_at": moment(process.ended_at) if process.ended_at else None,
            "ended": _ended(process.ended),
            "stopped_for": process.stopped_for,
        }

    def started(self, started: Started) -> launches.Started:
        return {
            "session": self.session(started.session),
            "process": self.process(started.process) if started.process else None,
            "opened": started.opened,
            "leashed": started.leashed,
            "notices": [as_unicode(notice) for notice in started.notices],
        }

    def project(self, project: records.Project) -> worktrees.Project:
        first = next(iter(self._read.repositories.of(project.id)), None)
        return {
            "id": project.id,
            "name": project.name,
            "owner": self.person(project.owner_id),
            "shared": project.shared_with is not None,
            "path": project.path,
            "kind": "folder" if not first else "checkout" if first.user_checkout else "clone",
            "origin": first.origin if first else None,
            "ssh_key": first.ssh_key if first else None,
            "created_at": moment(project.created_at),
            "absence": problem_view(missing_folder(project)),
        }

    def worktree(self, worktree: records.Worktree) -> worktrees.Worktree:
        branch, base = self._branch_and_base(worktree.id)
        its_sessions, found = self._read.sessions.ids_in(worktree.top_id), self._in_force(worktree.project_id)
        checks, trial = standing_of(self.bench, worktree.id, found)
        pull_request, members = (
            self._read.pull_requests.latest(worktree.id),
            members_of(self._read, worktree.id),
        )
        return {
            "id": worktree.id,
            "name": worktree.name,
            "project": self._project(worktree.project_id).name,
            "owner": self.person(worktree.owner_id),
            "place": worktree.place,
            "path": worktree.path,
            "branch": branch,
            "base": base,
            **chain_view(self.bench, worktree.id),
            "borrowed": worktree.borrowed,
            "plain": worktree.borrowed and not self._read.checkouts.of(worktree.id),
            "checks": checks,
            "checks_reason": (trial.account or None)
            if trial and checks != "stale"
            else found.reason
            if checks == "none"
            else None,
            "check_run": trial.number if trial else None,
            "landed": has_all_landed(self.bench, worktree.id),
            "parent": worktree.parent_id,
            "repos": list(map(self.repo, (worktree, *members))) if members else [],
            "conflicts": [
                conflict_view(each, self.project_name(worktree.project_id))
                for each in self._standing(worktree.project_id)
                if worktree.id in each.conflict.parties
            ],
            "forecast_problem": forecast_of(self.bench, worktree.project_id).unknown.get(worktree.id),
            "pull_request": pull_request_view(self._read, pull_request) if pull_request else None,
            "sessions": [key for key, _ in its_sessions],
            "live": sum(is_live for _, is_live in its_sessions),
            "created_at": moment(worktree.created_at),
            "absence": problem_view(absence_of(self.bench, self._project(worktree.project_id), worktree)),
        }

    def repo(self, worktree: records.Worktree) -> worktrees.Repo:
        return repo_view(
            self.bench, worktree, self._in_force(worktree.project_id), *self._branch_and_base(worktree.id)
        )

    def checkpoint(self, checkpoint: records.Checkpoint) -> worktrees.Checkpoint:
        snapshot = next(iter(checkpoint.snapshots.values()))
        return {
            "id": checkpoint.id,
            "commit": snapshot.commit,
            "tree": snapshot.tree,
            "head": snapshot.head,
            "reason": checkpoint.reason,
            "session": checkpoint.session_id,
            "left_out": left_out_of(snapshot),
            "created_at": moment(checkpoint.created_at),
        }

    def operation(self, operation: records.Operation) -> worktrees.Operation:
        return {
            "number": operation.number,
            "kind": operation.kind,
            "summary": operation.summary,
            "project": self._project(operation.project_id).name,
            "created_at": moment(operation.created_at),
        }

    def event(self, event: records.Event) -> server.Event:
        return {
            "number": event.number,
            "at": moment(event.at),
            "type": event.type,
            "actor": event.actor,
            "actor_name": self.person(event.actor)["name"],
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


def badge_view(badge: Badge) -> wire.Badge:
    return {"kind": badge.kind, "label": badge.label}


def _entry(entry: Entry) -> wire.ComparisonEntry:
    return {"id": entry.comparison_id, "letter": entry.letter, "state": entry.state}


def _ended(ending: Ending | None) -> wire.Ended | None:
    return {"how": ending.how, "code": ending.code, "signal": ending.signal} if ending else None


def left_out_of(snapshot: changes.Snapshot) -> list[worktrees.LeftOut]:
    return [{"path": as_unicode(left.path), "reason": left.reason} for left in snapshot.left_out]


def _waiting(waiting: Waiting) -> wire.Waiting:
    shown: wire.Waiting = {"kind": waiting.kind, "reason": as_unicode(waiting.reason)}
    if waiting.resets_at:
        shown["resets_at"] = moment(waiting.resets_at)
    if waiting.choices:
        shown["choices"] = list(map(as_unicode, waiting.choices))
    return shown
