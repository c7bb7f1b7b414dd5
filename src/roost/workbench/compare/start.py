"""Launching the contenders, one after another and all from one commit."""

from collections.abc import Sequence
from dataclasses import replace

from roost.agents.registry import adapter_of
from roost.model.comparisons import LETTERS, Comparison, Contender, Entry
from roost.model.errors import Invalid, Refusal
from roost.model.lifecycle import require_free
from roost.model.names import automatic_name, slug
from roost.model.records import Session, User, new_id
from roost.model.tasks import Task
from roost.model.text import as_unicode, title_from
from roost.store.queries import Queries
from roost.workbench.access import authorize_editing, authorize_in
from roost.workbench.accounts.signing_in import require_account
from roost.workbench.autopilot.charge import is_on
from roost.workbench.bench import Workbench
from roost.workbench.compare.find import session_of, sessions_of
from roost.workbench.events import Doer, announce
from roost.workbench.happenings import case_of
from roost.workbench.processes.environment import environment_of
from roost.workbench.profiles import agent_named
from roost.workbench.sessions.changes import runs_as_chat
from roost.workbench.sessions.launch import launch
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.sessions.titles import checked_title
from roost.workbench.sessions.vetting_ahead import vet_ahead
from roost.workbench.tasks.start import start_task
from roost.workbench.worktrees.origin import Origin, find_origin

# A task tells its agent this itself. Only a hand-back is checked.
_HAND_BACK = "When you are done, hand the work back with the finish_task tool of the roost MCP server."
_CUT_OFF = "The server stopped, or failed, before it was started."


async def start_comparison(
    bench: Workbench, actor: User, agents: Sequence[str], task: Task | None, request: Request
) -> tuple[Comparison, list[str]]:
    """With notices. Once the first has started, one that is refused is told of, and the rest go on."""
    _require_sound(agents, task, request)
    notices: list[str] = []
    project = authorize_in(bench, actor, "change", task.project_id).name if task else request.project
    if task:
        authorize_editing(bench, actor, task)
        require_free(case_of(bench.read, task))
    origin = await find_origin(bench, actor, project, request.folder, notices)
    if not origin.repository:
        raise Refusal(
            f"{origin.project.name} is not a git repository, so it has no separate worktrees.",
            hint="Run `git init` there, and make a first commit.",
        )
    request = replace(request, environment=await environment_of(bench, actor.id, request.environment))
    if request.chat is None and is_on(bench, origin.project.id):
        request = replace(request, chat=True)  # only a chat gives up its seat to one that is queued
    names = [await _vetted(bench, actor, origin, agent, task, request) for agent in agents]
    title = task.details.title if task else title_from(as_unicode(request.prompt or ""))
    comparison = Comparison(
        id=new_id(),
        project_id=origin.project.id,
        owner_id=actor.id,
        title=title if request.title is None else checked_title(request.title),
        task_id=task.id if task else None,
        contenders=tuple(map(Contender, LETTERS, names)),
        created_at=bench.now(),
    )
    async with bench.store.write() as db:
        _tell(bench, db, actor, "comparison.started", db.comparisons.add(comparison))
    try:
        for contender in comparison.contenders:
            try:
                notices += (await _launch(bench, actor, origin, comparison.id, contender, request)).notices
            except Refusal as refusal:
                if contender is comparison.contenders[0]:
                    raise
                await _note_refusal(bench, comparison.id, contender, refusal)
    finally:
        await _end_launching(bench, comparison.id)
    return bench.read.comparisons.get(id=comparison.id), list(dict.fromkeys(notices))


async def settle_cut_off_comparisons(bench: Workbench) -> None:
    """None goes on by itself: a launch needs the user's environment, which only the last server had."""
    projects = [project.id for project in bench.read.projects.all()]
    for comparison in bench.read.comparisons.within(projects, is_launching=True):
        await _end_launching(bench, comparison.id)


def _require_sound(agents: Sequence[str], task: Task | None, request: Request) -> None:
    if not 2 <= len(agents) <= len(LETTERS):
        raise Invalid(
            f"A comparison takes from 2 to {len(LETTERS)} contenders, not {len(agents)}.",
            hint="Name a harness or an Agent for each (--with). The same one may come twice.",
        )
    if not task and not (request.prompt or "").strip():
        raise Invalid("There is nothing for them to do.", hint="Give a task's key, or a prompt.")
    if task and task.details.folder:
        raise Refusal(
            f"{task.key} works in the folder {task.details.folder}, which contenders can't share.",
            hint="Take the folder off the task first.",
        )


async def _vetted(
    bench: Workbench, actor: User, origin: Origin, agent: str, task: Task | None, request: Request
) -> str:
    """Its proper name. What its launch would refuse for the agent's sake is refused before any begins."""
    harness, profile = agent_named(bench, actor, agent)
    runs_as_chat(harness, request.chat, usually=False)
    require_account(bench, actor.id, adapter_of(harness).facts, profile.variables if profile else ())
    await vet_ahead(
        bench,
        actor,
        origin.project,
        agent,
        request.environment or {},
        options=request.options,
        place=request.wish.place or (task.details.place if task else None),
        folder=origin.checkout.top if origin.checkout else None,
    )
    return profile.name if profile else harness


async def _launch(
    bench: Workbench, actor: User, origin: Origin, comparison_id: str, contender: Contender, request: Request
) -> Started:
    comparison = bench.read.comparisons.get(id=comparison_id)
    task = bench.read.tasks.find(id=comparison.task_id)

    def enter(db: Queries, session: Session) -> None:
        checkout, stored = db.checkouts.of(session.worktree_id)[0], db.comparisons.get(id=comparison_id)
        contenders = stored.contenders_with(contender.letter, session_id=session.id)
        db.comparisons.change(stored, contenders=contenders, base=checkout.base, commit=checkout.started_at)

    name = f"{task.key.lower() if task else automatic_name(comparison.title, ())}-{slug(contender.agent)}"
    earlier = (bench.read.checkouts.of(each.worktree_id)[0] for each in sessions_of(bench.read, comparison))
    request = replace(
        request,
        harness=contender.agent,
        wish=replace(request.wish, name=name, is_apart=True, beside=next(earlier, None)),
        foreground=False,
        open="roost",
        entry=Entry(comparison_id, contender.letter),
        with_session=enter,
        why=f"It was launched with {contender.agent}, as {contender.letter} of a comparison",
    )
    if task:
        return await start_task(bench, actor, task, request)
    return await launch(bench, actor, replace(request, prompt=f"{request.prompt}\n\n{_HAND_BACK}"), origin)


async def _note_refusal(bench: Workbench, comparison_id: str, contender: Contender, refusal: Refusal) -> None:
    async with bench.store.write() as db:
        comparison = db.comparisons.get(id=comparison_id)
        contenders = comparison.contenders_with(contender.letter, problem=as_unicode(str(refusal)))
        _tell(
            bench, db, "roost", "comparison.changed", db.comparisons.change(comparison, contenders=contenders)
        )


async def _end_launching(bench: Workbench, comparison_id: str) -> None:
    async with bench.store.write() as db:
        comparison = db.comparisons.get(id=comparison_id)
        if not sessions_of(db, comparison):
            db.comparisons.remove(comparison)
            _tell(bench, db, "roost", "comparison.withdrawn", comparison)
            return
        contenders = tuple(
            each if session_of(db, each) else replace(each, problem=each.problem or _CUT_OFF)
            for each in comparison.contenders
        )
        db.comparisons.change(comparison, contenders=contenders, is_launching=False)
        _tell(bench, db, "roost", "comparison.changed", comparison)


def _tell(bench: Workbench, db: Queries, doer: Doer, what: str, comparison: Comparison) -> None:
    announce(db, bench.now(), doer, what, db.projects.get(id=comparison.project_id), comparison=comparison.id)
