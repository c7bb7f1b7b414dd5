"""Real holders, started and reached without a server."""

import asyncio
import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path

import roost
from roost.holder.commands import holder_command, hook_command
from roost.holder.dial import dial
from roost.holder.journal import read_entries
from roost.model.processes import Address, ProcessSpec
from roost.places.holder_link import HolderLink
from roost.places.runtime import emulator_library
from tests.support.cli import is_gone, kill_and_wait
from tests.support.terminal import Terminal

SOURCE = str(Path(roost.__file__).parent.parent)
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "TERM": "xterm-256color", "LANG": "C.UTF-8"}
ATTACH = """
import sys
from functools import partial
from roost.cli.terminal.attach import attach
from roost.holder.dial import dial
from roost.model.keys import parse_key
from roost.model.processes import Address
record, socket, key, how = sys.argv[1:]
ended = attach(partial(dial, Address(record, socket)), parse_key(key), from_start=how == "from_start")
print("left:", ended and ended["how"])
"""


class Held:
    def __init__(self, address, to_close):
        self.address = address
        self.link = HolderLink(self._dial)
        self.hook = list(hook_command(sys.executable, SOURCE, address))
        self.dial = partial(dial, address)
        self._to_close = to_close

    def start(self, spec, *, emulator=True, prefix=()):
        library = str(emulator_library()) if emulator else None
        return subprocess.run(
            [*prefix, *holder_command(sys.executable, SOURCE, self.address, library)],
            input=json.dumps(asdict(spec)).encode(),
            capture_output=True,
            check=False,
        )

    @property
    def started(self):
        return next(read_entries(f"{self.address.record}/journal"))["data"]

    def ask(self, request):
        """Run one of the link's coroutines."""
        return asyncio.run(asyncio.wait_for(request, 30))

    def entry(self, kind, holds=lambda data: True):
        """Wait for the first such entry of the journal."""

        async def first():
            async for batch in self.link.journal(0, None):
                for entry in batch:
                    if entry.kind == kind and holds(entry.data):
                        return entry
            raise AssertionError(f"The journal ended without that {kind}.")

        return self.ask(first())

    def shows(self, text):
        return self.entry("screen", lambda data: text in data["text"]).data["text"]

    def entries(self):
        """All of them, once the process has ended."""

        async def read():
            return [entry async for batch in self.link.journal(0, None) for entry in batch]

        return self.ask(read())

    def output(self, *, follow=True):
        async def read():
            return b"".join([chunk async for chunk in self.link.output(follow=follow)])

        return self.ask(read())

    def attach(self, *, key="ctrl-]", how="snapshot", env=None, **size):
        terminal = Terminal(self.attach_command(key, how), env=ENVIRONMENT | (env or {}), **size)
        return self._to_close.enter_context(terminal)

    def attach_command(self, key="ctrl-]", how="snapshot"):
        return [sys.executable, "-c", ATTACH, self.address.record, self.address.socket, key, how]

    async def _dial(self):
        return await asyncio.open_unix_connection(sock=await asyncio.to_thread(self.dial))


class Holders:
    def __init__(self, folder):
        self.folder = folder
        self._to_close = ExitStack()
        self._sockets = self._to_close.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        self._all = []

    def new(self):
        name = f"p{len(self._all)}"
        held = Held(Address(str(self.folder / name), f"{self._sockets}/home/{name}"), self._to_close)
        self._all.append(held)
        return held

    def spec(self, *argv, **fields):
        usual = {
            "folder": str(self.folder),
            "environment": ENVIRONMENT,
            "screen_settle": 0.02,
            "upkeep": 0.05,
        }
        return ProcessSpec(argv=argv, **usual | {"columns": 100, "rows": 30} | fields)

    def run(self, script, *, emulator=True, program=("sh", "-c"), **fields):
        held = self.new()
        started = held.start(self.spec(*program, script, **fields), emulator=emulator)
        assert started.returncode == 0, started
        return held

    def python(self, script, **fields):
        return self.run(script, program=(sys.executable, "-u", "-c"), **fields)

    def close(self):
        for held in self._all:
            if Path(held.address.record, "journal").exists() and (pid := held.started.get("holder_pid")):
                if not is_gone(pid):
                    kill_and_wait(pid)
                assert Path(held.address.record, "holder.log").read_text() == ""
        self._to_close.close()
