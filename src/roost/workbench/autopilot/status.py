"""For each task of a project, why it runs or waits."""

from dataclasses import dataclass
from functools import reduce
from typing import get_args

from roost.model.autopilot import TaskState
from roost.model.board import badge_of
from roost.model.inbox import Item
from roost.model.next_step import failed_start
from roost.model.records import Project, Session, User
from roost.model.scheduling import Schedule, Situation, in_order, schedule
from roost.model.seats import Seats
from roost.model.setting_types import Settings
from roost.model.tasks import THE_USER, Task
from roost.model.text import short_time, title_from
from roost.model.usage import Usage
from roost.workbench.access import authorize
from roost.workbench.autopilot.situation import UNBEGUN, look
from roost.workbench.autopilot.spending import used_today
from roost.workbench.bench import Workbench
from roost.workbench.inbox.listing import all_items
from roost.workbench.landing.landed import has_landed
from roost.workbench.minding.outlook import way_on

_STATES: tuple[TaskState, ...] = get_args(TaskState)
_HOLD_UPS = ("landing", "chain")  # needs of a worktree that keep work which is handed back from landing


@dataclass(frozen=True)
class Standing:
    task: Task
    state: TaskState
    reason: str
    session: Session | None = None


@dataclass(frozen=True)
class Status:
    project: Project
    settings: Settings
    seats: Seats
    today: Usage
    tasks: list[Standing]  # by state; those that wait in the order of their starts
    queued: list[Session]


def status_of(bench: Workbench, actor: User, project: Project) -> Status:
    authorize(actor, "see", project)
    situation = look(bench, also=project).situation
    plan, items = schedule(situation), all_items(bench, [project.id])
    places = {each.task.id: place for place, each in enumerate(in_order(situation.candidates))}
    tasks = [_standing(bench, task, plan, items) for task in bench.read.tasks.unsettled(project.id)]
    tasks.sort(key=lambda each: (_STATES.index(each.state), places.get(each.task.id, -1)))
    queued = [each for each in bench.read.sessions.queued() if each.project_id == project.id]
    settings = bench.settings.usable(project.name)
    return Status(
        project, settings, _seats_after(plan, situation), used_today(bench, project.id), tasks, queued
    )


def _seats_after(plan: Schedule, situation: Situation) -> Seats:
    """The reasons count those that start this moment, so the total must too."""
    starting = [each.harness for each in situation.claimants if each.id in plan.admit]
    starting += (each.harness for each in situation.candidates if each.task.id in plan.start)
    return reduce(Seats.given_to, starting, situation.seats)


def _standing(bench: Workbench, task: Task, plan: Schedule, items: list[Item]) -> Standing:
    if not task.autopilot:
        return Standing(task, "unmarked", _why_it_is_left(bench, task, plan))
    if task.status in UNBEGUN:
        if task.id not in plan.waits:
            return Standing(task, "running", "It is being started.")
        attempt = bench.read.attempts.find(task_id=task.id)
        has_failed = attempt and attempt.problem == plan.waits[task.id]
        return Standing(task, "needs_you" if has_failed else "waiting", plan.waits[task.id])
    sessions = bench.read.sessions.of_task(task.id)
    if not (
        session := min(sessions, key=lambda s: (s.stage != "open", s.course.is_superseded), default=None)
    ):
        return Standing(task, "waiting", f"It was set to {task.status.replace('_', ' ')} by hand.")
    if session.id in plan.waits:
        return Standing(task, "waiting", plan.waits[session.id], session)
    if (wait := session.wait or failed_start(session)) and (step := way_on(bench, session)):
        why = f"{title_from(wait.waiting.reason)} · {step.words}".removeprefix(" · ")
        when = f" That is due in {short_time(left)}." if (left := step.at - bench.now()) >= 1 else ""
        return Standing(task, "waiting", why + when, session)
    item = next((each for each in items if each.session == session and each.kind != "note"), None)
    if item and (item.kind != "finished" or not task.frees_dependants):
        return Standing(task, "needs_you", f"{item.headline}: {item.reason}", session)
    for item in items if task.status == "in_review" and task.checks != "running" else ():
        if item.kind in _HOLD_UPS and item.worktree_id == session.worktree_id:
            return Standing(task, "needs_you", f"{item.headline}: {item.reason}", session)
    return Standing(task, *_of_its_session(bench, task, session), session)


def _why_it_is_left(bench: Workbench, task: Task, plan: Schedule) -> str:
    if task.details.assignee == THE_USER:
        return "It is your own."
    if task.status in UNBEGUN:
        whose = "An agent created it, and it" if task.created_by == "agent" else "It"
        return f"{whose} needs your mark: `roost task edit {task.key} --autopilot`."
    for session in bench.read.sessions.of_task(task.id):
        if session.id in plan.waits:
            return f"Its session waits for a seat. {plan.waits[session.id]}"
    return f"It is {task.status.replace('_', ' ')}, without autopilot."


def _of_its_session(bench: Workbench, task: Task, session: Session) -> tuple[TaskState, str]:
    if task.status == "in_review":
        if task.checks == "running":
            return "running", "It is handed back, and its checks are running."
        if has_landed(bench, session.worktree_id):
            return "handed_back", "It has landed, and waits for you to mark it done."
        verdict = f"Its checks {task.checks}" if task.checks in ("passed", "failed") else "No check judged it"
        return "handed_back", f"{verdict}, and it waits for your review."
    if session.live and not session.status.waiting:
        return "running", f"{session.agent or session.harness} is {session.status.activity}."
    if session.wait:
        return "waiting", session.wait.waiting.reason
    if session.status.ended:
        how = badge_of(session, None).label.lower()
        return "waiting", f"Its session is {how}. `roost resume {session.id}` has it go on."
    return "running", f"{badge_of(session, None).label}."
