"""The inbox, and putting its items aside."""

from collections.abc import Collection

from roost.model.errors import NotFound
from roost.model.exchanges import Request
from roost.model.inbox import Item, urgency
from roost.model.inbox_items import (
    item_for_checkpoints,
    item_for_landing,
    item_for_message,
    item_for_project_file,
    item_for_request,
    items_of,
)
from roost.model.records import Session, User
from roost.model.tasks import Task
from roost.workbench.access import authorize_in
from roost.workbench.autopilot.needs import unstarted_items
from roost.workbench.bench import Workbench
from roost.workbench.chains.standing import chain_items
from roost.workbench.compare.standing import with_comparisons
from roost.workbench.conflicts.standing import conflict_items
from roost.workbench.events import announce
from roost.workbench.inbox.audience import items_for
from roost.workbench.minding.outlook import step_for_its_wait
from roost.workbench.projects.find import project_ids
from roost.workbench.proposals.needs import unlanded_items
from roost.workbench.pull_requests.needs import pull_request_items
from roost.workbench.references import find_session
from roost.workbench.scope.findings import write_items
from roost.workbench.setup.remedies import setup_items


def all_items(bench: Workbench, projects: Collection[str]) -> list[Item]:
    """Most urgent first, with those that are put aside."""
    db = bench.read

    def task_of(session: Session) -> Task | None:
        return db.tasks.get(id=session.task_id) if session.task_id else None

    items: list[Item] = []
    in_need = db.sessions.in_need(projects)
    reports = db.reports.latest_of_each(
        [s.id for s in in_need if s.stage == "finished" and s.course.has_report]
    )
    tasks = {each.id: each for each in db.tasks.with_ids([s.task_id for s in in_need if s.task_id])}
    for session in in_need:
        task, is_seen_to = tasks.get(session.task_id or ""), bool(step_for_its_wait(bench, session))
        items += items_of(session, task, reports.get(session.id), is_seen_to=is_seen_to)
    for message in db.messages.in_state("unconfirmed", "failed"):
        session = db.sessions.get(id=message.session_id)
        if session.project_id in projects and session.stage == "open" and not session.deleted:
            items.append(item_for_message(message, session, task_of(session)))
    for request in db.requests.pending():
        if request.project_id in projects and _still_applies(bench, request):
            asker = db.sessions.find(id=request.session_id)
            items.append(item_for_request(request, asker, db.tasks.get(id=request.task_id)))
    for worktree_id, (cause, since) in bench.checkpoint_failures.items():
        worktree = db.worktrees.find(id=worktree_id, state="ready")
        if worktree and worktree.project_id in projects:
            items.append(item_for_checkpoints(worktree, cause, since))
    items += setup_items(bench, projects)
    items += unstarted_items(bench, projects)
    items += conflict_items(bench, projects)
    items += chain_items(bench, projects)
    items += pull_request_items(bench, projects)
    items += write_items(bench, projects)
    items += unlanded_items(bench, projects)
    for seen in db.sightings.with_questions(projects):
        items.append(item_for_project_file(db.projects.get(id=seen.project_id), seen))
    for landing in db.landings.left_set_aside():
        worktree = db.worktrees.find(id=landing.worktree_id, state="ready")
        if (
            worktree
            and worktree.project_id in projects
            and not any(s.is_in_turn for s in db.sessions.of(worktree.id))
        ):
            items.append(item_for_landing(landing, worktree))
    return sorted(with_comparisons(db, projects, items), key=urgency)


def _still_applies(bench: Workbench, request: Request) -> bool:
    task = bench.read.tasks.get(id=request.task_id)
    if request.kind == "request_changes":
        return task.status == "in_review"
    return not task.is_settled and not any(
        each.holds_its_task for each in bench.read.sessions.of_task(task.id)
    )


def inbox(bench: Workbench, actor: User, project: str | None, *, hidden_too: bool) -> list[Item]:
    marks, now = bench.read.marks.by_item(), bench.now()
    items = items_for(bench, actor, all_items(bench, project_ids(bench, actor, project)))
    return [item for item in items if hidden_too or not (item.id in marks and marks[item.id].hides(now))]


async def put_aside(
    bench: Workbench, actor: User, reference: str, folder: str | None, *, seconds: float | None
) -> list[Item]:
    """An item by its id, or all of a session's. It is dismissed, or notifies again after `seconds`."""
    chosen = _items_named(bench, actor, reference, folder)
    async with bench.store.write() as db:
        for item in chosen:
            project = authorize_in(bench, actor, "change", item.project_id)
            until = None if seconds is None else bench.now() + seconds
            is_over = until is None
            db.marks.put(item.id, dismissed=is_over, snoozed_until=until, notified=is_over, pushed=is_over)
            what = "inbox.dismissed" if is_over else "inbox.snoozed"
            announce(db, bench.now(), actor, what, item.session or project, item=item.id)
    return chosen


async def restore(bench: Workbench, actor: User, reference: str, folder: str | None) -> list[Item]:
    """Takes back a dismissal or a snooze. One who does so has seen the item, so it doesn't notify."""
    chosen = _items_named(bench, actor, reference, folder)
    async with bench.store.write() as db:
        for item in chosen:
            project = authorize_in(bench, actor, "change", item.project_id)
            db.marks.put(item.id, dismissed=False, snoozed_until=None, notified=True)
            announce(db, bench.now(), actor, "inbox.restored", item.session or project, item=item.id)
    return chosen


def _items_named(bench: Workbench, actor: User, reference: str, folder: str | None) -> list[Item]:
    items = inbox(bench, actor, None, hidden_too=True)
    chosen = [item for item in items if item.id == reference]
    if not chosen:
        session = find_session(bench, actor, reference, folder)
        chosen = [item for item in items if item.session and item.session.id == session.id]
    if not chosen:
        raise NotFound(f"The inbox has nothing for {reference}.", hint="`roost inbox` lists what it has.")
    return chosen
