"""Sending a session to its agent's cloud. If that is refused, nothing is left behind."""

from collections.abc import Mapping
from dataclasses import replace

from roost.agents.cloud import Launcher
from roost.agents.harness import Command
from roost.agents.registry import CLOUDS, adapter_of
from roost.model.activity import Status
from roost.model.cloud import CloudWork, account_of
from roost.model.errors import Invalid, Refusal
from roost.model.options import Options
from roost.model.records import Session, User, Worktree, new_id
from roost.model.scope import Scope
from roost.model.text import as_unicode, listed, title_from
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.cloud.footing import as_the_remote_has_it, footing_of, remote_for
from roost.workbench.cloud.launcher import await_receipt, stop_launcher, turn_to_look, work_of
from roost.workbench.cloud.prompt import cloud_prompt
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.processes.environment import kept_part, login_environment
from roost.workbench.processes.start import Connection, Run, start_process
from roost.workbench.profiles import agent_named
from roost.workbench.pull_requests.reach import Reach
from roost.workbench.sessions.beginning import store_session
from roost.workbench.sessions.request import Request
from roost.workbench.sessions.run import Started
from roost.workbench.sessions.titles import checked_title
from roost.workbench.sessions.unstarted import discard_if_unused, forget_unstarted
from roost.workbench.steps import taking_step
from roost.workbench.tasks.briefing import first_message, name_of
from roost.workbench.worktrees.choose import Choosing
from roost.workbench.worktrees.find import has_name
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.wish import Wish
from roost.workbench.worktrees.workspace import open_workspace

_COLUMNS = 500  # so that no link is wrapped


async def send_to_cloud(
    bench: Workbench, actor: User, request: Request, origin: Origin | None = None
) -> Started:
    authorize(actor, "use_machine", None)  # its command runs on the host, with the login there
    name, profile = agent_named(bench, actor, request.harness) if request.harness else ("", None)
    options = profile.under(request.options) if profile else request.options
    _check(request, name, options)
    harness, task, notices = adapter_of(name), request.task, _left_out(request, options)
    title = checked_title(request.title) if request.title else task.details.title if task else request.prompt
    own = request.environment or await login_environment(bench)
    environment = {**own, **(profile.variables if profile else {})}
    origin = origin or await find_origin(bench, actor, request.project, request.folder, notices)
    settings = bench.settings.checked(origin.project.name)
    theirs = await remote_for(bench, origin, request.wish, own)
    around = await surroundings_for(
        harness, bench.host.steward, settings, origin.project.path, environment, bench.masks.of_all
    )
    launcher = await CLOUDS[name].launcher(around, options, settings)
    choosing = Choosing(bench, actor, origin, _wish(request), title, own, notices)
    _require_host(bench, choosing.likely_place())
    if is_fresh := _wants_a_new_branch(bench, origin, choosing.wish):
        choosing = replace(choosing, wish=await as_the_remote_has_it(theirs, origin, choosing.wish))
    async with bench.lock(origin.project.id):
        with taking_step("Worktree") as step:
            worktree, is_new = await choosing.choose()
            step.detail = worktree.name
    session = Session(
        id=new_id(),
        number=UNNUMBERED,
        project_id=origin.project.id,
        worktree_id=worktree.id,
        owner_id=actor.id,
        title=title_from(as_unicode(title or "")) or worktree.name,
        harness=name,
        agent=profile.name if profile else None,
        # An agent that goes on here would fail on arguments for the cloud's command, such as --env.
        options=replace(options, arguments=profile.options.arguments if profile else ()),
        subfolder="",
        environment=kept_part(environment),
        status=Status("unknown"),
        created_at=bench.now(),
        updated_at=bench.now(),
        outside=True,
    )
    bench.environments[session.id] = own
    async with turn_to_look(bench, session.id):
        try:
            with taking_step(f"{harness.facts.title}'s cloud"):
                await _begin(bench, actor, session, request, theirs, launcher, notices, is_fresh and is_new)
                session = await await_receipt(bench, bench.read.sessions.get(id=session.id))
        except Exception:
            await _take_back(bench, session.id, worktree if is_new else None)
            raise
    bench.forges.environments.setdefault(origin.project.id, own)
    work = work_of(session)
    if not work.url:
        notices.append(f"{harness.facts.title} printed no link, so look in its cloud for whether it began.")
    notices += [*launcher.notices, account_of(work, is_watched=True)]
    return Started(session, None, False, notices, opened="cloud")


async def _begin(
    bench: Workbench,
    actor: User,
    session: Session,
    request: Request,
    theirs: Reach,
    launcher: Launcher,
    notices: list[str],
    is_new_branch: bool,
) -> None:
    """The session is stored with its launcher's process, before that runs."""
    task = request.task
    async with open_workspace(bench, session.worktree_id) as workspace:
        worktree, checkout = workspace.worktree, workspace.only_checkout()
        _require_host(bench, worktree.place)
        if worktree.borrowed:
            by_branch = request.wish.branch or request.wish.pr
            raise _not_in_your_folder(
                f"Switch {worktree.path} to another branch" if by_branch else "Leave out --worktree"
            )
        now = (await take_checkpoint(bench, workspace, "launch")).snapshots[checkout.id]
    known = bench.read.pull_requests.latest(worktree.id)
    footing = await footing_of(theirs, worktree, checkout, now, known, is_new_branch=is_new_branch)
    if not is_new_branch:
        notices.append(f"The cloud gets what is pushed, and no edits in {worktree.name} that aren't.")
    words = (request.prompt or "").removeprefix(first_message(task) if task else "").strip()
    argv = launcher.argv(footing.from_branch, cloud_prompt(bench.read, session, task, words, footing))
    asked = as_unicode("\n\n".join(filter(None, [name_of(task) if task else "", words])))
    work = CloudWork(
        footing.remote,
        footing.branch,
        footing.start,
        new_id(),
        pull_request=footing.pull_request,
        asked=asked,
    )

    def store(db: Queries) -> None:
        why = request.why or "It was sent to its agent's cloud"
        store_session(bench, db, actor, session.on_course(cloud=work), replace(request, why=why))

    environment = {**launcher.environment, "PWD": worktree.path, "TERM": "xterm-256color"}
    command = Command(argv, environment, {"nothing": ""}, stdin=None if launcher.terminal else "nothing")
    connection = Connection(terminal=launcher.terminal, columns=_COLUMNS)
    async with open_workspace(bench, worktree.id) as workspace:
        run = Run(work.launcher, "cloud", command, worktree.path, connection, with_start=store)
        await start_process(bench, actor, workspace, None, run)


async def _take_back(bench: Workbench, session_id: str, new_worktree: Worktree | None) -> None:
    del bench.environments[session_id]
    launcher = None
    if session := bench.read.sessions.find(id=session_id):
        launcher = bench.read.processes.get(id=work_of(session).launcher)
        await stop_launcher(bench, session)
        await forget_unstarted(bench, session)
    if new_worktree:
        await discard_if_unused(bench, new_worktree)
    if launcher and not bench.read.processes.find(id=launcher.id):
        await bench.host.steward.remove_folder(launcher.address.record)


def _check(request: Request, harness: str, options: Options) -> None:
    if harness not in CLOUDS:
        raise Invalid(
            f"{adapter_of(harness).facts.title if harness else 'A command'} has no cloud that roost knows.",
            hint=f"Choose {' or '.join(CLOUDS)}, or leave out --open cloud.",
        )
    if not request.task and not (request.prompt or "").strip():
        raise Invalid("A cloud can't ask what to do.", hint="Give a prompt, or start a task.")
    given: Mapping[str, object] = {
        "--image": request.images,
        "--readonly": options.readonly if request.readonly is None else request.readonly,
    }
    if flags := [flag for flag, value in given.items() if value]:
        raise Invalid(f"A cloud session can't have {listed(flags)}.", hint="Leave that out, or --open cloud.")


def _left_out(request: Request, options: Options) -> list[str]:
    given: Mapping[str, object] = {
        "--effort": options.effort,
        "--fast": options.fast,
        "--approvals": options.approvals,
        "--land": options.land,
        "its scope": request.scope != Scope(),
    }
    unused = [name for name, value in given.items() if value]
    return [f"The cloud goes without {listed(unused)}."] if unused else []


def _wish(request: Request) -> Wish:
    """A task's folder only says which repository it is about."""
    if not request.wish.here:
        return request.wish
    if not (request.task and request.task.details.folder):
        raise _not_in_your_folder("Leave out --here")
    return replace(request.wish, here=False, name=request.task.key.lower())


def _wants_a_new_branch(bench: Workbench, origin: Origin, wish: Wish) -> bool:
    if wish.worktree or wish.branch or wish.pr:
        return False
    existing = bench.read.worktrees.ready([origin.project.id])
    return not (wish.name and any(has_name(each, wish.name) for each in existing if not each.parent_id))


def _require_host(bench: Workbench, place: str) -> None:
    if not bench.place_kind(place).local:
        raise Refusal(
            f"A cloud session can't be sent from a {place}, which lacks your sign-in and your remote.",
            hint="Add --place host. Its checks then run on this machine.",
        )


def _not_in_your_folder(remedy: str) -> Refusal:
    return Refusal(
        "A cloud's work is fetched into a worktree of roost's own, never into a folder of yours.",
        hint=f"{remedy}, or choose a new worktree (--name).",
    )
