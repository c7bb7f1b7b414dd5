"""roost as a user installs it, with a home and a repository of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_CHECKOUT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Rig:
    folder: Path

    @property
    def python(self) -> str:
        return str(self.folder / "venv/bin/python")

    @property
    def roost(self) -> str:
        return str(self.folder / "venv/bin/roost")

    @property
    def environment(self) -> dict[str, str]:
        own = {"HOME": str(self.folder), "ROOST_HOME": str(self.folder / "home")}
        return own | {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}

    def run(self, *argv: str) -> bytes:
        return subprocess.check_output(
            argv, cwd=self.folder / "app", env=self.environment, stdin=subprocess.DEVNULL
        )

    def json(self, command: str, *arguments: str) -> Any:
        return json.loads(self.run(self.roost, command, "--json", *arguments))

    def launch(self, script: str) -> Any:
        """The session's detail."""
        return self.json(
            "show", self.json("run", "--detach", "--name", "bench", "--", "sh", "-c", script)["id"]
        )

    def stop_all(self) -> None:
        for session in self.json("sessions"):
            if not session["ended"]:
                self.json("stop", session["id"])


@contextmanager
def installed() -> Iterator[Rig]:
    with TemporaryDirectory(prefix="roost-bench-") as scratch:
        rig = Rig(Path(scratch))
        subprocess.run([sys.executable, "-m", "venv", rig.folder / "venv"], check=True)
        pinned = ["--requirement", str(_CHECKOUT / "requirements.txt")]
        subprocess.run([rig.python, "-m", "pip", "install", "-qq", *pinned, _CHECKOUT], check=True)
        (rig.folder / "app").mkdir()
        rig.run("git", "init", "-q", "-b", "main")
        rig.run(
            "git",
            "-c",
            "user.name=bench",
            "-c",
            "user.email=",
            "commit",
            "-q",
            "--allow-empty",
            "-m",
            "Start",
        )
        rig.json("adopt")
        try:
            yield rig
        finally:
            rig.stop_all()
            rig.run(rig.roost, "server", "stop")
