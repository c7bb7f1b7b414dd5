"""Turning a plan's sections into tasks, which can run side by side. roost ticks each off when it is done."""

from collections.abc import Mapping, Sequence

from roost.model import openspec
from roost.model.errors import Invalid
from roost.model.openspec import TASKS_FILE
from roost.model.proposals import Attempt, Problem
from roost.model.records import Session, User
from roost.model.tasks import Details, Task
from roost.model.text import as_unicode, listed, title_from
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.proposals import wording
from roost.workbench.proposals.moves import approved_plan
from roost.workbench.proposals.plans import plan_now
from roost.workbench.proposals.standing import (
    Standing,
    last_run,
    move_to,
    proposal_lock,
    ready_for,
    stop_short,
)
from roost.workbench.proposals.steps import complete, note_steps, open_steps
from roost.workbench.tasks.write import connect, insert_task
from roost.workbench.worktrees.workspace import open_workspace

_MOST_TASKS = 100


async def split(
    bench: Workbench, actor: User, session: Session, after: Mapping[int, Sequence[int]], *, force: bool
) -> None:
    """`after` replaces the dependencies of the sections that it names."""
    async with proposal_lock(bench, session.id):
        standing = ready_for(bench, actor, session, "split")
        proposal, plan = standing.proposal, await approved_plan(bench, standing, force=force)
        sections = {section.number: section for section in plan.sections}
        if unknown := sorted({*after, *(n for earlier in after.values() for n in earlier)} - set(sections)):
            raise Invalid(f"{TASKS_FILE} has no section {unknown[0]}.", hint=f"It has {len(sections)}.")
        to_do = [each for each in sections.values() if not all(step.done for step in each.steps)]
        if not to_do:
            raise Invalid(f"{TASKS_FILE} has no open step.", hint="Have the plan revised.")
        if len(to_do) > _MOST_TASKS:
            raise Invalid(f"{TASKS_FILE} has over {_MOST_TASKS} open sections.", hint="Have them joined.")
        description = as_unicode(wording.for_a_task(proposal, plan.files))
        async with bench.store.write() as db:
            tasks: dict[int, Task] = {}
            for section in to_do:
                title = title_from(
                    f"{proposal.name}: {section.title}" if section.title else proposal.name, 400
                )
                steps = tuple(step.text for step in section.steps if not step.done)
                details = Details(title, description, steps, labels=(proposal.change,))
                tasks[section.number] = insert_task(bench, db, actor, session.project_id, details, "todo")
            for section in to_do:
                for earlier in after.get(section.number, section.after):
                    if earlier in tasks:
                        connect(bench, db, actor, tasks[section.number], tasks[earlier])
            db.proposals.change(
                proposal,
                tasks={number: task.id for number, task in tasks.items()},
                read=plan.checkpoint.number,
                attempt=Attempt(last_run=last_run(db, session.id)),
            )
            move_to(db, bench.now(), actor, session.id, "executing")


def tasks_of(db: Queries, standing: Standing) -> dict[int, Task]:
    """By section."""
    found = {task.id: task for task in db.tasks.with_ids(list(standing.proposal.tasks.values()))}
    return {section: found[key] for section, key in standing.proposal.tasks.items() if key in found}


async def follow_tasks(bench: Workbench, standing: Standing) -> None:
    proposal, tasks = standing.proposal, tasks_of(bench.read, standing)
    plan = await plan_now(bench, proposal)
    path = f"{plan.folder}/{TASKS_FILE}"
    was = plan.around.get(path, "")
    sections, done = plan.sections, {number: task for number, task in tasks.items() if task.status == "done"}
    steps = (step for number, task in done.items() for step in _steps_of(task, number, sections))
    if (text := openspec.with_ticks(was, dict.fromkeys(steps))) != was:
        async with open_workspace(bench, proposal.worktree_id) as workspace:
            await workspace.require_open()
            await workspace.steward.rewrite(
                workspace.worktree.path, {path: text.encode(errors="surrogateescape")}
            )
        plan = await plan_now(bench, proposal)
    await note_steps(bench, standing, plan)
    if not (left := open_steps(plan)):
        await complete(bench, standing, last_run(bench.read, proposal.session_id))
    elif all(task.is_settled for task in tasks.values()):
        canceled = listed(task.key for task in tasks.values() if task.status == "canceled")
        hint = (
            f"Reopen {canceled}, take its steps out of {TASKS_FILE}, or archive all the same."
            if canceled
            else f"No task has them as they are worded. Tick them in {TASKS_FILE}, or archive all the same."
        )
        await stop_short(bench, proposal.session_id, Problem(f"Its tasks are over, with {left}.", hint))
    elif standing.progress.problem:
        async with bench.store.write() as db:
            move_to(db, bench.now(), "roost", proposal.session_id, "executing")


def _steps_of(task: Task, position: int, sections: Sequence[openspec.Section]) -> list[openspec.Step]:
    """They are known by their words, since sections may have been moved, added or taken out."""
    given = set(task.details.done_when)
    found = {each.number: [s for s in each.steps if as_unicode(s.text) in given] for each in sections}
    return max([found.get(position, []), *found.values()], key=len)
