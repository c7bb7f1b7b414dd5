"""roost as a user installs it, with a home and a repository of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from roost.client import Client

_CHECKOUT = Path(__file__).parent.parent
_QUIET_PERCENT, _LONGEST_WAIT = 15, 10  # seconds


@dataclass(frozen=True)
class Rig:
    venv: Path
    folder: Path

    @property
    def python(self) -> str:
        return str(self.venv / "bin/python")

    @property
    def roost(self) -> str:
        return str(self.venv / "bin/roost")

    @property
    def environment(self) -> dict[str, str]:
        own = {"HOME": str(self.folder), "ROOST_HOME": str(self.folder / "home")}
        return own | {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}

    @property
    def client(self) -> Client:
        return Client(self.environment["ROOST_HOME"], starts_server=False)

    def run(self, *argv: str) -> bytes:
        done = subprocess.run(
            argv, cwd=self.folder / "app", env=self.environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode:
            raise RuntimeError(f"{argv} failed: {done.stderr.decode(errors='replace')}")
        return done.stdout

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
                self.client.stop(session["id"])

    def milliseconds(self, *argv: str) -> float:
        start = time.perf_counter()
        self.run(*argv)
        return (time.perf_counter() - start) * 1000

    def commit(self, message: str) -> None:
        self.run("git", "add", "--all")
        identity = ("-c", "user.name=bench", "-c", "user.email=", "-c", "gc.auto=0")
        self.run("git", *identity, "commit", "-q", "--allow-empty", "-m", message)


def await_quiet() -> None:
    """What one side has left the machine to do must not fall on the other."""
    os.sync()
    deadline = time.monotonic() + _LONGEST_WAIT
    while psutil.cpu_percent(0.3) > _QUIET_PERCENT and time.monotonic() < deadline:
        pass


@contextmanager
def installed() -> Iterator[Path]:
    """A virtual environment."""
    with TemporaryDirectory(prefix="roost-bench-") as scratch:
        subprocess.run([sys.executable, "-m", "venv", scratch], check=True)
        pinned = ["--requirement", str(_CHECKOUT / "requirements.txt")]
        subprocess.run(
            [f"{scratch}/bin/python", "-m", "pip", "install", "-qq", *pinned, _CHECKOUT], check=True
        )
        yield Path(scratch)


@contextmanager
def new_rig(venv: Path) -> Iterator[Rig]:
    with TemporaryDirectory(prefix="roost-bench-") as scratch:
        rig = Rig(venv, Path(scratch))
        (rig.folder / "app").mkdir()
        rig.run("git", "init", "-q", "-b", "main")
        rig.commit("Start")
        rig.json("adopt")
        rig.client.set_setting("notify.desktop", False)
        try:
            yield rig
        finally:
            rig.stop_all()
            rig.run(rig.roost, "server", "stop")
