"""Making tasks of a file: all of them, or none."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from roost.model.errors import Invalid, Refusal
from roost.model.records import Project, User
from roost.model.tasks import Draft, Task
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.tasks.details import assignees
from roost.workbench.tasks.importing import read_tasks
from roost.workbench.tasks.write import connect, insert_task


@dataclass(frozen=True)
class BroughtIn:
    tasks: list[tuple[Task, list[Task], list[Task]]]  # each with its predecessors and its dependants
    notices: list[str]


class _OnlyLooking(Exception):
    pass


async def import_tasks(
    bench: Workbench,
    actor: User,
    project: Project,
    content: bytes,
    name: str,
    *,
    dates: Literal["dmy", "mdy"] | None,
    dry_run: bool,
) -> BroughtIn:
    authorize(actor, "change", project)
    known = assignees(bench.read.profiles.of(actor.id))
    imported = await asyncio.to_thread(read_tasks, content, name, dates=dates, assignees=known)
    try:
        async with bench.store.write() as db:
            titles = {task.details.title.casefold() for task in db.tasks.within([project.id])}
            notices = list(imported.notices)
            tasks = _insert(bench, db, actor, project, imported.drafts, notices)
            if twins := sum(task.details.title.casefold() in titles for task in tasks):
                have = "has" if twins == 1 else "have"
                notices.append(
                    f"{twins} of these {have} the title of a task that {project.name} had already."
                )
            related = [(task, db.tasks.predecessors(task.id), db.tasks.dependants(task.id)) for task in tasks]
            result = BroughtIn(related, notices)
            if dry_run:
                raise _OnlyLooking  # it has been checked as the real thing would be
    except _OnlyLooking:
        pass
    return result


def _insert(
    bench: Workbench, db: Queries, actor: User, project: Project, drafts: list[Draft], notices: list[str]
) -> list[Task]:
    existing = {task.key.casefold(): task for task in db.tasks.within([project.id])}
    made: list[Task] = []
    by_name: dict[str, list[Task]] = {}
    by_title: dict[str, list[Task]] = {}
    try:
        for draft in drafts:
            made.append(task := insert_task(bench, db, actor, project.id, draft.details, draft.status))
            by_name.setdefault((draft.name or "").casefold(), []).append(task)
            by_title.setdefault(task.details.title.casefold(), []).append(task)
        for draft, task in zip(drafts, made, strict=True):
            for named in draft.after:
                wanted = " ".join(named.casefold().split())
                found = (
                    by_name.get(wanted) or by_title.get(wanted) or list(filter(None, [existing.get(wanted)]))
                )
                if len(found) > 1:
                    raise Invalid(
                        f"{named!r} names several tasks.", hint="Give the tasks ids, and name those."
                    )
                if found:
                    connect(bench, db, actor, task, found[0])
                else:  # an export that was filtered
                    notices.append(
                        f"{task.key} waits for {named!r}, which is no task here, so that is left out."
                    )
    except Refusal as refusal:
        where = draft.where or repr(draft.details.title)
        raise Invalid(f"Nothing was imported. At {where}: {refusal.message}", refusal.hint) from None
    return made
