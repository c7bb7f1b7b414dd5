"""The settings that bound what roost keeps on disk."""

from roost.model.setting_types import Setting, Value

KEEP_HOURS = Setting(
    "checkpoints.keep_hours", 72.0, "Hours for which every checkpoint is kept.", per_project=True
)
HOURLY_DAYS = Setting(
    "checkpoints.hourly_days",
    14.0,
    "Days for which a checkpoint of each hour is kept; after that, one of each day.",
    per_project=True,
)
TOTAL_OUTPUT_MB = Setting(
    "record.total_mb", 2048, "Terminal output that is kept of all ended processes together."
)
CHECKOUT_DAYS = Setting(
    "checks.keep_days",
    7.0,
    "Days after a worktree's last checks for which their checkout is kept.",
    per_project=True,
)
TIDY_PAUSE = Setting(
    "disk.tidy_seconds", 3600.0, "Time between rounds of thinning, packing and trimming.", least=0.01
)
MEASURE_TIMEOUT = Setting(
    "timeouts.measure_seconds", 2.0, "Time for `doctor` to measure what takes the space.", most=86_400
)

DISK: tuple[Setting[Value], ...] = tuple(value for value in globals().values() if isinstance(value, Setting))
