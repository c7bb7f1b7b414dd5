"""Starting one marked task."""

from collections.abc import Mapping

from roost.agents.registry import adapter_of
from roost.model.autopilot import Attempt
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.profiles import DEFAULT
from roost.model.records import Session, User
from roost.model.tasks import Task
from roost.model.text import listed
from roost.store.queries import Queries
from roost.workbench.accounts.environments import callers_of
from roost.workbench.autopilot.attempts import grounds_for
from roost.workbench.autopilot.charge import is_on
from roost.workbench.autopilot.situation import UNBEGUN
from roost.workbench.autopilot.staffing import agent_for
from roost.workbench.bench import Workbench, log
from roost.workbench.events import announce
from roost.workbench.minding.ledger import answer_for_its_process
from roost.workbench.processes.environment import login_environment
from roost.workbench.processes.start import Connection
from roost.workbench.profiles import agent_named
from roost.workbench.sessions.request import Request
from roost.workbench.tasks.start import start_task
from roost.workbench.worktrees.wish import Wish


class _CalledOff(Exception):
    """While its worktree was being set up, the task stopped being one to start."""


async def take_on(bench: Workbench, task: Task, session_id: str) -> None:
    """As a chat: that shows no dialog as it starts, and a message brings it back once it has made way."""

    def require_still_due(db: Queries, _: Session) -> None:
        now = db.tasks.get(id=task.id)
        is_wanted = now.autopilot and now.status in UNBEGUN and is_on(bench, task.project_id)
        if not is_wanted or db.tasks.waits_for(task.id):
            raise _CalledOff

    def with_start(db: Queries) -> None:
        db.attempts.put(Attempt(task.id, bench.now()))
        answer_for_its_process(db, session_id)

    owner, agent = bench.read.users.get(id=task.owner_id), agent_for(bench, task)
    grounds = grounds_for(bench, task)  # first, so that what changes during the start counts as news
    try:
        environment = await _environment_for(bench, owner, task, agent)
        request = Request(
            harness=agent,
            prompt=None,
            options=Options(),
            project=None,
            folder=None,
            wish=Wish(),
            environment=environment,
            connection=Connection(),
            foreground=False,
            why=f"Autopilot started {task.key}",
            chat=True,
            open="roost",
            now=True,
            session_id=session_id,
            with_session=require_still_due,
            with_start=with_start,
        )
        await start_task(bench, owner, task, request)
    except _CalledOff:
        pass
    except Refusal as refusal:
        await _give_up(bench, task, str(refusal), grounds)
    except Exception:  # or it would be tried all night
        log.exception("Can't start %s", task.key)
        await _give_up(bench, task, "roost met a fault of its own. server.log has the details.", grounds)


async def _give_up(bench: Workbench, task: Task, problem: str, grounds: str) -> None:
    """The same problem again stays the same item of the inbox."""
    async with bench.store.write() as db:
        before = db.attempts.find(task_id=task.id, problem=problem)
        db.attempts.put(Attempt(task.id, before.at if before else bench.now(), problem, grounds))
        announce(db, bench.now(), "roost", "task.unstarted", task, problem=problem)


async def _environment_for(bench: Workbench, owner: User, task: Task, agent: str) -> Mapping[str, str]:
    """Without the key that the user meant, a harness would fail, or bill another account."""
    if agent == DEFAULT and not bench.read.profiles.find(owner_id=owner.id, is_default=True):
        raise Refusal("Nobody is named to do it.", hint="Run `roost autopilot on --with claude`, or another.")
    harness, profile = agent_named(bench, owner, agent)
    if remembered := callers_of(bench, owner.id, bench.autopilot_environments.get(task.project_id)):
        return remembered
    login = await login_environment(bench)
    if not (engagement := bench.read.engagements.find(project_id=task.project_id)):
        return login
    stored = (each.name for each in bench.read.variables.of(task.project_id))
    present = {*login, *stored, *(profile.variables if profile else ())}
    had = (
        name for name in adapter_of(harness).facts.provider_variables if name in engagement.environment.names
    )
    if missing := [name for name in had if name not in {*present, *engagement.environment.values}]:
        raise Refusal(
            f"Autopilot was turned on with {listed(missing)}, which roost does not store.",
            hint="Run `roost autopilot on` in a shell that has it.",
        )
    return {**login, **engagement.environment.values}
