"""Where roost keeps its state, and where its server listens.

Every command imports this, so it uses `os.path` and knows the two platforms' folders itself: `pathlib`
and `platformdirs` would together add a sixth to the time of `roost sessions`.
"""

import os
import stat
import sys
import zlib

from roost import __version__
from roost.model.errors import Refusal


class Home:
    def __init__(self, folder: str | None = None) -> None:
        """Without `folder`: `$ROOST_HOME`, else the platform's usual folders."""
        chosen = folder or os.environ.get("ROOST_HOME")
        self.chosen = bool(chosen)
        self.folder = os.path.realpath(os.path.expanduser(chosen or _usual_data_folder()))
        settings_folder = self.folder if chosen else _usual_config_folder()
        self.settings = os.path.join(settings_folder, "settings.toml")
        self.private_files = os.path.join(settings_folder, "projects")
        self.database = self.path("roost.db")
        self.key_file = self.path("secrets.key")
        self.login = self.path("login.json")
        self.log = self.path("server.log")
        self.server_lock = self.path("server.lock")
        # Not in the home, whose path may be too long for a socket, nor in $XDG_RUNTIME_DIR, which
        # goes at logout, nor in $TMPDIR, which differs from shell to shell.
        name = os.fsencode(self.folder)
        self.sockets = f"/tmp/roost-{os.getuid()}/{zlib.crc32(name):08x}{zlib.adler32(name):08x}"
        self.server_socket = os.path.join(self.sockets, "server")

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def variables(self) -> dict[str, str]:
        """What another process needs in its environment to find this home."""
        return {"ROOST_HOME": self.folder} if self.chosen else {}

    def uses_login(self) -> bool:
        """Whether commands go to a remote server. Those in a process that roost runs go to its own."""
        wants_local = os.environ.get("ROOST_LOCAL") or str(int("ROOST_WORKTREE" in os.environ))
        return wants_local == "0" and os.path.exists(self.login)

    def staying_local(self) -> list[str]:
        """The flags for a command that the server has run for itself."""
        return ["--local"] if os.path.exists(self.login) else []

    def make(self) -> None:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(self.sockets), mode=0o700, exist_ok=True)
        self.check_sockets()
        os.makedirs(self.sockets, mode=0o700, exist_ok=True)

    def check_sockets(self) -> None:
        """Anyone can make a folder in /tmp, and would then be sent this user's environment."""
        folder = os.path.dirname(self.sockets)
        found = os.lstat(folder)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise Refusal(
                f"{folder} is not a private folder of your user's.",
                hint="roost keeps its sockets there. Remove it, and roost makes it anew.",
            )


def build() -> str:
    """Tells installations apart. One from a git URL can be newer and have the same version number."""
    installed = os.stat(os.path.join(os.path.dirname(__file__), "__init__.py")).st_mtime
    return f"{__version__}+{int(installed)}"


def network_id() -> str:
    """Processes that have the same one mean the same by localhost."""
    try:
        with open("/proc/sys/kernel/random/boot_id") as boot:
            return f"{boot.read().strip()} {os.readlink('/proc/self/ns/net')}"
    except OSError:
        return os.uname().nodename


def _usual_data_folder() -> str:
    if sys.platform == "darwin":
        # Not "Application Support": worktrees live here, and many builds break on a space in their path.
        return "~/Library/roost"
    return os.path.join(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "roost")


def _usual_config_folder() -> str:
    return os.path.expanduser(os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "roost"))
