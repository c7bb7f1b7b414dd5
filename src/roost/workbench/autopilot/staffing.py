"""Who is to do a marked task."""

from roost.model.autopilot_settings import AGENT
from roost.model.minding_settings import fallback_names
from roost.model.profiles import DEFAULT
from roost.model.tasks import Task
from roost.workbench.bench import Workbench
from roost.workbench.minding.quotas import agent_to_start


def agent_for(bench: Workbench, task: Task) -> str:
    """A harness or an Agent: a fallback, if its own is at a usage limit and the project has one."""
    own = agents_of(bench, task)[0]
    return agent_to_start(bench, task.owner_id, task.project_id, own) or own


def agents_of(bench: Workbench, task: Task) -> list[str]:
    """Its own, and then the fallbacks."""
    settings = bench.settings_in_background(task.project_id)
    return [task.details.assignee or settings[AGENT] or DEFAULT, *fallback_names(settings)]
