"""What is done to roost. It all stays within the scratch folder, and the processes that work in it."""

import os
import random
import shutil
import socket
import time
from contextlib import ExitStack, contextmanager, suppress

from roost.holder import protocol
from tests.faults.stage import kill

_HOUR = 3600
_PAGE = 4096
_LONGEST_LOOK = 5  # seconds, for a moment that may not come


class Faults:
    def __init__(self, stage, ledger, seed, disk):
        """`disk` is the top of a small file system that has the scratch folder, and nothing else."""
        assert os.path.ismount(disk)
        assert shutil.disk_usage(disk).total < 2**30
        self._stage, self._ledger, self._disk = stage, ledger, disk
        self._chance = random.Random(f"{seed} faults")
        self._stalled = ExitStack()
        self.kills = 0  # of servers and holders
        self.story = []

    def strike(self):
        """Each kind, in any order. It leaves a server, room on the disk, and clients stalled."""
        deck = [
            *(self.kill_the_server, self.kill_the_server_as_it_recovers, self.kill_the_server_on_a_full_disk),
            *(self.kill_a_holder,) * 4,
            *(self.kill_the_steward, self.fill_the_disk, self.stall_clients, self.move_the_clock),
        ]
        self._chance.shuffle(deck)
        for fault in deck:
            self._pause(0.1, 1)
            self.story.append(f"{time.strftime('%T')} {fault.__name__}")
            fault()
        self._stage.set_clock(0)

    def let_clients_go(self):
        self._stalled.close()

    def kill_the_server(self):
        self._kill_servers()
        self._stage.start_server()

    def kill_the_server_as_it_recovers(self):
        """It notes its port just before that. Until then it only imports."""
        port = self._stage.home / "port"
        before = port.stat().st_mtime_ns
        self._kill_servers()
        with self._stage.begin_a_server():
            _look_for(lambda: port.stat().st_mtime_ns != before)
            self._pause(0, 0.3)
            self._kill_servers()
        self._stage.start_server()

    def kill_the_server_on_a_full_disk(self):
        with self._full_disk():
            self._pause(0, 1)
            self._kill_servers()
            self._stage.start_server(may_refuse=True)
            self._pause(0, 0.3)
        self._stage.start_server()

    def kill_a_holder(self):
        if holders := _look_for(self._stage.holders):
            key = sorted(holders)[int(self._chance.random() * len(holders))]
            self._ledger.killed.add(key)
            self.story[-1] += f" of {key}"
            kill([holders[key]])
            self.kills += 1

    def kill_the_steward(self):
        kill([each for each, argv in self._stage.processes().items() if "roost.steward" in " ".join(argv)])

    def fill_the_disk(self):
        with self._full_disk():
            self._pause(0.5, 2)

    def stall_clients(self):
        """They read nothing of a stream or a terminal, or stop in the middle of a request."""
        sockets, head = self._stage.roost.home.sockets, "HTTP/1.1\r\nHost: localhost\r\n"
        requests = [
            f"GET /api/v1/events/stream {head}\r\n",
            f"POST /api/v1/tasks {head}Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{{",
            f"GET /api/v1/sessions {head}",
        ]
        for process in self._stage.rows("SELECT * FROM processes WHERE kind = 'agent' AND ended IS NULL"):
            requests.append(f"GET /api/v1/sessions/{process['session_id']}/logs?follow=true {head}\r\n")
            if process["terminal"]:
                self._stall(
                    f"{sockets}/{process['id']}", protocol.opening(protocol.ATTACH, columns=120, rows=40)
                )
        for request in requests:
            self._stall(self._stage.roost.home.server_socket, request.encode())

    def move_the_clock(self):
        ahead = self._chance.choice([-2 * _HOUR, -45, 45, 2 * _HOUR])
        self.story[-1] += f" by {ahead} s"
        self._stage.set_clock(ahead)

    def _kill_servers(self):
        while servers := self._stage.servers():  # one may just have forked
            kill(servers)
        self.kills += 1

    def _stall(self, path, sent):
        client = self._stalled.enter_context(socket.socket(socket.AF_UNIX))
        with suppress(OSError):  # its holder has just gone
            client.connect(path)
            client.sendall(sent)

    @contextmanager
    def _full_disk(self):
        """A few pages may be left, so that it isn't always a request's first write that fails."""
        filler, left = self._disk / "filler", self._chance.choice([0, 2, 8, 32, 64]) * _PAGE
        try:
            with filler.open("wb") as file:
                while (more := shutil.disk_usage(self._disk).free - left) > 0:
                    with suppress(OSError):  # something else has taken a page meanwhile
                        os.posix_fallocate(file.fileno(), filler.stat().st_size, min(more, 2**22))
            yield
        finally:
            filler.unlink()

    def _pause(self, least, most):
        time.sleep(self._chance.uniform(least, most))


def _look_for(find):
    deadline = time.monotonic() + _LONGEST_LOOK
    while not (found := find()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return found
