"""The scratch roost that the faults are staged on, and the ways to look behind its API."""

import json
import os
import shutil
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil

from roost.holder.journal import read_entries
from roost.model.journal import Entry
from tests.support.cli import PATIENCE, wait_until_gone
from tests.support.landing import with_checks

BROKEN = "broken"  # the project's one check fails on a tree that has this file

_SETTINGS = """
checkpoints.settle_seconds = 0.5
notify.desktop = false
timeouts.retry_seconds = 0.1
timeouts.revive_seconds = 0.1
timeouts.stop_seconds = 2
"""


class Stage:
    def __init__(self, roost, wings):
        """`wings` is a folder for what a full disk must not silence."""
        self.roost, self.client, self.home = roost, roost.client, Path(roost.home.folder)
        self.clock, self.heard, self.log = (wings / name for name in ("clock", "heard", "server.log"))
        self.clock.write_bytes(struct.pack("d", 0))
        self.heard.touch()
        roost.configure(_SETTINGS)
        Path(roost.home.log).symlink_to(self.log)

    def set_up(self):
        self.start_server()
        with_checks(self.roost, f'[check.whole]\nrun = "test ! -e {BROKEN}"\n')

    def begin_a_server(self):
        """Its stdout ends once it answers, or another does that a holder has revived."""
        program = Path(__file__).with_name("server.py")
        with self.log.open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-P", program, self.clock, "--detach", "roost-server"],
                env=self.roost.environment,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def start_server(self, *, may_refuse=False):
        told = self.begin_a_server().communicate(timeout=PATIENCE)[0]
        assert told, "The server failed as it started."
        assert may_refuse or not json.loads(told), f"The server does not start: {told}"

    def set_clock(self, ahead):
        with self.clock.open("r+b") as clock:
            clock.write(struct.pack("d", ahead))

    def rows(self, query, *values):
        with closing(sqlite3.connect(self.roost.home.database, timeout=PATIENCE)) as database, database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(query, values)]

    def journal(self, process_id):
        try:
            return [Entry(**each) for each in read_entries(self.home / "records" / process_id / "journal")]
        except FileNotFoundError:
            return []

    def processes(self):
        """With their arguments, those that work in this scratch folder or are told a path in it."""
        inside, found = f"{self.roost.scratch}/", {}
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                argv = process.cmdline()
                is_ours = str(self.clock) in argv or any(word.startswith(inside) for word in argv)
                if argv and (is_ours or process.cwd().startswith(inside)) and process.pid != os.getpid():
                    found[process] = argv
        return found

    def servers(self):
        """The one that serves, and any that wait to."""
        return [process for process, argv in self.processes().items() if argv[-1] == "roost-server"]

    def holders(self):
        """By the ids of their processes, those that run one."""
        found = {}
        for process, argv in self.processes().items():
            if argv[-1] == "roost-holder":
                key = Path(argv[-4]).name
                if any(entry.data.get("holder_pid") == process.pid for entry in self.journal(key)[:1]):
                    found[key] = process
        return found

    def cut_the_power(self):
        while living := list(self.processes()):
            kill(living)
        shutil.rmtree(self.roost.home.sockets, ignore_errors=True)


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    for process in processes:
        with suppress(ChildProcessError):
            wait_until_gone(process.pid)
