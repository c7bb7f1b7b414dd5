"""The settings for Slack."""

from roost.model.setting_types import Setting, Value

LINK_LIFE = Setting(
    "slack.link_seconds", 900.0, "Time for which the link that a Slack user is sent works.", least=0.01
)
CATCH_UP_DAYS = Setting(
    "slack.catch_up_days", 7.0, "Threads that were active this lately are read for missed messages."
)
POST_PAUSE = Setting("slack.post_seconds", 1.0, "Least time between two messages in one channel.", most=3600)
EDIT_PAUSE = Setting("slack.edit_seconds", 1.2, "Least time between two edits of messages.", most=3600)
SLACK_TIMEOUT, SLACK_PING, SLACK_RETRY = (
    Setting(f"timeouts.slack{name}_seconds", default, about, least=0.01, most=3600)
    for name, default, about in (
        ("", 30.0, "Time for Slack to answer a call."),
        ("_ping", 5.0, "Pause between looks at whether the connection to Slack is alive."),
        ("_retry", 2.0, "First pause before what failed for Slack is tried again. It doubles."),
    )
)

SLACK: tuple[Setting[Value], ...] = tuple(value for value in globals().values() if isinstance(value, Setting))
