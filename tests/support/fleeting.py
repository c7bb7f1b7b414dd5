"""A place like `apart` whose workspaces don't last: each is a mount namespace of its own, as a pod would be.

A test stages their fates through `Fates`, which shares only a folder of notes with the server.
"""

import asyncio
import contextlib
import json
import shutil
import sys
from pathlib import Path

import psutil

from roost.holder import frames
from roost.model.errors import Refusal, Unreachable
from roost.model.workspaces import Condition
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command
from tests.support import apart
from tests.support.containers import eventually


class Fates:
    """A workspace is named by its worktree's id and its incarnation, as in "a1b2c3d4-1"."""

    def __init__(self, home):
        self.root = Path(f"{home.sockets}-fleeting")  # each namespace mounts its own files over the notes

    def existing(self):
        return sorted(note.stem for note in self.root.glob("*.keeper"))

    def keeper(self, name):
        with contextlib.suppress(FileNotFoundError):
            pid, namespace = json.loads((self.root / f"{name}.keeper").read_text())
            return pid if apart.namespace_of(pid) == namespace else None

    def processes(self, name):
        if not (keeper := self.keeper(name)):
            return []
        namespace = apart.namespace_of(keeper)
        return [pid for pid in psutil.pids() if pid != keeper and apart.namespace_of(pid) == namespace]

    def condition(self, name):
        if reason := self._note(f"{name}.cut"):
            return Condition("unreachable", reason)
        if reason := self._note(f"{name}.destroyed"):
            return Condition("gone", reason)
        if reason := self._note(f"{name}.stuck"):
            return Condition("starting", reason, is_hopeless=True)
        return Condition("up" if self.keeper(name) else "absent")

    def destroy(self, name, reason="It was deleted."):
        self.leave_note(f"{name}.destroyed", reason)
        self.end(name)

    def cut_off(self, name, reason="Its node does not answer."):
        """Its holders and their processes go on."""
        self.leave_note(f"{name}.cut", reason)
        self._break_connections(name)

    def reconnect(self, name):
        (self.root / f"{name}.cut").unlink()

    @contextlib.contextmanager
    def holding_up_checkpoints(self, name):
        """After their commits have reached the server. It gives a way to ask whether one has."""
        self.leave_note(f"{name}.slow", "")
        yield (self.root / f"{name}.held-up").exists
        (self.root / f"{name}.slow").unlink()

    @contextlib.contextmanager
    def failing_checkpoints(self, name):
        """As when one is too large to travel, though the workspace answers."""
        self.leave_note(f"{name}.failing", "")
        yield
        (self.root / f"{name}.failing").unlink()

    def keep_from_starting(self, reason):
        """Those that are opened from now on. An empty reason lets them start again."""
        self.leave_note("obstacle", reason)

    def obstacle(self):
        return self._note("obstacle")

    def end(self, name):
        if keeper := self.keeper(name):
            self._break_connections(name)  # first, or the server would see it die a process at a time
            while others := self.processes(name):
                apart.kill(others)
            apart.kill([keeper])

    def tear_down(self):
        for name in self.existing():
            self.end(name)
        shutil.rmtree(self.root, ignore_errors=True)

    def leave_note(self, name, text):
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / f".{name}.draft").write_text(text)
        (self.root / f".{name}.draft").replace(self.root / name)

    def _note(self, name):
        with contextlib.suppress(FileNotFoundError):
            return (self.root / name).read_text()

    def _break_connections(self, name):
        for pid in self.processes(name):
            with contextlib.suppress(psutil.Error):
                words = " ".join(psutil.Process(pid).cmdline())
                if "roost.steward" in words or "roost.holder.dial" in words:
                    apart.kill([pid])


class Fleeting:
    local = False
    on_this_machine = False
    lasts = False

    def __init__(self, home):
        self._home, self._fates, self._places = home, Fates(home), {}

    def worktree_path(self, project, worktree, key):
        return f"{self._fates.root}/worktrees/{project}/{worktree}"

    def place_of(self, site):
        return self._named(f"{site.key}-{site.incarnation}")

    async def sweep(self, settings, is_wanted):
        for name in self._fates.existing():
            key, _, number = name.rpartition("-")
            if not is_wanted(key, int(number)):
                await self._named(name).tenancy.close()

    async def close(self):
        await asyncio.gather(*(each.steward.close() for each in self._places.values()))

    def _named(self, name):
        if name not in self._places:
            self._places[name] = FleetingPlace(self._home, name)
        return self._places[name]


class FleetingPlace(apart.Apart):
    lasts = False

    def __init__(self, home, name):
        self._fates, self._name = Fates(home), name
        self.root = str(self._fates.root)
        self.python = str(Path(sys.executable).resolve())
        self._runtime = f"{self.root}/runtime"
        self.steward = _Steward(lambda: self.inside(*steward_command(self.python, self._runtime)))
        self.tenancy = _Tenancy(home, name, self.steward)

    @property
    def _keeper(self):
        if self._fates.condition(self._name).state != "up":
            raise Unreachable(f"The workspace {self._name} does not answer.", hint="Try again.")
        return self._fates.keeper(self._name)

    @property
    def _library(self):
        return self.run("find", self._runtime, "-name", "libghostty-vt*").strip() or None

    async def collect(self, checkout, commit, git_dir):
        if (self._fates.root / f"{self._name}.failing").exists():
            raise Unreachable("The steward was cut off.", hint="Try again.")
        await super().collect(checkout, commit, git_dir)
        if (slow := self._fates.root / f"{self._name}.slow").exists():
            self._fates.leave_note(f"{self._name}.held-up", "")
            await asyncio.to_thread(eventually, lambda: not slow.exists())

    async def demolish(self):
        pass


class _Steward(StewardLink):
    def __init__(self, command):
        super().__init__(())
        self._command = command

    async def _start(self):
        self._argv = self._command()
        return await super()._start()


class _Tenancy:
    def __init__(self, home, name, steward):
        self._home, self._name, self._steward, self._fates = home, name, steward, Fates(home)

    async def open(self):
        if reason := self._fates.obstacle():
            self._fates.leave_note(f"{self._name}.stuck", reason)
        elif self._name not in self._fates.existing():
            await asyncio.to_thread(self._make)

    async def condition(self):
        return self._fates.condition(self._name)

    async def close(self, *, force=False):
        await self._steward.close()
        if force or self._fates.condition(self._name).state != "unreachable":
            await asyncio.to_thread(self._fates.end, self._name)
            for note in self._fates.root.glob(f"{self._name}.*"):
                note.unlink(missing_ok=True)

    def _make(self):
        self._fates.root.mkdir(parents=True, exist_ok=True)
        keeper = apart.make_namespace(self._home, str(self._fates.root))
        self._fates.leave_note(f"{self._name}.keeper", json.dumps([keeper, apart.namespace_of(keeper)]))


@contextlib.contextmanager
def serving(roost):
    """A server whose new worktrees are in this place."""
    roost.configure(
        'worktrees.place = "fleeting"\ntimeouts.revive_seconds = 600\ncheckpoints.settle_seconds = 0.05\n'
        "workspaces.look_seconds = 0.2\nworkspaces.sweep_seconds = 0.5"
    )
    apart.start_server(roost)
    try:
        yield Fates(roost.home)
    finally:
        with contextlib.suppress(Refusal):
            roost.client.stop_server()
        Fates(roost.home).tear_down()


def until_copied(roost, text, *folders):
    """Until a file in each of these folders of the server's holds that. Copies make no event."""

    def content(file):
        """Output is in frames, and a text may span two."""
        if file.parent.name != "output":
            return file.read_bytes()
        return b"".join(payload for _, payload in frames.Decoder().feed(file.read_bytes()))

    def holds(folder):
        with contextlib.suppress(FileNotFoundError):
            files = (each for each in Path(roost.home.path(folder)).rglob("[!.]*") if each.is_file())
            return any(text.encode() in content(each) for each in files)

    eventually(lambda: all(map(holds, folders)))
