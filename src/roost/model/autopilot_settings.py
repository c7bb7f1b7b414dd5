"""The settings by which autopilot starts work."""

from roost.model.seats import seats_by_harness
from roost.model.setting_types import Setting, Value

IS_ON = Setting(
    "autopilot.on", False, "Start the tasks that are marked for it.", per_project=True, delegated=True
)
AGENT = Setting(
    "autopilot.agent",
    "",
    "The harness or Agent for tasks with no assignee; empty is the default Agent.",
    per_project=True,
    delegated=True,
)
SEATS = Setting("autopilot.agents", 4, "The most live agents, in all projects together.", least=1)
HARNESS_SEATS = Setting(
    "autopilot.harness_agents",
    "",
    "The most live agents of each harness, such as `claude=2, codex=3`.",
    check=seats_by_harness,
)
TO_REVIEW = Setting(
    "autopilot.to_review",
    0,
    "The most changes that may wait for review; 0 is any.",
    per_project=True,
    delegated=True,
)
TASK_TOKENS = Setting(
    "autopilot.task_tokens",
    0,
    "The tokens that a task may use; 0 is any.",
    per_project=True,
    delegated=True,
    most=10**12,
)
TASK_DOLLARS = Setting(
    "autopilot.task_dollars", 0.0, "What a task may cost; 0 is anything.", per_project=True, delegated=True
)
DAY_TOKENS = Setting(
    "autopilot.day_tokens",
    0,
    "The tokens that a project may use in a day; 0 is any.",
    per_project=True,
    delegated=True,
    most=10**12,
)
DAY_DOLLARS = Setting(
    "autopilot.day_dollars",
    0.0,
    "What a project may cost in a day; 0 is anything.",
    per_project=True,
    delegated=True,
)
PATIENCE = Setting(
    "autopilot.patience_seconds",
    300.0,
    "Time that an agent may wait for you before it makes way for a task that needs its seat.",
    per_project=True,
)

AUTOPILOT: tuple[Setting[Value], ...] = (
    *(IS_ON, AGENT, SEATS, HARNESS_SEATS, TO_REVIEW),
    *(TASK_TOKENS, TASK_DOLLARS, DAY_TOKENS, DAY_DOLLARS, PATIENCE),
)
