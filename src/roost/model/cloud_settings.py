"""The settings for work in an agent's cloud."""

from roost.model.setting_types import Setting, Value

CLOUD_POLL = Setting(
    "cloud.poll_seconds", 30.0, "Pause between looks for a cloud session's branch and state.", least=0.01
)
CLOUD_LAUNCH_TIMEOUT = Setting(
    "timeouts.cloud_launch_seconds", 120.0, "Time for a harness to start a session in its cloud.", least=0.01
)
CLOUD_FINISH_WAIT = Setting(
    "timeouts.cloud_finish_seconds", 10.0, "Time for which Mark finished waits for a cloud session's branch."
)

CLOUD: tuple[Setting[Value], ...] = (CLOUD_POLL, CLOUD_LAUNCH_TIMEOUT, CLOUD_FINISH_WAIT)
