"""The screen that the user sits at, and running the programs that open something on it."""

import asyncio
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost import wsl
from roost.model.errors import Refusal
from roost.model.opening_settings import OPEN_TIMEOUT
from roost.model.setting_types import Settings
from roost.model.settings import PROBE_TIMEOUT
from roost.model.text import one_line

System: TypeAlias = Literal["macos", "wsl", "linux"]

OF_THE_DESKTOP = (
    *("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"),
    *("XDG_CURRENT_DESKTOP", "BROWSER", "PATH", wsl.DISTRIBUTION, "WSL_INTEROP"),
)


@dataclass(frozen=True)
class Desk:
    environment: Mapping[str, str]
    settings: Settings
    is_a_shell: bool = True  # False: the user asked from a browser
    platform: str = sys.platform

    @staticmethod
    def behind_a_browser(login: Mapping[str, str], settings: Settings) -> "Desk":
        """A login shell knows of no screen, so that of whoever started the server stands in."""
        inherited = {name: os.environ[name] for name in OF_THE_DESKTOP if name in os.environ}
        return Desk({**inherited, **login}, settings, is_a_shell=False)

    @property
    def system(self) -> System:
        return "macos" if self.platform == "darwin" else "wsl" if wsl.is_wsl(self.environment) else "linux"

    @property
    def has_screen(self) -> bool:
        if self.system == "linux":
            return bool(self.environment.get("DISPLAY") or self.environment.get("WAYLAND_DISPLAY"))
        return "SSH_CONNECTION" not in self.environment

    def which(self, program: str) -> str | None:
        return shutil.which(program, path=self.environment.get("PATH", ""))

    def from_windows(self, *argv: str) -> list[str]:
        """The command by which Windows runs that in this distribution."""
        distribution, user = self.environment.get(wsl.DISTRIBUTION), pwd.getpwuid(os.getuid()).pw_name
        return ["wsl.exe", *(["-d", distribution] if distribution else []), "-u", user, "--exec", *argv]

    async def ask(self, *argv: str) -> str | None:
        """What it prints, or None if it fails."""
        with suppress(OSError, subprocess.SubprocessError):
            done = await asyncio.to_thread(
                subprocess.run,
                argv,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=self.settings[PROBE_TIMEOUT],
                check=True,
            )
            return os.fsdecode(done.stdout).rstrip("\r\n")
        return None

    async def path_for_apps(self, path: str) -> str:
        if self.system != "wsl":
            return path
        if translated := await self.ask("wslpath", "-w", path):
            return translated
        raise Refusal(f"wslpath has no Windows path for {path}.", hint="Check that `wslpath -w .` works.")

    async def open_link(self, url: str) -> None:
        """Never in $BROWSER: an app's link is for the system to hand on."""
        opener = "open" if self.system == "macos" else "xdg-open"
        argv = wsl.link_command(url, self.environment) if self.system == "wsl" else [opener, url]
        await self.start(argv, hint="Check that the app starts by itself.")

    async def start(self, argv: Sequence[str], hint: str) -> None:
        """It may stay for as long as its window does, and outlives the server."""
        if problem := await asyncio.to_thread(self._start, argv):
            raise Refusal(f"{os.path.basename(argv[0])} failed: {problem.rstrip('.')}.", hint)

    def _start(self, argv: Sequence[str]) -> str | None:
        environment = {name: value for name, value in self.environment.items() if name != "ROOST_SESSION"}
        try:
            with tempfile.TemporaryFile() as complaints:
                status = subprocess.Popen(
                    argv,
                    cwd="/",
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=complaints,
                    start_new_session=True,
                ).wait(self.settings[OPEN_TIMEOUT])
                complaints.seek(0)
                words = one_line(complaints.read(300).decode(errors="replace"))
        except subprocess.TimeoutExpired:
            return None
        except OSError as error:
            return error.strerror or str(error)
        return (words or f"status {status}") if status else None
