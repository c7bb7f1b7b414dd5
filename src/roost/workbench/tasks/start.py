"""Starting an agent on a task."""

from dataclasses import replace

from roost.model.access import steers
from roost.model.errors import Invalid
from roost.model.lifecycle import require_free
from roost.model.records import User
from roost.model.tasks import Task
from roost.model.text import listed
from roost.workbench.access import authorize_editing, authorize_in
from roost.workbench.autopilot import charge
from roost.workbench.bench import Workbench
from roost.workbench.happenings import case_of
from roost.workbench.opening.ways import open_session
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.tasks.briefing import first_message, missing_servers
from roost.workbench.tasks.folder import in_its_folder
from roost.workbench.worktrees.find import has_name
from roost.workbench.worktrees.origin import find_origin


async def start_task(bench: Workbench, actor: User, task: Task, request: Request) -> Started:
    """`request` has the launch's flags; its prompt is added to the first message."""
    project = authorize_in(bench, actor, "change", task.project_id)
    async with bench.lock(task.id):
        authorize_editing(bench, actor, task)
        require_free(case_of(bench.read, task), request.entry)
        default = bench.read.profiles.find(owner_id=actor.id, is_default=True)
        harness = request.harness or task.details.assignee or (default.name if default else None)
        if not harness:
            raise Invalid(f"Nobody is named to do {task.key}.", hint="Add --with claude or --with codex.")
        wish, notices = request.wish, list[str]()
        has_choice = wish.name or wish.worktree or wish.here or wish.branch or wish.pr
        if task.details.folder and not has_choice:
            origin, wish = await in_its_folder(bench, actor, project, task), replace(wish, here=True)
        else:
            origin = await find_origin(bench, actor, project.name, request.folder, notices)
            if not wish.here:  # a task is not about the subfolder that the user happens to stand in
                origin = replace(origin, subfolder="")
            if origin.repository and not has_choice:
                wish = replace(wish, name=_worktree_name(bench, actor, task))
        if not wish.base and charge.is_on(bench, project.id) and bench.read.tasks.predecessors(task.id):
            wish = replace(wish, chained=task)
        request = replace(
            request,
            harness=harness,
            prompt=first_message(task, request.prompt),
            wish=replace(wish, place=wish.place or task.details.place),
            task=task,
            scope=replace(request.scope, repos=request.scope.repos or _repos_of_its_proposal(bench, task)),
            why=request.why or f"{task.key} was started with {harness}",
        )
        started = await open_session(bench, actor, request, origin)
    if earlier := bench.read.tasks.waits_for(task.id):
        notices.append(f"{task.key} still waits for {listed(each.key for each in earlier)}.")
    configured = started.session.course.configured_servers
    if configured is not None and (missing := missing_servers(task, configured)):
        notices.append(
            f"{task.key} needs MCP servers that {harness} doesn't have configured: {listed(missing)}."
        )
    return replace(started, notices=[*notices, *started.notices])


def _worktree_name(bench: Workbench, actor: User, task: Task) -> str:
    """A colleague who had the task before may still have the worktree that is named after it."""
    name, worktrees = task.key.lower(), bench.read.worktrees.ready([task.project_id])
    is_taken = any(has_name(each, name) and not steers(actor, each) for each in worktrees)
    return f"{name}-{actor.name}" if is_taken else name


def _repos_of_its_proposal(bench: Workbench, task: Task) -> tuple[str, ...]:
    """A part of a plan is for the repositories that the whole was narrowed to."""
    for proposal in bench.read.proposals.under_way():
        if task.id in proposal.tasks.values():
            return bench.read.sessions.get(id=proposal.session_id).scope.repos
    return ()
