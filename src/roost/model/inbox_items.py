"""Which state needs the user, and in what words. It is worked out each time, and never stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from roost.model.activity import FAILURES, Status, Waiting
from roost.model.chains import Snag
from roost.model.cloud import account_of
from roost.model.comparisons import Comparison
from roost.model.conflicts import Conflict
from roost.model.course import Wait
from roost.model.exchanges import Message, Request
from roost.model.inbox import Item, Need
from roost.model.landings import Landing
from roost.model.picking import tally
from roost.model.proposals import ProposalStage, stage_name
from roost.model.records import Project, Session, Worktree
from roost.model.reports import Report
from roost.model.setups import SetupRun
from roost.model.shown_status import UNSENT
from roost.model.tasks import Task
from roost.model.text import counted, listed, title_from
from roost.model.trust import Sighting
from roost.model.writes import Write

_HEADLINES: dict[Need, str] = {
    "permission": "needs permission",
    "question": "has a question",
    "trust": "asks whether you trust its folder",
    "sign_in": "needs you to sign in",
    "startup": "is held up as it starts",
    "error": "hit an error",
    "stalled": "has stalled",
    "budget": "has reached a budget",
    "first_message": "has not picked up its task",
    "checkpoint": "is not being checkpointed",
    "setup": "was not set up",
    "unstarted": "could not be started",
    "write": "may have written to",
    "request": "has a request",
    "stage": "has stopped short",
    "checks": "failed its checks",
    "landing": "was not landed",
    "chain": "is held up in its chain",
    "exited": "ended early",
    "workspace": "is without its workspace",
    "lost": "was lost",
    "message": "may have missed a message",
    "capacity": "met a model at capacity",
    "limit": "hit a usage limit",
    "ci_failed": "fails in CI",
    "changes_requested": "is asked for changes",
    "finished": "is finished",
    "compared": "is ready to compare",
    "proposal": "waits for you",
    "turn_ended": "ended its turn",
    "conflict": "would conflict with",
    "note": "has something to tell you",
    "project_file": "has a roost.toml to approve",
    "input": "waits for input",
}
_OF_ANY_STAGE: tuple[Need, ...] = (
    "permission",
    "question",
    "trust",
    "startup",
    "note",
    "workspace",
    *FAILURES,
)
_NEXT_MOVES: dict[ProposalStage, str] = {
    "drafted": "Its idea is drafted. Read it, then ask for the plan.",
    "reviewing": "Its plan is ready for review.",
    "execution_complete": "It is done, and can be archived.",
    "archived": "It is archived, and its change has not been landed.",
}


def items_of(
    session: Session, task: Task | None, report: Report | None, *, is_seen_to: bool = False
) -> Iterator[Item]:
    """`report` is its latest, if its latest hand-back had one. `is_seen_to`: roost deals with its wait."""
    course, status = session.course, session.status
    since = course.since or session.updated_at

    def item(name: str, kind: Need, reason: str, began: float, more: str = "") -> Item:
        headline = _headline(session, task, kind) + more
        return Item(f"{session.id}-{name}", kind, headline, reason, began, session.project_id, session, task)

    if session.proposal and session.proposal.stage not in ("execution_complete", "archived"):
        yield from _items_of_a_stage(session, task)
        return
    if session.proposal and (session.proposal.stage, session.stage) == ("execution_complete", "done"):
        yield item_for_proposal(session)
    counts = not (course.is_superseded or session.contends)  # a comparison has one item for all of them
    if session.stage == "finished" and counts and (not task or task.status == "in_review"):
        summary, began = (report.claim.summary, report.created_at) if report else ("No report", since)
        if session.cloud:
            summary = account_of(session.cloud, is_watched=True)
        if course.checks == "failed":
            yield item(f"h{course.hand_backs}", "checks", course.failed_checks, began)
        elif course.checks != "running":  # until they are over, it may not be the user who is needed
            passed = " · checks passed" * (course.checks == "passed")
            yield item(f"h{course.hand_backs}", "finished", summary, began, passed + _about(report))
    if (cloud := session.cloud) and cloud.state == "failed" and not (task and task.is_settled):
        if session.stage == "open":
            yield item("cloud", "error", f"It has failed in the cloud: {cloud.url}", since)
        elif not cloud.id:  # while the server was down, so nobody was told
            yield item("cloud", "error", cloud.problem or "", since)
    if (halt := course.halt) and session.stage != "done" and not (task and task.is_settled):
        yield item(f"b{int(halt.at * 1000)}", halt.kind, f"{halt.reason} {halt.remedy}", halt.at)
    if (wait := session.wait) and not is_seen_to and _wait_matters(session, wait.waiting):
        waits = item(f"w{wait.spell}", wait.waiting.kind, _with_excuse(session, wait), wait.since)
        yield replace(waits, is_quiet=wait.waiting == UNSENT)  # the app has just opened before the user
    if status.ended and not (task and task.is_settled):
        if course.left_early or (
            status.ended.how == "killed" and session.harness and session.stage == "open"
        ):
            how = "was killed" if status.ended.how == "killed" else f"exited with {status.ended.code}"
            yield item(f"w{course.spell}", "exited", f"It {how} before it handed anything back", since)
        elif status.ended.how == "lost" and session.stage == "open" and not (is_seen_to or course.trouble):
            yield item(f"w{course.spell}", "lost", "The machine restarted, or its holder was killed", since)
    if course.trouble and session.stage == "open" and not (task and task.is_settled):
        yield item(f"u{course.spell}", "workspace", course.trouble, since)
    if session.stage == "open" and not status.ended:
        for note in course.concerns:
            yield item(f"n{int(note.at * 1_000_000)}", "note", note.text, note.at)


def _items_of_a_stage(session: Session, task: Task | None) -> Iterator[Item]:
    """A turn that ends, or a process, is news only for what it does to the stage."""
    assert session.proposal
    own = [
        each for each in items_of(replace(session, proposal=None), task, None) if each.kind in _OF_ANY_STAGE
    ]
    yield from (replace(each, session=session) for each in own)
    if session.stage == "closed" or any(each.kind != "note" for each in own):
        return
    if session.proposal.problem or (session.proposal.stage in _NEXT_MOVES and not session.is_in_a_run):
        yield item_for_proposal(session)


def item_for_proposal(session: Session) -> Item:
    progress = session.proposal
    assert progress
    kind: Need = "stage" if progress.problem else "proposal"
    reason = progress.problem.message if progress.problem else _NEXT_MOVES[progress.stage]
    headline = f"{_headline(session, None, kind)} · {stage_name(progress.stage)}"
    return Item(
        *(f"{session.id}-p{progress.spell}", kind, headline, reason, progress.since, session.project_id),
        *(session, None),
        is_quiet=progress.stage in ("execution_complete", "archived"),  # the user has just done that
    )


def item_for_comparison(comparison: Comparison, sessions: Sequence[Session], task: Task | None) -> Item:
    """One that is sent back, and hands back again, makes it a new item."""
    key = f"{comparison.id}-k{sum(each.course.hand_backs for each in sessions)}"
    headline = f"{task.key if task else title_from(comparison.title, 40)} {_HEADLINES['compared']}"
    reason, since = tally(len(comparison.contenders), sessions), max(each.updated_at for each in sessions)
    return Item(
        key,
        "compared",
        headline,
        reason,
        since,
        comparison.project_id,
        None,
        task,
        comparison_id=comparison.id,
    )


def item_for_message(message: Message, session: Session, task: Task | None) -> Item:
    reason = f"{message.state.capitalize()}: {title_from(message.text)}"
    return Item(
        id=f"{session.id}-m{message.number}",
        kind="message",
        headline=_headline(session, task, "message"),
        reason=reason,
        since=message.sent_at or message.created_at,
        project_id=session.project_id,
        session=session,
        task=task,
    )


def item_for_request(request: Request, asker: Session | None, about: Task) -> Item:
    wish = (
        f"Start {about.key} with {request.harness}" if request.harness else f"Ask for changes to {about.key}"
    )
    reason = f"{wish}: {request.text or about.details.title}"
    headline = f"{title_from(asker.title, 40) if asker else 'An agent'} {_HEADLINES['request']}"
    return Item(request.id, "request", headline, reason, request.created_at, request.project_id, asker, about)


def item_for_writes(writes: Sequence[Write], session: Session, task: Task | None) -> Item:
    """`writes` are those in one read-only folder, the newest first."""
    last, grant = writes[0], writes[0].grant
    headline = f"{_headline(session, task, 'write')} the read-only {grant.kind} {grant.name}"
    earlier = {file.path: None for write in writes[1:] for file in write.files}
    files = last.file_list + f"; earlier, {listed(earlier, 3)}" * bool(earlier)
    reason = f"In the {grant.kind} {grant.name}: {files}. {last.caveat}"
    return Item(
        f"{session.id}-x{last.number}", "write", headline, reason, last.at, session.project_id, session, task
    )


def item_for_landing(landing: Landing, worktree: Worktree) -> Item:
    key, headline = f"{worktree.id}-l{landing.number}", f"{worktree.name} {_HEADLINES['landing']}"
    return _of_worktree(worktree, key, "landing", headline, landing.reason or "", landing.created_at)


def item_for_chain(snag: Snag, worktree: Worktree, task: Task) -> Item:
    key, headline = f"{worktree.id}-k{int(snag.since * 1000) % 10**8}", f"{task.key} {_HEADLINES['chain']}"
    item = _of_worktree(worktree, key, "chain", headline, f"{snag.message} {snag.hint}", snag.since)
    return replace(item, task=task)


def item_for_setup(run: SetupRun, worktree: Worktree) -> Item:
    key, headline = f"{worktree.id}-s{int(run.at * 1000) % 10**8}", f"{worktree.name} {_HEADLINES['setup']}"
    return _of_worktree(worktree, key, "setup", headline, run.problem or "", run.at)


def item_for_unstarted(tasks: Sequence[Task], problem: str, since: float) -> Item:
    first, headline = tasks[0], f"{listed((each.key for each in tasks), 3)} {_HEADLINES['unstarted']}"
    key = f"{first.id}-a{int(since * 1000) % 10**8}"
    return Item(key, "unstarted", headline, problem, since, first.project_id, None, first)


def item_for_checkpoints(worktree: Worktree, cause: str, since: float) -> Item:
    key, headline = f"{worktree.id}-c{int(since)}", f"{worktree.name} {_HEADLINES['checkpoint']}"
    return _of_worktree(worktree, key, "checkpoint", headline, cause, since)


def item_for_conflict(conflict: Conflict, worktrees: Sequence[Worktree]) -> Item:
    headline = f"{worktrees[0].name} {_HEADLINES['conflict']} {conflict.base or worktrees[1].name}"
    files = listed(conflict.files, 5)
    item = _of_worktree(worktrees[0], conflict.id, "conflict", headline, files, conflict.since)
    other = None if conflict.base else worktrees[1].id
    return replace(item, is_quiet=not conflict.notifies, other_worktree_id=other)


def item_for_project_file(project: Project, seen: Sighting) -> Item:
    """Its id is the version's, so what was dismissed stays so when the user changes branches and back."""
    key, headline = f"{project.id}-t{seen.digest[:6]}", f"{project.name} {_HEADLINES['project_file']}"
    return Item(key, "project_file", headline, seen.question or "", seen.seen_at, project.id, None, None)


def item_for_pull_request(key: str, kind: Need, worktree: Worktree, reason: str, since: float) -> Item:
    return _of_worktree(worktree, key, kind, f"{worktree.name} {_HEADLINES[kind]}", reason, since)


def _of_worktree(worktree: Worktree, key: str, kind: Need, headline: str, reason: str, since: float) -> Item:
    return Item(key, kind, headline, reason, since, worktree.project_id, None, None, worktree_id=worktree.id)


def _wait_matters(session: Session, waiting: Waiting) -> bool:
    """The turn in which work is handed back ends too, and so do those of a session that is over."""
    if session.course.halt and Status("waiting", waiting).is_at_rest:
        return False
    if waiting.kind not in ("turn_ended", "input"):
        return True
    if session.stage == "finished":
        return session.course.turns_since_hand_back > 1
    return session.stage == "open"


def _with_excuse(session: Session, wait: Wait) -> str:
    """A listing shows the first line, which an agent's last message would fill."""
    minding, reason = session.course.minding, wait.waiting.reason
    if not minding.excuse or minding.spell != wait.spell:
        return reason
    if wait.waiting.kind == "turn_ended":
        return f"{minding.excuse}\n\n{reason}".strip()
    return f"{reason} · {minding.excuse}"


def _headline(session: Session, task: Task | None, kind: Need) -> str:
    return f"{task.key if task else title_from(session.title, 40)} {_HEADLINES[kind]}"


def _about(report: Report | None) -> str:
    if not report:
        return ""
    outcome = [] if report.claim.outcome == "done" else [report.claim.outcome]
    questions = [f"{counted(count, 'question')} for you"] if (count := len(report.claim.questions)) else []
    return "".join(f" · {part}" for part in (*outcome, *questions))
