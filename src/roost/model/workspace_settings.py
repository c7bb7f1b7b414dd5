"""The settings for set-up, Services, previews and the sandbox."""

import posixpath

from roost.model.errors import Invalid
from roost.model.previews import addresses_in, secure_addresses_in
from roost.model.setting_types import Setting, Value, split_command
from roost.model.variables import author_variables


def check_folders(text: str) -> None:
    for folder in split_command(text) if text.strip() else ():
        if not folder.startswith(("/", "~/")):
            raise Invalid(f"{folder} is no full path.", hint="Start it with / or ~/.")


def dotfiles_in(text: str) -> list[str]:
    """As paths below the home."""
    names = []
    for word in split_command(text) if text.strip() else ():
        name = posixpath.normpath(word.removeprefix("~/") or ".")
        if name.partition("/")[0] in ("", ".", "..", "~"):
            raise Invalid(
                f"{word} is no path below your home.", hint="Write it as .zshrc, or in quotes as '~/.zshrc'."
            )
        if name.partition("/")[0] == ".ssh":
            raise Invalid(f"A sandbox never gets {word}.", hint="Leave it out, and push from outside.")
        names.append(name)
    return names


PLACE = Setting(
    "worktrees.place", "host", "Where a new worktree's processes run.", per_project=True, delegated=True
)
SPARE = Setting(
    "worktrees.spare",
    False,
    "Keep a worktree checked out and set up ahead of time, for the next launch on the host.",
    per_project=True,
)
GIT_AUTHOR = Setting(
    "git.author",
    "",
    "Who commits in a worktree, as `Name <address>`. Empty: you, as git knows you in the project.",
    per_project=True,
    check=author_variables,
)
SANDBOX_IMAGE = Setting(
    "sandbox.image", "", "The container image of new sandboxes; with none, bubblewrap.", per_project=True
)
SANDBOX_ENGINE = Setting(
    "sandbox.engine",
    "",
    "The program that runs containers. Empty: podman if it is installed, else docker.",
    per_project=True,
)
SANDBOX_READ = Setting(
    "sandbox.read",
    "",
    "More folders that a sandbox shows read-only, split as a shell would.",
    per_project=True,
    check=check_folders,
)
SANDBOX_DOTFILES = Setting(
    "sandbox.dotfiles",
    "",
    "Files and folders of your home that are copied into a sandbox's, split as a shell would.",
    per_project=True,
    check=dotfiles_in,
)
SANDBOX_LOGIN = Setting(
    "sandbox.login_seconds", 60.0, "Time between looks at whether a lent login must be renewed.", least=0.01
)
SANDBOX_START = Setting("timeouts.sandbox_seconds", 60.0, "Time for a sandbox to start.", least=0.01)
SANDBOX_LINGER = Setting(
    "sandbox.linger_seconds", 60.0, "Time that a sandbox's steward stays after its last work.", least=0.01
)

FIRST_PORT = Setting("services.first_port", 20_000, "The lowest port for a Service.", least=1024, most=65_535)
LAST_PORT = Setting("services.last_port", 29_999, "The highest port for a Service.", least=1024, most=65_535)
SERVICE_RESTARTS = Setting("services.restarts", 5, "How often in a row a Service that crashes is restarted.")
SERVICE_READY, SERVICE_PROBE, SERVICE_SETTLE, SERVICE_CLASH, SERVICE_STEADY = (
    Setting(f"timeouts.service_{name}_seconds", default, about, least=0.01, most=86_400)
    for name, default, about in (
        ("ready", 60.0, "Time for a Service to become ready, unless it has a timeout of its own."),
        ("probe", 0.1, "Pause between looks at whether a Service is ready."),
        ("settle", 1.0, "Time that a Service with no port must run to be ready."),
        ("clash", 5.0, "Time for a Service whose port is taken to say so itself."),
        ("steady", 60.0, "Time that a Service must run for its earlier crashes to be forgotten."),
    )
)
PREVIEW_URLS = Setting(
    "previews.public_urls",
    "",
    "More addresses that lead to server.listen: one for each preview, or one with a * for all.",
    check=addresses_in,
)
PREVIEW_PORTS = Setting(
    "previews.ports", 8, "With no proxy, how many ports after that of server.listen show previews.", most=100
)
PASS_HOURS = Setting(
    "previews.hours", 12.0, "How long a browser stays signed in to a preview.", least=0.0001, most=720
)
TICKET_LIFE = Setting(
    "timeouts.preview_link_seconds", 120.0, "Time to open the link to a preview.", least=0.01, most=3600
)
TUNNEL_NOTICE = Setting(
    "timeouts.tunnel_notice_seconds",
    1.5,
    "Time for which `attach` shows the tunnels that it opened.",
    most=60,
)
EDITOR_COMMAND = Setting("editor.command", "", "The editor that `roost code` opens. Empty: the one it finds.")
EDITOR_SERVER = Setting(
    "editor.server", "code-server", "How to run code-server.", per_project=True, check=split_command
)
EDITOR_URLS = Setting(
    "editor.public_urls", "", "As previews.public_urls, for code-server.", check=secure_addresses_in
)
EDITOR_IDLE = Setting(
    "editor.idle_minutes", 60, "Time after which an unused code-server ends.", least=2, most=20_000
)
EDITOR_READY = Setting(
    "timeouts.editor_seconds", 60.0, "Time for code-server to start.", least=0.01, most=86_400
)

WORKSPACES: tuple[Setting[Value], ...] = tuple(
    value for value in globals().values() if isinstance(value, Setting)
)
