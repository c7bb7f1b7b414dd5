"""Sessions, with their messages and processes, as the API shows them."""

from roost.agents.registry import adapter_of
from roost.model import records
from roost.model.activity import Ending, Waiting
from roost.model.board import Badge, badge_of, lane_of
from roost.model.comparisons import Entry
from roost.model.exchanges import Message
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.model.usage import Usage
from roost.server.views.chains import chain_view
from roost.server.views.cloud import cloud_view
from roost.server.views.lookups import Lookups
from roost.server.views.minding import halt_view, next_step_view
from roost.server.views.proposals import progress_view
from roost.server.views.reports import image_view, report_view, step_views, usage_view
from roost.server.views.scope import scope_view, write_view
from roost.server.views.transcripts import picture_views
from roost.server.views.variables import received_view
from roost.wire import launches
from roost.wire import sessions as wire
from roost.workbench.opening.whereabouts import app_of
from roost.workbench.repos.members import members_of
from roost.workbench.sessions.run import Started


class SessionViews(Lookups):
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


def badge_view(badge: Badge) -> wire.Badge:
    return {"kind": badge.kind, "label": badge.label}


def _entry(entry: Entry) -> wire.ComparisonEntry:
    return {"id": entry.comparison_id, "letter": entry.letter, "state": entry.state}


def _ended(ending: Ending | None) -> wire.Ended | None:
    return {"how": ending.how, "code": ending.code, "signal": ending.signal} if ending else None


def _waiting(waiting: Waiting) -> wire.Waiting:
    shown: wire.Waiting = {"kind": waiting.kind, "reason": as_unicode(waiting.reason)}
    if waiting.resets_at:
        shown["resets_at"] = moment(waiting.resets_at)
    if waiting.choices:
        shown["choices"] = list(map(as_unicode, waiting.choices))
    return shown
