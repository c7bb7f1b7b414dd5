"""The settings for conversations that were started without roost."""

from roost.model.setting_types import Setting, Value

RECENT_DAYS = Setting("outside.days", 30.0, "Conversations from elsewhere are listed for this long.")
MOST_LISTED = Setting("outside.most", 50, "How many conversations from elsewhere are listed.", least=1)
HISTORY_MB = Setting(
    "outside.history_mb", 32.0, "How much of the end of an adopted conversation's record is read.", least=0.01
)
DATABASE_TIMEOUT = Setting(
    "timeouts.outside_seconds", 2.0, "Time for a harness's own database to answer.", least=0.01, most=3600
)

ELSEWHERE: tuple[Setting[Value], ...] = (RECENT_DAYS, MOST_LISTED, HISTORY_MB, DATABASE_TIMEOUT)
