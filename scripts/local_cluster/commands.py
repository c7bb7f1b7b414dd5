"""usage: scripts/cluster up | run COMMAND... | down

A real Kubernetes of one node, in private namespaces, with images made of this machine's packages and this
clone. It needs root, Debian or Ubuntu, and micromamba.

  up    starts it
  run   runs a command in its network, with kubectl, KUBECONFIG, ROOST_TEST_NODE_ADDRESS,
        ROOST_TEST_RUNTIME_IMAGE and ROOST_TEST_WORKSPACE_IMAGE. If it isn't up, it is for that long.
  down  ends it and its pods

It has no registry, DNS, kube-proxy or dynamic volumes, and enforces no NetworkPolicy. Programs, images and
logs stay in $ROOST_CLUSTER_CACHE, or else in .tools/cluster."""

import json
import os
import signal
import subprocess
import sys
import time

from local_cluster.cgroups import hierarchies
from local_cluster.keeper import Keeper, keep
from local_cluster.layout import CACHE, CLONE, KUBECONFIG, LOGS, NODE_ADDRESS, READY, SCRIPT, STATE, fail


def main(arguments: list[str]) -> None:
    match arguments:
        case ["up"]:
            _up(outlasting=True)
        case ["run", *command] if command:
            sys.exit(_run(command))
        case ["down"]:
            _down()
        case ["_keep"]:
            keep()
        case ["_node"] if os.getpid() == 1:  # anywhere else, its mounts would cover the machine's folders
            from local_cluster.node import be_the_node

            be_the_node()
        case _:
            print(__doc__)
            sys.exit(0 if arguments == ["--help"] else 2)


def _ours() -> Keeper | None:
    keeper = Keeper.last()
    return keeper if keeper and keeper.lives() and keeper.clone == str(CLONE) else None


def _up(*, outlasting: bool) -> Keeper:
    if keeper := _ours():
        if not READY.exists():
            fail("This clone's cluster is still starting.", "Wait for the command that starts it.")
        return keeper
    if sys.platform != "linux" or os.getuid() != 0:
        fail("The local cluster needs root on Linux.", "Run it with sudo.")
    if not any("memory" in each.controllers for each in hierarchies()):
        fail(
            "The local cluster needs version 1 of cgroups, and this machine has only version 2.",
            "Use another cluster, such as kind's: `scripts/test-kubernetes --help` says how.",
        )
    CACHE.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    # Its own pipe, or a caller that reads ours would wait for the cluster's end.
    keeping = subprocess.Popen(
        [*([] if outlasting else ["setpriv", "--pdeathsig=TERM"]), str(SCRIPT), "_keep"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
    )
    try:
        keeper = _until_ready(keeping)
    except KeyboardInterrupt:
        keeping.terminate()
        keeping.wait()
        sys.exit(130)
    print(f"The cluster is up, after {time.monotonic() - began:.0f} s", file=sys.stderr)
    return keeper


def _until_ready(keeping: subprocess.Popen[bytes]) -> Keeper:
    assert keeping.stdout
    os.set_blocking(keeping.stdout.fileno(), False)
    while True:
        ended = keeping.poll() is not None
        print((keeping.stdout.read() or b"").decode(errors="replace"), end="", file=sys.stderr, flush=True)
        if ended:
            fail("The cluster did not start.", f"Its components' logs are in {LOGS}.")
        if (keeper := _ours()) and READY.exists():
            return keeper
        time.sleep(0.2)


def _run(command: list[str]) -> int:
    was_up = _ours()
    keeper = _up(outlasting=False)
    # A proxy of the machine's can't be reached from there.
    variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    variables |= json.loads(READY.read_text())
    variables["PATH"] = f"{STATE / 'bin'}:{os.environ['PATH']}"
    variables |= {"KUBECONFIG": str(KUBECONFIG), "ROOST_TEST_NODE_ADDRESS": NODE_ADDRESS}
    variables |= {"KUBECACHEDIR": str(STATE / "kubectl"), "ROOST_TEST_LOCAL_CLUSTER": "1"}
    signal.signal(signal.SIGINT, lambda *_: None)  # the command gets it too, and needs the cluster to tidy up
    try:
        return subprocess.call(
            ["nsenter", f"--target={keeper.in_namespaces}", "--net", *command], env=variables
        )
    finally:
        if not was_up:
            _down()


def _down() -> None:
    if keeper := _ours():
        os.kill(keeper.pid, signal.SIGTERM)
        while keeper.lives():
            time.sleep(0.1)
