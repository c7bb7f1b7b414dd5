"""The general settings. A part of roost that has many keeps them in a `*_settings.py` of its own."""

from roost.model.addresses import listening_address, public_origin
from roost.model.errors import Invalid
from roost.model.forges import check_api_address, check_forge_kind
from roost.model.inbox import NEEDS
from roost.model.keys import parse_key
from roost.model.names import check_branch_pattern
from roost.model.push import USUAL_SERVICES
from roost.model.setting_types import Setting, Value


def muted_kinds(text: str) -> set[str]:
    kinds = set(text.lower().replace(",", " ").split())
    if unknown := kinds - set(NEEDS):
        raise Invalid(f"There is no kind named {min(unknown)}.", hint=f"Choose from {', '.join(NEEDS)}.")
    return kinds


def _seconds(key: str, default: float, about: str) -> Setting[float]:
    return Setting(key, float(default), about, least=0.01, most=86_400)


FOREGROUND = Setting(
    "sessions.foreground",
    False,
    "Stop a session when the command that launched it exits.",
    per_project=True,
    delegated=True,
)
READONLY = Setting(
    "sessions.readonly",
    False,
    "Launch agents in Readonly, and not in Edit.",
    per_project=True,
    delegated=True,
)
IDLE_MINUTES = Setting(
    "sessions.idle_minutes",
    15.0,
    "Minutes of doing nothing after which a chat stops; 0 is never.",
    per_project=True,
    most=525_600,
)
HISTORY_CHARACTERS = Setting(
    "handoff.characters",
    300_000,
    "The longest history that a handoff carries; a longer one becomes a brief.",
    per_project=True,
    delegated=True,
)
DETACH_KEY = Setting("attach.detach_key", "ctrl-]", "The key that detaches.", check=parse_key)
BRANCH_PATTERN = Setting(
    "worktrees.branch",
    "agent/{name}",
    "A new worktree's branch.",
    per_project=True,
    delegated=True,
    check=check_branch_pattern,
)
CHECKS_AT_ONCE = Setting("checks.at_once", 2, "Worktrees whose checks may run at the same time.", least=1)
CHECK_RETURNS = Setting(
    "checks.returns",
    2,
    "Times that failing work goes back to its agent, before it goes to you.",
    per_project=True,
    delegated=True,
)
PLAN_RETURNS = Setting(
    "proposals.returns",
    2,
    "Times that a plan with faults goes back to its agent, before it goes to you.",
    per_project=True,
    delegated=True,
)
LAND_EACH_TURN = Setting(
    "landing.automatic", False, "Land after each turn with edits.", per_project=True, delegated=True
)
LAND_LOCALLY = Setting(
    "landing.automatic_local",
    False,
    "Have automatic landings merge here, and open no pull request.",
    per_project=True,
    delegated=True,
)
LARGE_FILE_MB = Setting(
    "landing.large_file_mb", 10, "A larger new file holds a landing up.", per_project=True, least=1
)
COMMIT_TIMEOUT = _seconds(
    "timeouts.commit_seconds", 600, "Time for a landing's commit hooks, and for signing."
)
UNDO_DAYS = Setting("undo.days", 30.0, "Days for which removals and restores can be undone.", most=36_500)
CHECKPOINT_SETTLE = _seconds(
    "checkpoints.settle_seconds", 1, "Quiet time after a change, before a checkpoint."
)
CHECKPOINT_LONGEST = _seconds(
    "checkpoints.longest_seconds", 4, "The longest wait for a checkpoint while files keep changing."
)
CHECKPOINT_LINGER = _seconds(
    "checkpoints.linger_seconds", 3600, "Time that a worktree stays watched after its last process."
)
CHECKPOINT_FILE_MB = Setting(
    "checkpoints.file_mb", 100, "Larger files are left out of checkpoints.", per_project=True, least=1
)
CHECKPOINT_NEW_FILES = Setting(
    "checkpoints.new_files", 10_000, "The most untracked files in a checkpoint.", per_project=True, least=1
)
FORECAST_PAUSE = _seconds("conflicts.pause_seconds", 0.2, "Time in which checkpoints gather for a forecast.")
FORECAST_POLL = _seconds("conflicts.poll_seconds", 2, "Time between looks at whether a base has moved.")
CONFLICT_MEMORY = _seconds(
    "conflicts.memory_seconds", 60, "Time in which a conflict that comes back is still the same one."
)
OUTPUT_MB = Setting("record.output_mb", 256, "Terminal output that is kept for each process.", least=1)
SCROLLBACK = Setting(
    "record.scrollback_lines", 10_000, "Lines of scrollback that `attach` shows.", most=100_000
)
KEEP_AWAKE = Setting("server.keep_awake", False, "Hold off idle sleep while an agent or autopilot works.")
PORT = Setting(
    "server.port",
    0,
    "The loopback port; 0 keeps the last one, else 7878 or any.",
    most=65_535,
    takes_a_restart=True,
)
LISTEN = Setting(
    "server.listen",
    "",
    "A second address, for phones or a proxy, such as 127.0.0.1:7879. It takes a restart.",
    check=listening_address,
    takes_a_restart=True,
)
MONITOR = Setting(
    "server.monitor",
    "",
    "An address for health checks and Prometheus, such as 127.0.0.1:7880. It takes a restart.",
    check=listening_address,
    takes_a_restart=True,
)
PUBLIC_URL = Setting(
    "server.public_url", "", "The address at which phones reach server.listen.", check=public_origin
)
DEVICE_DAYS = Setting(
    "devices.idle_days",
    60.0,
    "Days without use after which a device is signed out.",
    least=0.00001,
    most=36_500,
)
INVITATION_DAYS = Setting(
    "team.invitation_days", 7.0, "Days for which an invitation works.", least=0.0000001, most=365
)
PAIRING_LIFE = _seconds("devices.code_seconds", 600, "Time for which a pairing code or a link works.")
PAIRING_TRIES = Setting(
    "devices.wrong_codes", 5, "Wrong codes after which pairing pauses.", least=1, most=100
)
PAIRING_PAUSE = _seconds("devices.pause_seconds", 60, "Time for which a wrong code counts.")
WAITING_LOGINS = Setting(
    "devices.waiting_logins", 100, "Logins that may wait for approval at once.", least=0, most=10_000
)
STOP_GRACE = _seconds("timeouts.stop_seconds", 5, "Time between asking processes to end and killing them.")
PROBE_TIMEOUT = _seconds("timeouts.probe_seconds", 20, "Time for a harness to tell its sign-in or models.")
FETCH_TIMEOUT = _seconds("timeouts.fetch_seconds", 60, "Time for fetching origin before a launch.")
VAULT_MINUTES = Setting(
    "vaults.stale_minutes", 15.0, "Minutes after which a launch refreshes a cloned vault."
)
REFRESH_TIMEOUT = _seconds("timeouts.refresh_seconds", 10, "Time for refreshing a vault before a launch.")
CLONE_TIMEOUT = _seconds("timeouts.clone_seconds", 3600, "Time for cloning a vault, or a refresh on request.")
SURVEY_WAIT = _seconds(
    "timeouts.survey_seconds", 1, "Time that a launch waits for the list of a vault's files."
)
PUSH_TIMEOUT = _seconds("timeouts.push_seconds", 600, "Time for pushing a branch.")
FORGE_TIMEOUT = _seconds("timeouts.forge_seconds", 30, "Time for a forge to answer one request.")
FORGE_POLL = _seconds("forge.poll_seconds", 60, "Time between looks at an open pull request.")
FORGE_KIND = Setting(
    "forge.kind",
    "auto",
    "The remote's forge: auto, github, gitlab, gitea or none.",
    per_project=True,
    delegated=True,
    check=check_forge_kind,
)
FORGE_API = Setting(
    "forge.api",
    "",
    "The address of the forge's API, if the remote's address doesn't lead to it.",
    per_project=True,
    check=check_api_address,
)
CLIENT_WAIT = _seconds("timeouts.client_seconds", 10, "Time for a launching command to reach its process.")
SCREEN_SETTLE = _seconds("timeouts.screen_seconds", 0.3, "Quiet time after which a screen is read.")
REVIVE_DELAY = _seconds("timeouts.revive_seconds", 2, "Time before a holder restarts a server that died.")
RETRY_DELAY = _seconds("timeouts.retry_seconds", 2, "Time before background work that failed is tried again.")
SHUTDOWN_GRACE = _seconds("timeouts.shutdown_seconds", 20, "Time for requests to finish as the server stops.")
CATCH_UP = _seconds("timeouts.catch_up_seconds", 5, "Time for a starting server to read what it missed.")
PICKUP_TIMEOUT = _seconds("timeouts.pickup_seconds", 90, "Time for a task's agent to call start_task.")
ASK_WAIT = _seconds("timeouts.ask_seconds", 45, "Time that one call of ask_user or start_service waits.")
QUESTION_LIFE = _seconds("timeouts.question_seconds", 1800, "Time after which a question expires.")
RECEIPT_TIMEOUT = _seconds("timeouts.receipt_seconds", 30, "Time for an agent to confirm a message.")
EFFECT_WAIT = _seconds(
    "timeouts.effect_seconds", 5, "Time that `send` and `answer` wait to see their effect."
)
TRANSCRIPT_PAUSE = _seconds(
    "timeouts.transcript_seconds", 1, "Time between looks at a working agent's transcript."
)
STREAM_PAUSE = _seconds(
    "timeouts.stream_seconds", 0.1, "Time between updates of a message that is streaming."
)
TRUST_PAUSE = _seconds("timeouts.trust_seconds", 5, "Time between looks for a change of roost.toml.")
TRUST_GLANCE = _seconds(
    "timeouts.glance_seconds", 0.1, "The longest that the inbox waits for a look at roost.toml."
)
NOTIFY_DESKTOP = Setting("notify.desktop", True, "Show desktop notifications.", per_project=True)
NOTIFY_COMMAND = Setting(
    "notify.command", "", "A shell command to run for each notification.", per_project=True, confidential=True
)
NOTIFY_MUTED = Setting(
    "notify.muted",
    "",
    "Kinds that don't notify, such as `turn_ended, limit`.",
    per_project=True,
    delegated=True,
    check=muted_kinds,
)
NOTIFY_DELAY = _seconds("notify.delay_seconds", 1, "Time that a need must last before it notifies.")
NOTIFY_TYPING = _seconds("notify.typing_seconds", 30, "Time after a key in which a session doesn't notify.")
NOTIFY_CLICK = _seconds("notify.click_seconds", 28_800, "Time for which a notification can be clicked.")
NOTIFY_PUSH = Setting(
    "notify.push", True, "Push to the devices that have turned it on.", per_project=True, delegated=True
)
PUSH_DELAY = Setting(
    "notify.push_seconds",
    60.0,
    "Time that a need must stay unanswered before it is pushed.",
    per_project=True,
    delegated=True,
    most=86_400,
)
PUSH_LIFE = _seconds("notify.push_life_seconds", 14_400, "Time that a push waits for a device that is off.")
PUSH_SERVICES = Setting(
    "notify.push_services", USUAL_SERVICES, "The hosts that roost may push through, with their subdomains."
)
WEB_PUSH_TIMEOUT = _seconds("timeouts.web_push_seconds", 15, "Time for a push service to answer.")
NOTIFY_TIMEOUT = _seconds("timeouts.notify_seconds", 30, "Time for a notification's command.")

GENERAL: tuple[Setting[Value], ...] = tuple(
    value for value in globals().values() if isinstance(value, Setting)
)
