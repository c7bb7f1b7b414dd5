"""Allowing or refusing what an agent has asked roost to do about a task."""

from collections.abc import Mapping

from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Request
from roost.model.intents import Answer
from roost.model.options import Options
from roost.model.records import Session, User
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.processes.start import Connection
from roost.workbench.sessions.request import Request as LaunchRequest
from roost.workbench.tasks.review import Reply, send_back
from roost.workbench.tasks.start import start_task
from roost.workbench.worktrees.wish import Wish


async def decide(
    bench: Workbench, actor: User, request: Request, given: Answer, environment: Mapping[str, str] | None
) -> tuple[str, Session | None]:
    """Returns what was done, in words, and the session that it set to work."""
    project = authorize_in(bench, actor, "change", request.project_id)
    if asker := bench.read.sessions.find(id=request.session_id):
        authorize_steering(bench, actor, asker)
    if given.decision not in ("allow", "deny"):
        raise Invalid(
            "An agent's request is allowed or refused, one at a time.", hint="Give --allow or --deny."
        )
    task, session = bench.read.tasks.get(id=request.task_id), None
    async with bench.lock(request.id):
        if (state := bench.read.requests.get(id=request.id).state) != "pending":
            raise Refusal(f"That request has been {state}.", hint="See `roost inbox` again.")
        if given.decision == "allow" and request.kind == "start_session":
            wanted = LaunchRequest(
                harness=request.harness,
                prompt=request.text or None,
                options=Options(),
                project=project.name,
                folder=None,
                wish=Wish(place=_fence_of_the_asker(bench, request)),
                environment=environment,
                connection=Connection(),
                foreground=False,
                why=f"An agent asked for {task.key} to be started, and that was allowed",
            )
            session = (await start_task(bench, actor, task, wanted)).session
        elif given.decision == "allow":
            sent = await send_back(bench, actor, task, Reply("changes", request.text, False, environment))
            session = sent.session
        async with bench.store.write() as db:
            state = db.requests.change(request, state="allowed" if session else "refused").state
            about = db.sessions.find(id=request.session_id) or task
            announce(db, bench.now(), actor, f"request.{state}", about, request=request.id)
    return f"{state.capitalize()} the request about {task.key}", session


def _fence_of_the_asker(bench: Workbench, request: Request) -> str | None:
    """An agent that is fenced in can't have its words carried out on the host."""
    asker = bench.read.sessions.find(id=request.session_id) if request.session_id else None
    place = bench.read.worktrees.get(id=asker.worktree_id).place if asker else None
    return place if place and not bench.place_kind(place).local else None
