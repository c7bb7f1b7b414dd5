"""Gathering what the scheduler needs to know."""

from dataclasses import dataclass

from roost.model.autopilot_settings import PATIENCE, TO_REVIEW
from roost.model.errors import Refusal
from roost.model.next_step import Prod
from roost.model.records import Project, Session
from roost.model.scheduling import Candidate, Claimant, Idler, Room, Situation
from roost.model.tasks import THE_USER, Task, TaskStatus
from roost.model.text import short_time
from roost.workbench.autopilot.attempts import is_current
from roost.workbench.autopilot.charge import is_on, task_in_charge
from roost.workbench.autopilot.seating import seats_now
from roost.workbench.autopilot.spending import over_its_budget, over_the_days_budget
from roost.workbench.autopilot.staffing import agent_for, agents_of
from roost.workbench.bench import Workbench
from roost.workbench.landing.landed import has_landed
from roost.workbench.messages.states import next_to_go
from roost.workbench.minding.outlook import is_imminent, minded_sessions, seats_wanted, way_on
from roost.workbench.minding.quotas import limited_until
from roost.workbench.profiles import agent_named

UNBEGUN: tuple[TaskStatus, ...] = ("backlog", "todo")
_OFF = "Autopilot is off."


@dataclass(frozen=True)
class Outlook:
    situation: Situation
    changes_at: float | None  # when time alone will next have changed it


def look(bench: Workbench, also: Project | None = None) -> Outlook:
    """At the projects for which it is on, and `also` at that one."""
    with bench.store.snapshot():
        return _look(bench, also)


def _look(bench: Workbench, also: Project | None) -> Outlook:
    read, now = bench.read, bench.now()
    projects = [each for each in read.projects.all() if is_on(bench, each.id) or each == also]
    claimants = [Claimant(each.id, each.harness or "") for each in _needing_a_seat(bench, projects)]
    claimants += (each for each in seats_wanted(bench) if each.id not in bench.held_seats)
    unbegun = [task for project in projects for task in read.tasks.marked(project.id, *UNBEGUN)]
    candidates = [_candidate(bench, task) for task in unbegun if task.id not in bench.being_started]
    live = read.sessions.live([project.id for project in projects]) if claimants or candidates else []
    idle = [(since, each) for each in live if (since := idle_from(bench, each)) is not None]
    idle.sort(key=lambda pair: pair[0])
    situation = Situation(
        seats_now(bench),
        claimants,
        [_idler(bench, session) for since, session in idle if since <= now],
        candidates,
        {key: _room_in(bench, key) for key in {each.task.project_id for each in candidates}},
        _busy_folders(bench, live) if any(each.folder for each in candidates) else frozenset(),
    )
    held_up = (each.task for each in candidates if each.obstacle)
    agents = {(task.owner_id, task.project_id, name) for task in held_up for name in agents_of(bench, task)}
    resets = filter(None, (limited_until(bench, *each) for each in agents))
    return Outlook(situation, min([*resets, *(since for since, _ in idle if since > now)], default=None))


def idle_from(bench: Workbench, session: Session) -> float | None:
    """When it may be stopped for another. While its checks run, they may still send the work back to it."""
    return _at_rest_from(bench, session) if session.chat else None


def _at_rest_from(bench: Workbench, session: Session) -> float | None:
    is_at_work = session.own_status.activity == "working" and not session.course.question
    if not (session.live and session.status.waiting) or is_at_work:  # though it has not picked up its task
        return None
    if not (session.contends or task_in_charge(bench, session)):  # a contender makes way for the next one
        return None
    if session.id in bench.held_seats or next_to_go(bench.read, session.id):
        return None
    if bench.read.trials.find(session_id=session.id, is_settled=False):
        return None
    if isinstance(step := way_on(bench, session), Prod) and is_imminent(bench, session, step):
        return None
    since = session.course.since or session.updated_at
    is_over = session.stage != "open" and session.status.is_at_rest
    return 0 if is_over else since + bench.settings_in_background(session.project_id)[PATIENCE]


def _needing_a_seat(bench: Workbench, projects: list[Project]) -> list[Session]:
    sessions = bench.read.sessions
    queued = [each for each in sessions.queued() if each.status.activity == "starting"]
    ended = sessions.ended_with_messages() if projects else []  # this runs after every commit
    called = [each for each in ended if task_in_charge(bench, each)]
    return [each for each in (*queued, *called) if each.id not in bench.held_seats]


def _idler(bench: Workbench, session: Session) -> Idler:
    process = bench.read.processes.get(id=session.process_id)
    return Idler(session.id, process.harness or "", is_leaving=process.stopped_for == "idle")


def _candidate(bench: Workbench, task: Task) -> Candidate:
    read, after = bench.read, tuple(bench.read.tasks.predecessors(task.id))
    try:
        harness, _ = agent_named(bench, read.users.get(id=task.owner_id), agent_for(bench, task))
    except Refusal:
        harness = ""  # its start fails with the cause, which puts that in the inbox
    return Candidate(task, harness, after, _obstacle_to(bench, task), _folder_of(bench, task))


def _obstacle_to(bench: Workbench, task: Task) -> str | None:
    if task.details.assignee == THE_USER:
        return "It is your own, so no agent may take it."
    if holder := next((each for each in bench.read.sessions.of_task(task.id) if each.holds_its_task), None):
        return f"The session {holder.id} still has it. `roost close {holder.id}` frees it."
    if (attempt := bench.read.attempts.find(task_id=task.id)) and is_current(bench, attempt, task):
        again = f"`roost task edit {task.key} --autopilot` has it started again."
        return attempt.problem or f"It was started once, and given back. {again}"
    if until := limited_until(bench, task.owner_id, task.project_id, agent_for(bench, task)):
        return f"Its agent is at a usage limit for another {short_time(until - bench.now())}."
    return over_its_budget(bench, task)


def _folder_of(bench: Workbench, task: Task) -> str | None:
    has_worktrees = bool(bench.read.repositories.of(task.project_id))
    return task.details.folder or (
        None if has_worktrees else bench.read.projects.get(id=task.project_id).path
    )


def _busy_folders(bench: Workbench, live: list[Session]) -> frozenset[str]:
    read = bench.read
    at_work = [each for each in live if each.stage == "open" or each.course.checks == "running"]
    at_work += (each for each in minded_sessions(bench) if _may_come_back(bench, each))
    folders = [read.worktrees.get(id=each.worktree_id).path for each in at_work]
    starting = (_folder_of(bench, task) for task in read.tasks.with_ids(bench.being_started))
    return frozenset([*folders, *filter(None, starting)])


def _may_come_back(bench: Workbench, session: Session) -> bool:
    """It is queued or has made way, and a seat is all that it would wait for."""
    return session.stage == "open" and not session.live and task_in_charge(bench, session) is not None


def _room_in(bench: Workbench, project_id: str) -> Room:
    if not is_on(bench, project_id):
        return Room(_OFF)
    most = bench.settings_in_background(project_id)[TO_REVIEW]
    tasks = bench.read.tasks.unsettled(project_id) if most else []
    return Room(over_the_days_budget(bench, project_id), sum(_is_for_review(bench, t) for t in tasks), most)


def _is_for_review(bench: Workbench, task: Task) -> bool:
    """Now, or without the user's doing. One that is stuck must not keep the others out."""
    if task.id in bench.being_started:
        return True
    if task.status in UNBEGUN or not (sessions := bench.read.sessions.of_task(task.id)):
        return False
    if task.status == "in_review":
        return task.outcome != "blocked" and not any(has_landed(bench, s.worktree_id) for s in sessions)
    return task.autopilot and any(_goes_on(bench, each) for each in sessions if each.stage == "open")


def _goes_on(bench: Workbench, session: Session) -> bool:
    if way_on(bench, session):
        return True
    if not session.live:
        return session.course.queued or bool(next_to_go(bench.read, session.id))
    return (since := _at_rest_from(bench, session)) is None or since > bench.now()
