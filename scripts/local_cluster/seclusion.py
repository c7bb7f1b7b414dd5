"""Run in the new namespaces before anything else, so that Kubernetes changes nothing of the machine's."""

import socket
import subprocess
from pathlib import Path

from local_cluster.cgroups import hierarchies
from local_cluster.layout import API_SERVICE_ADDRESS, NODE_ADDRESS, NODE_NAME, STATE

# No namespace contains these, and the kubelet insists on them. It is shown files that say so.
_KUBELETS_SYSCTLS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/keys/root_maxbytes": 25_000_000,
}


def seclude() -> None:
    socket.sethostname(NODE_NAME)
    _nest_cgroups()
    _mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", "/run")
    for folder in ("var/lib", "var/log"):
        (STATE / folder).mkdir(parents=True)
        _mount("--bind", STATE / folder, f"/{folder}")
    _mount("--make-rshared", "/")  # among these namespaces only: `unshare` has cut the ties to the machine's
    _shield_sysctls()
    _make_network()


def _nest_cgroups() -> None:
    """Mounted afresh, each hierarchy has the cluster's cgroup as its root."""
    known = hierarchies()
    _mount("-t", "sysfs", "sysfs", "/sys")
    _mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", "/sys/fs/cgroup")
    for each in known:
        each.mount_point.mkdir()
        if not each.controllers:
            _mount("-t", "cgroup2", "cgroup2", each.mount_point)
        else:
            options = f"none,{each.controllers}" if each.controllers.startswith("name=") else each.controllers
            _mount("-t", "cgroup", "-o", options, "cgroup", each.mount_point)


def _shield_sysctls() -> None:
    for folder in ("/proc/sys/vm", "/proc/sys/kernel"):
        _mount("--bind", "-o", "ro", folder, folder)
    for name, value in _KUBELETS_SYSCTLS.items():
        stand_in = Path("/run", name.replace("/", "."))
        stand_in.write_text(f"{value}\n")
        _mount("--bind", stand_in, f"/proc/sys/{name}")


def _make_network() -> None:
    """The bridge leads nowhere. With the API's Service address on it, pods reach that with no kube-proxy."""
    commands = f"""\
link set lo up
link add node type bridge
address add {NODE_ADDRESS}/24 dev node
address add {API_SERVICE_ADDRESS}/32 dev node
link set node up
route add default dev node
"""
    subprocess.run(["ip", "-batch", "-"], input=commands, text=True, check=True)


def _mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", "--no-mtab", *arguments], check=True)
