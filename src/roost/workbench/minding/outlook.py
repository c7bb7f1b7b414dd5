"""Gathering what the rule of `model.next_step` needs to know of a session."""

from collections.abc import Iterator

from roost.agents.registry import adapter_of
from roost.model.errors import Refusal
from roost.model.minding import Fallback
from roost.model.minding_settings import SETTLE, fallback_names
from roost.model.next_step import Move, Prod, Situation, Step, failed_start, next_step
from roost.model.records import Session
from roost.model.scheduling import Claimant
from roost.workbench.autopilot.charge import is_on, task_in_charge
from roost.workbench.autopilot.seating import obstacle_to
from roost.workbench.bench import Workbench
from roost.workbench.minding.budgets import budgets_reached
from roost.workbench.minding.quotas import limited_until, quota_named


def minded_sessions(bench: Workbench) -> list[Session]:
    projects = [project.id for project in bench.read.projects.all() if is_on(bench, project.id)]
    return bench.read.sessions.to_mind(projects) if projects else []


def step_for(bench: Workbench, session: Session, quiet_since: float) -> Step | None:
    """A proposal's stages have their own way of stopping short."""
    if not session.harness or session.outside or session.proposal or session.archived:
        return None
    if not is_on(bench, session.project_id):
        return None
    if (task := bench.read.tasks.find(id=session.task_id)) and task.is_settled:
        return None
    is_at_a_limit = session.wait and session.wait.waiting.kind == "limit"
    is_in_a_terminal = session.live and not session.chat
    situation = Situation(
        now=bench.now(),
        settings=bench.settings_in_background(session.project_id),
        is_in_charge=bool(task_in_charge(bench, session)),
        quiet_since=quiet_since,
        typed_at=bench.typed_at.get(session.id, 0),
        goes_on_by_itself=is_in_a_terminal and adapter_of(session.harness).facts.goes_on_after_a_limit,
        unsent=tuple(bench.read.messages.in_state("queued", "sending", session_id=session.id)),
        overspent=budgets_reached(bench, session),
        fallbacks=tuple(_fallbacks(bench, session.owner_id, session.project_id)) if is_at_a_limit else (),
    )
    return next_step(session, situation)


def step_for_its_wait(bench: Workbench, session: Session) -> Step | None:
    """While there is one, nobody else is needed for what it waits for."""
    wait = session.wait or failed_start(session)
    if not wait or wait.waiting.kind not in ("turn_ended", "limit", "capacity", "error"):
        return None
    return step_for(bench, session, bench.now())


def way_on(bench: Workbench, session: Session) -> Prod | Move | None:
    """How roost will have it go on, if it will."""
    return step if isinstance(step := step_for_its_wait(bench, session), Prod | Move) else None


def harness_to_start(bench: Workbench, session: Session, step: Step | None) -> str | None:
    """If the step starts an agent, and so needs a seat."""
    if isinstance(step, Move):
        return quota_named(bench, session.owner_id, step.agent).harness
    return session.harness if isinstance(step, Prod) and not session.live else None


def is_imminent(bench: Workbench, session: Session, step: Step) -> bool:
    """A reset frees new tasks a moment before it prods the sessions, whose seats those must not take."""
    return step.at <= bench.now() + bench.settings_in_background(session.project_id)[SETTLE]


def seats_wanted(bench: Workbench) -> Iterator[Claimant]:
    """For the sessions that are due to go on. A live one has its own, unless it must change harness."""
    for session in minded_sessions(bench):
        step = None if session.is_in_turn else step_for(bench, session, bench.now())
        is_due = step and is_imminent(bench, session, step)
        harness = harness_to_start(bench, session, step) if is_due else None
        if harness and (not session.live or obstacle_to(bench, session.id, harness)):
            yield Claimant(session.id, harness)


def _fallbacks(bench: Workbench, owner_id: str, project_id: str) -> Iterator[Fallback]:
    for name in fallback_names(bench.settings_in_background(project_id)):
        try:
            agent = quota_named(bench, owner_id, name).agent
        except Refusal as refusal:
            yield Fallback(name, refusal.message)
        else:
            is_limited = limited_until(bench, owner_id, project_id, name)
            yield Fallback(agent, "It is at its limit too." if is_limited else None)
