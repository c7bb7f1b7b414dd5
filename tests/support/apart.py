"""A place that shares no path and no git directory with the server, as a sandbox or a pod would not.

Its steward and holders run in a mount namespace. There the server's home and sockets are hidden, and
so is each repository from the moment it is lent, with all its checkouts. The place's own files are
on a tmpfs that only the namespace sees.

    roost.server.main.main(places={**PLACES, "apart": Apart})

The namespace outlives the server, until `tear_down(home)`, which the `roost` fixture calls.
"""

import asyncio
import contextlib
import copy
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil

from roost.git import bundles, repository
from roost.holder.commands import bridge_command, holder_command, hook_command
from roost.model.errors import Refusal
from roost.model.processes import Address
from roost.places.environments import terminal_and_locale
from roost.places.holder_start import start_holder
from roost.places.loopback import connect_to_loopback
from roost.places.runtime import Runtime
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command

_CHECKOUT = Path(__file__).parents[2]

# The sleep holds the namespace open; it ends by itself after a test that was killed.
_SET_UP = """
set -e
root=$1 runtime=$2; shift 2
mount -t tmpfs apart "$root"
cp -R "$runtime" "$root/runtime"
mkdir -m 700 "$root/home" "$root/records" "$root/sockets"
for hidden; do mount -t tmpfs -o ro hidden "$hidden"; done
(sleep 3600 </dev/null >/dev/null 2>&1 & echo $!)
"""
_HIDE = (
    'for path; do [ -z "$(ls -A "$path" 2>/dev/null)" ] || mount -t tmpfs -o ro hidden "$path" || exit; done'
)

# Its stdin is a socket to the server. The first line that it sends is a refusal, or empty.
_RELAY = """
import contextlib, json, socket, sys, threading
sys.path.insert(0, sys.argv[1])
from roost.holder.dial import dial
from roost.model.errors import Refusal
from roost.model.processes import Address

def pump(source, sink):
    with contextlib.suppress(OSError):
        while chunk := source.recv(1 << 16):
            sink.sendall(chunk)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)

server = socket.socket(fileno=0)
try:
    holder = dial(Address(*sys.argv[2:]))
except Refusal as refusal:
    server.sendall(json.dumps(refusal.to_json()).encode() + b"\\n")
else:
    server.sendall(b"\\n")
    threading.Thread(target=pump, args=(server, holder), daemon=True).start()
    pump(holder, server)
"""


class Apart:
    local = False
    on_this_machine = False
    shares_loopback = True
    lasts = True
    tenancy = None

    def __init__(self, home):
        """Joins the namespace of an earlier `Apart(home)`, if that is still there."""
        self.root = _root(home)
        self.python = str(Path(sys.executable).resolve())
        self._runtime = f"{self.root}/runtime"
        self._keeper = _keeper(home) or _set_up(home)
        self.steward = StewardLink(self.inside(*steward_command(self.python, self._runtime)))
        self._library = self.run("find", self._runtime, "-name", "libghostty-vt*").strip() or None

    def inside(self, *argv):
        """The command line that runs `argv` in the namespace, without the caller's environment."""
        enter = ["nsenter", f"--target={self._keeper}", "--user", "--mount", "--preserve-credentials"]
        return [*enter, "env", "-i", f"PATH={os.environ['PATH']}", f"HOME={self.root}/home", *map(str, argv)]

    def run(self, *argv):
        """For a test to look at or edit the place's files. Returns stdout."""
        return _output(self.inside(*argv))

    def worktree_path(self, project, worktree, key):
        return f"{self.root}/worktrees/{project}/{worktree}"

    def place_of(self, site):
        place = copy.copy(self)
        place._site = site
        return place

    async def get_ready(self, callers):
        pass

    async def demolish(self):
        await self.steward.remove_folder(self._site.path)

    def environment(self, callers):
        return {"PATH": os.defpath, "HOME": f"{self.root}/home", **terminal_and_locale(callers)}

    def trash_path(self, key):
        return f"{self.root}/trash/{key}"

    def scratch_path(self, key):
        return f"{self.root}/scratch/{key}"

    def path_outside(self, path):
        return None

    def address(self, process_id):
        return Address(f"{self.root}/records/{process_id}", f"{self.root}/sockets/{process_id}")

    def hook_command(self, address):
        return hook_command(self.python, self._runtime, address)

    def bridge_command(self, address):
        return bridge_command(self.python, self._runtime, address)

    async def start(self, address, spec):
        await start_holder(
            self.inside(*holder_command(self.python, self._runtime, address, self._library)), spec
        )

    async def dial(self, address):
        argv = self.inside(
            self.python, "-I", "-S", "-c", _RELAY, self._runtime, address.record, address.socket
        )
        reader, writer = await asyncio.open_unix_connection(sock=_connected_to(argv))
        if (first := await reader.readline()) != b"\n":
            writer.close()
            raise Refusal.from_json(json.loads(first)) if first else ConnectionResetError("The relay ended.")
        return reader, writer

    async def connect(self, port):
        return await connect_to_loopback(port)

    async def lend(self, git_dir, commits, key):
        await asyncio.to_thread(self._hide, git_dir)
        lent = f"{self.root}/repositories/{key}"
        await self.steward.import_bundle(lent, await asyncio.to_thread(bundles.make, git_dir, commits))
        return lent

    async def collect(self, checkout, commit, git_dir):
        await asyncio.to_thread(bundles.fetch, git_dir, await self.steward.export_bundle(checkout, commit))

    async def sweep(self, settings, is_wanted):
        pass

    async def close(self):
        await self.steward.close()

    def _hide(self, git_dir):
        self.run("sh", "-c", _HIDE, "sh", *repository.checkouts(git_dir), git_dir)


def start_server(roost):
    """One that has this place, and `fleeting`."""
    command = [sys.executable, "-m", "tests.support.apart_server", "--detach", "roost-server"]
    with open(roost.scratch / "server.err", "a") as errors:
        told = subprocess.check_output(command, cwd=_CHECKOUT, env=roost.environment, stderr=errors)
    assert told == b"{}\n"


def tear_down(home):
    """End every process in the namespace, which takes the place's files with it. Safe if there is none."""
    if keeper := _keeper(home):
        namespace = namespace_of(keeper)
        # The keeper goes last: while it lives, no other namespace can be given this one's number.
        while others := [pid for pid in psutil.pids() if pid != keeper and namespace_of(pid) == namespace]:
            kill(others)
        kill([keeper])
    shutil.rmtree(_root(home), ignore_errors=True)


def _root(home):
    """Outside the namespace, it holds only the note that names the keeper."""
    return f"{home.sockets}-apart"


def _set_up(home):
    home.make()
    root = _root(home)
    os.makedirs(root, exist_ok=True)
    keeper = make_namespace(home, root)
    Path(root, "keeper").write_text(json.dumps([keeper, namespace_of(keeper)]))
    return keeper


def make_namespace(home, root):
    """Returns the pid of the process that keeps it."""
    with contextlib.ExitStack() as stack:
        runtime = Runtime(Path(home.path("runtime")))
        stack.callback(runtime.release)
        arguments = [root, str(runtime.folder), home.folder, home.sockets]
        return int(_output(["unshare", "--map-root-user", "--mount", "sh", "-c", _SET_UP, "sh", *arguments]))


def _keeper(home):
    try:
        pid, namespace = json.loads(Path(_root(home), "keeper").read_text())
    except FileNotFoundError:
        return None
    return pid if namespace and namespace_of(pid) == namespace else None


def namespace_of(pid):
    try:
        return os.readlink(f"/proc/{pid}/ns/mnt")
    except OSError:
        return None


def kill(pids):
    for pid in pids:
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(pid).kill()


def _output(argv):
    done = subprocess.run(
        argv, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True
    )
    assert done.returncode == 0, done.stderr
    return os.fsdecode(done.stdout)


def _connected_to(argv):
    ours, theirs = socket.socketpair()
    with theirs:
        relay = subprocess.Popen(argv, stdin=theirs, stdout=subprocess.DEVNULL)
    threading.Thread(target=relay.wait, daemon=True).start()
    return ours
