"""Links and threads as the API shows them."""

from collections.abc import Iterator
from typing import cast

from roost.model.records import Session
from roost.model.slack import UNSETTLED, Member, SlackLink, Thread
from roost.model.times import moment
from roost.model.transcript import Notice, Passage, Plan, Summary, Words
from roost.server.views.records import Views
from roost.server.views.reports import step_views
from roost.server.views.transcripts import part_view
from roost.wire import slack as wire
from roost.wire.transcripts import Ask
from roost.workbench.bench import Workbench
from roost.workbench.slack.links import web_origin
from roost.workbench.slack.starting import projects_to_choose_from
from roost.workbench.slack.threads import plan_of, session_of

_LATEST = 20  # of each kind: a thread that has fallen further behind is not flooded
_ENDING = 30  # parts at the end of a run, among which its last words are looked for


def member_view(member: Member) -> wire.SlackMember:
    return {"team": member.team, "user": member.user, "name": member.name, "team_name": member.team_name}


def link_view(bench: Workbench, link: SlackLink) -> wire.SlackLink:
    owner = bench.read.users.get(id=link.owner_id).name
    return {**member_view(link.member), "id": link.id, "owner": owner, "created_at": moment(link.created_at)}


def thread_view(view: Views, thread: Thread) -> wire.SlackThread:
    bench, read = view.bench, view.bench.read
    session, mentions = session_of(bench, thread), read.slack_mentions.of(thread.id)
    first = next((each for each in mentions if each.state in UNSETTLED), None)
    plan = plan_of(bench, session.id) if session else None
    linked_at = read.slack_links.get(id=thread.member_id).created_at
    return {
        "id": thread.id,
        "channel": thread.channel,
        "ts": thread.ts,
        "user": thread.user,
        "listens_since": max(float(mentions[0].ts), linked_at),
        "heard": [each.ts for each in mentions],
        "next": first.ts if first else None,
        "next_is_press": bool(first and first.is_press),
        "projects": projects_to_choose_from(bench, thread),
        "session": view.session_detail(session, delivered=False) if session else None,
        "url": f"{web_origin(bench)}/sessions/{session.id}" if session else None,
        "plan": step_views(plan.part.steps) if plan and isinstance(plan.part, Plan) else [],
        "asks": list(_asks(bench, session)) if session else [],
        "runs": list(_runs(bench, session)) if session else [],
        "refusals": [
            {"ts": each.ts, "at": moment(each.created_at), "text": each.problem}
            for each in mentions
            if each.problem
        ],
        "posts": [{"key": p.key, "ts": p.ts, "digest": p.digest} for p in read.slack_posts.of(thread.id)],
    }


def _asks(bench: Workbench, session: Session) -> Iterator[Ask]:
    for kind in ("permission", "question"):
        for passage in bench.read.passages.last_of_kind(session.id, kind, _LATEST):
            yield cast(Ask, part_view(passage))


def _runs(bench: Workbench, session: Session) -> Iterator[wire.SlackRun]:
    handed_back = [report.created_at for report in bench.read.reports.of(session_id=session.id)]
    for passage in bench.read.passages.last_of_kind(session.id, "summary", _LATEST):
        run = passage.part
        assert isinstance(run, Summary)
        if run.outcome != "completed" or not any(0 <= run.at - at <= run.seconds for at in handed_back):
            text = _last_words(bench, passage, "notice" if run.outcome == "failed" else "agent")
            yield {"number": passage.number, "at": moment(run.at), "outcome": run.outcome, "text": text}


def _last_words(bench: Workbench, end: Passage, kind: str) -> str:
    for passage in reversed(bench.read.passages.of(end.session_id, last=_ENDING, before=end)):
        if passage.kind == "summary":
            break
        if passage.kind == kind and isinstance(passage.part, Words | Notice):
            return passage.part.text
    return ""
