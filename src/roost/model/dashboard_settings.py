"""The settings for the terminal dashboard."""

from roost.model.setting_types import Setting, Value

PAGE = Setting("dashboard.page", 50, "Sessions that the dashboard loads at a time.", least=1, most=1000)
SCREEN_LOOK, REFRESH, REREAD, RECONNECT, FORM_WAIT = (
    Setting(f"timeouts.dashboard_{name}_seconds", default, about, least=0.01, most=3600)
    for name, default, about in (
        ("preview", 0.3, "Pause between looks at a screen that the dashboard previews."),
        ("refresh", 0.2, "Least pause between the dashboard's readings while events keep coming."),
        (
            "reread",
            30.0,
            "Pause between the dashboard's looks for what has no event, such as a snooze's end.",
        ),
        ("reconnect", 0.5, "Pause between the dashboard's tries to reach a server that is away."),
        ("form", 20.0, "Time for the server to tell the dashboard what a form needs."),
    )
)

DASHBOARD: tuple[Setting[Value], ...] = (PAGE, SCREEN_LOOK, REFRESH, REREAD, RECONNECT, FORM_WAIT)
