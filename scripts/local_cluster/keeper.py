"""The process outside the namespaces. It lives as long as the cluster, and then removes all traces."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from local_cluster import cgroups
from local_cluster.layout import CACHE, CLONE, KEEPER, KUBERNETES, LOCK, LOGS, SCRIPT, STATE
from local_cluster.programs import fetch_programs

_NAMESPACES = ["--net", "--mount", "--pid", "--uts", "--ipc", "--cgroup"]
_ENDINGS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}


@dataclass(frozen=True)
class Keeper:
    pid: int
    started: float  # since process ids get reused
    clone: str
    in_namespaces: int
    cgroups: list[str]

    @staticmethod
    def last() -> "Keeper | None":
        try:
            return Keeper(**json.loads(KEEPER.read_text()))
        except (OSError, ValueError):
            return None

    def lives(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            return bool(abs(process.create_time() - self.started) < 2 and process.status() != "zombie")
        except psutil.NoSuchProcess:
            return False


def keep() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with LOCK.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for the other cluster in {CACHE} to go down", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        _clear_away()  # after a keeper that was killed
        fetch_programs()
        try:
            _run_node()
        finally:
            _clear_away()


def _run_node() -> None:
    LOGS.mkdir(exist_ok=True)
    STATE.mkdir(mode=0o700)
    (STATE / "bin").mkdir()
    (STATE / "bin" / "kubectl").symlink_to(KUBERNETES / "bin" / "kubectl")
    signal.pthread_sigmask(signal.SIG_BLOCK, {*_ENDINGS, signal.SIGCHLD})
    own = cgroups.make(f"roost-cluster-{zlib.crc32(bytes(CACHE)):08x}")

    def enter() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        cgroups.join(own)

    unshare = ["unshare", *_NAMESPACES, "--fork", "--kill-child", "--mount-proc", str(SCRIPT), "_node"]
    node = subprocess.Popen(
        ["setpriv", "--pdeathsig=KILL", *unshare],
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "ROOST_CLUSTER_CACHE": str(CACHE)},
        preexec_fn=enter,
    )
    started = psutil.Process().create_time()
    KEEPER.write_text(
        json.dumps(asdict(Keeper(os.getpid(), started, str(CLONE), node.pid, [*map(str, own)])))
    )
    while signal.sigwait({*_ENDINGS, signal.SIGCHLD}) == signal.SIGCHLD and node.poll() is None:
        pass
    node.kill()
    node.wait()


def _clear_away() -> None:
    if keeper := Keeper.last():
        cgroups.remove([Path(cgroup) for cgroup in keeper.cgroups])
    shutil.rmtree(STATE, ignore_errors=True)
