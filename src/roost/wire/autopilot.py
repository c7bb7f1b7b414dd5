"""Autopilot."""

from typing import NotRequired

from typing_extensions import TypedDict

from roost.model.autopilot import TaskState
from roost.wire.persons import Keepers
from roost.wire.reports import Usage
from roost.wire.sessions import Session
from roost.wire.shapes import request


class AutopilotTask(TypedDict):
    key: str
    title: str
    state: TaskState
    reason: str
    session: str | None
    keepers: Keepers | None  # None while anybody who sees it may change it


class HarnessSeats(TypedDict):
    harness: str
    live: int
    most: int | None


class AutopilotLimits(TypedDict):
    """Each is the setting `autopilot.NAME`. None is no limit."""

    agents: int
    to_review: int | None
    task_tokens: int | None
    task_dollars: float | None
    day_tokens: int | None
    day_dollars: float | None


class Autopilot(TypedDict):
    project: str
    on: bool
    agent: str | None  # for tasks with no assignee; None is the default Agent
    live: int  # agents, in all projects
    harnesses: list[HarnessSeats]  # those that have a live agent or a limit
    limits: AutopilotLimits
    today: Usage  # of the project
    tasks: list[AutopilotTask]  # all that are not done or canceled: by state, then in the order of starts
    queued: list[Session]  # launches that wait for a seat, oldest first
    notices: list[str]  # only when it has just been turned on


@request
class AutopilotSwitch(TypedDict):
    on: bool
    agent: NotRequired[str | None]  # sets `autopilot.agent`
    agents: NotRequired[int | None]  # sets `autopilot.agents`
    project: NotRequired[str | None]
    from_folder: NotRequired[str | None]  # where the user stands, if no project is named
    environment: NotRequired[dict[str, str] | None]  # for its agents; else the last one, or the login shell's
