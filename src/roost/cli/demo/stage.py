"""The scratch folder that the demo plays in, and how it shows its commands."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from roost.cli.output import styled
from roost.client import Client, Refusal
from roost.model.errors import NotFound


class Stage:
    def __init__(self, *, quiet: bool) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="roost-demo-")).resolve()
        self.repository = self.folder / "birds"
        self.steps: list[dict[str, object]] = []
        self._quiet = quiet
        self._home = str(self.folder / "home")
        # Without the user's git settings: the sample's commit is not theirs to sign or to hook into.
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        self._environment |= {
            "ROOST_HOME": self._home,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def make_repository(self, files: Mapping[str, str]) -> None:
        if not shutil.which("git"):
            raise NotFound("git is not installed.", hint="Install git 2.38 or later.")
        self.repository.mkdir()
        for name, text in files.items():
            (self.repository / name).write_text(text, encoding="utf-8")
        author = ("-c", "user.name=roost demo", "-c", "user.email=demo@example.com")
        for arguments in (
            ("init", "-q", "-b", "main"),
            ("add", "."),
            (*author, "commit", "-q", "-m", "Count birds"),
        ):
            self._run(["git", *arguments], shown=False)

    def tell(self, text: str) -> None:
        if not self._quiet:
            print(f"\n{styled(text, 'bold')}", flush=True)

    def roost(self, *arguments: str, refused: bool = False) -> None:
        """Run a command as the user would. `refused` says that it is meant to be."""
        command = shlex.join(["roost", *arguments])
        if not self._quiet:
            print(styled(f"$ {command}", "cyan"), flush=True)
        done = self._run(
            [sys.executable, "-P", "-m", "roost", *arguments], shown=not self._quiet, expected=int(refused)
        )
        self.steps.append({"command": command, "status": done.returncode, "output": done.stdout})

    def hand_over(self) -> None:
        self.tell("The demo's home is still there. To go on in it:")
        if not self._quiet:
            print(f"  export ROOST_HOME={shlex.quote(self._home)}")
            print(f"  cd {shlex.quote(str(self.repository))}")
            print(f"  roost rejoin 1\nTo end it, delete {self.folder}.")

    def take_down(self) -> None:
        client = Client(self._home, starts_server=False)
        with suppress(Refusal):
            for session in client.sessions():
                client.stop(session["id"])
            client.stop_server()
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.rmtree(client.home.sockets, ignore_errors=True)

    def _run(self, argv: list[str], *, shown: bool, expected: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            argv,
            cwd=self.repository,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=None if shown else subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
        if done.returncode != expected:
            cause = (done.stdout or "").strip() or f"it exited with {done.returncode}"
            raise Refusal(f"A step of the demo went wrong: {cause}", hint="Run `roost doctor`.")
        return done
