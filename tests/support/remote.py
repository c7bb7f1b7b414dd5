"""A second machine for a scratch roost: a user with a home and a clone of their own, who logs in."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from roost.client.line import Line
from tests.support.cli import PATIENCE, Cli
from tests.support.nginx import free_port
from tests.support.repos import NO_CONFIG, git


@contextmanager
def git_remote(folder, source):
    """Serves a bare copy of `source` on loopback, pushes too. Yields its URL."""
    folder.mkdir()
    git(folder, "clone", "--bare", source, "app.git")
    port = free_port()
    # Not `git daemon`, which would run it as a child that outlives a kill.
    program = Path(git(folder, "--exec-path"), "git-daemon")
    flags = "--verbose --export-all --enable=receive-pack --listen=127.0.0.1"
    argv = [program, *flags.split(), f"--port={port}", f"--base-path={folder}"]
    environment = {"PATH": os.environ["PATH"], **NO_CONFIG}
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True, env=environment) as daemon:
        try:
            said = daemon.stderr.readline()
            assert "Ready to rumble" in said, said
            yield f"git://127.0.0.1:{port}/app.git"
        finally:
            daemon.kill()


class Laptop(Cli):
    """Its repository is a clone of `origin`."""

    def __init__(self, scratch, path, origin):
        super().__init__(scratch, path)
        self.repo = self.scratch / "clone"
        git(self.scratch, "clone", origin, self.repo)

    @property
    def has_had_a_server(self):
        return Path(self.home.server_lock).exists()


def begin_login(laptop, url, *flags):
    """Returns the command, which waits, and the page that it has named."""
    command = laptop.start("login", url, *flags, text=True)
    said = command.stdout.readline()
    page = re.search(r"\S+/login/\S+", said)
    assert page, said + command.stderr.read()
    return command, page[0]


def log_in(laptop, roost, url=None, *flags):
    """Approved by the server's own user."""
    command, page = begin_login(laptop, url or roost.json("server", "start")["url"], *flags)
    decide(roost, page, "approve")
    assert command.wait(PATIENCE) == 0, command.stderr.read()


def decide(roost, page, verb):
    line = Line(roost.home, starts_server=False, patience=PATIENCE)
    return line.json("POST", f"/logins/{page.rpartition('/')[2]}/{verb}")


# It hands a listener of its network to the test, and raises and lowers that network's only interface.
_KEEPER = """
import fcntl, socket, struct, sys
test = socket.socket(fileno=0)
def set_flags(flags):
    fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", flags))
set_flags(1)
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
socket.send_fds(test, [b"."], [listener.fileno()])
while order := test.recv(1):
    set_flags(order[0])
    test.send(b".")
"""
_HIDE = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
_ENTER = 'exec nsenter --target "$0" --user --net --mount --preserve-credentials env -C "$PWD" "$@"'


class FarLaptop(Laptop):
    """On a network of its own, where the server's home and sockets are hidden. One port leads out."""

    def __init__(self, scratch, path, origin, roost, port):
        super().__init__(scratch, path, origin)
        self._port, self._carried = port, []
        self._orders, theirs = socket.socketpair()
        hidden = roost.home.folder, roost.home.sockets
        apart = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", _HIDE, "sh", *hidden]
        with theirs:
            self._keeper = subprocess.Popen([*apart, sys.executable, "-c", _KEEPER, str(port)], stdin=theirs)
        descriptors = socket.recv_fds(self._orders, 1, 1)[1]
        assert descriptors, "This test needs user, network and mount namespaces."
        self._listener = socket.socket(fileno=descriptors[0])
        threading.Thread(target=self._accept, daemon=True).start()

    def inside(self, *argv):
        return ["sh", "-c", _ENTER, str(self._keeper.pid), *map(str, argv)]

    def argv(self, *arguments):
        return self.inside(*super().argv(*arguments))

    @contextmanager
    def offline(self):
        """No packet gets through, and nothing tells it so. What was open is gone afterwards."""
        self._set_interface(0)
        self._drop_connections()
        yield
        self._set_interface(1)

    def close(self):
        super().close()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._drop_connections()
        for each in (self._listener, self._orders):
            each.close()
        self._keeper.wait(PATIENCE)

    def _set_interface(self, flags):
        self._orders.send(bytes([flags]))
        self._orders.recv(1)

    def _drop_connections(self):
        while self._carried:
            with self._carried.pop() as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._carried += ends
                for source, sink in (ends, ends[::-1]):
                    threading.Thread(target=_carry, args=(source, sink), daemon=True).start()


def _carry(source, sink):
    with suppress(OSError):
        while chunk := source.recv(2**16):
            sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
