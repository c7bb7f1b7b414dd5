"""The settings for workspaces that don't last."""

from roost.model.setting_types import Setting, Value

IDLE = Setting(
    "workspaces.idle_minutes",
    30.0,
    "Time with no process after which a workspace that doesn't last is closed.",
    per_project=True,
    least=0.001,
)
LOOK = Setting(
    "workspaces.look_seconds",
    3.0,
    "Time between looks at a pod, and between copies of its records and conversations.",
    least=0.01,
    most=3600,
)
COPY_MB = Setting(
    "workspaces.copy_mb", 1024, "The most that is copied of one record, or of its conversations.", least=1
)
ABANDONED = Setting(
    "workspaces.abandoned_hours",
    24.0,
    "Time for which an unreachable workspace that was given up on may still hand in its files.",
    least=0.0001,
)
SWEEP = Setting(
    "workspaces.sweep_seconds", 600.0, "Time between looks for workspaces that nothing owns.", least=0.01
)
OPENING = Setting(
    "timeouts.workspace_seconds", 300.0, "Time for a pod to come up.", per_project=True, least=0.01
)

INCARNATIONS: tuple[Setting[Value], ...] = tuple(
    value for value in globals().values() if isinstance(value, Setting)
)
