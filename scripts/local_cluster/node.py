"""The first process in the cluster's namespaces. It starts the components, and they all end with it."""

import json
import os
import subprocess
import time
from pathlib import Path

import tomlkit

from local_cluster import images, layers
from local_cluster.layout import (
    CACHE,
    CONTAINERD_SOCKET,
    DEBIAN,
    KUBECONFIG,
    KUBERNETES,
    LOGS,
    NODE_ADDRESS,
    NODE_NAME,
    POD_RANGE,
    READY,
    SERVICE_RANGE,
    STATE,
    VERSION,
    fail,
)
from local_cluster.seclusion import seclude

_PKI = STATE / "pki"
_PATIENCE = 240  # seconds for each step, on a busy machine


class Components:
    def __init__(self) -> None:
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, program: str, *flags: str) -> None:
        with (LOGS / f"{program}.log").open("w") as log:
            self._running[program] = subprocess.Popen([program, *flags], stdout=log, stderr=log)

    def wait_for(self, what: str, *question: str) -> None:
        """Until the command succeeds."""
        deadline = time.monotonic() + _PATIENCE
        while subprocess.run(question, capture_output=True).returncode:
            for name, process in self._running.items():
                if process.poll() is not None:
                    fail(f"{name} has ended.", f"Read {LOGS / name}.log.")
            if time.monotonic() > deadline:
                fail(f"{what} did not get ready.", f"Read the logs in {LOGS}.")
            time.sleep(1)


def be_the_node() -> None:
    folders = (KUBERNETES / "bin", DEBIAN / "usr/bin", DEBIAN / "usr/sbin", os.environ["PATH"])
    os.environ.update(PATH=":".join(map(str, folders)), KUBECONFIG=str(KUBECONFIG), HOME=str(STATE))
    debian_files = layers.debian_files()  # while /var/lib is still the machine's
    seclude()
    components = Components()
    _start_containerd(components)
    _start_api(components)
    components.wait_for("containerd", "ctr", "version")
    variables = images.load(debian_files)
    components.wait_for("The API server", "kubectl", "get", "--raw=/readyz")
    _start_controllers(components)
    _start_kubelet(components)
    components.wait_for("The node", "kubectl", "wait", "--for=condition=Ready", f"node/{NODE_NAME}")
    components.wait_for("The controller manager", "kubectl", "get", "serviceaccount", "default")
    READY.with_suffix(".draft").write_text(json.dumps(variables))
    READY.with_suffix(".draft").rename(READY)
    while True:
        os.wait()  # every orphan in the namespace becomes this process's child


def _start_api(components: Components) -> None:
    components.start("etcd", "--data-dir=/run/etcd")
    shared = [f"--cert-dir={_PKI}", f"--kubernetes-version=v{VERSION}"]
    shared.append(f"--apiserver-advertise-address={NODE_ADDRESS}")
    kubeconfig = ["kubeconfig", "super-admin", f"--kubeconfig-dir={STATE}", "--apiserver-bind-port=443"]
    for phase in (["certs", "all"], kubeconfig):
        subprocess.run(["kubeadm", "init", "phase", *phase, *shared], check=True, stdout=subprocess.DEVNULL)
    components.start(
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        f"--advertise-address={NODE_ADDRESS}",
        "--secure-port=443",
        f"--tls-cert-file={_PKI}/apiserver.crt",
        f"--tls-private-key-file={_PKI}/apiserver.key",
        f"--client-ca-file={_PKI}/ca.crt",
        f"--service-account-key-file={_PKI}/sa.pub",
        f"--service-account-signing-key-file={_PKI}/sa.key",
        "--service-account-issuer=https://kubernetes.default.svc",
        f"--service-cluster-ip-range={SERVICE_RANGE}",
        "--authorization-mode=RBAC",
        f"--kubelet-client-certificate={_PKI}/apiserver-kubelet-client.crt",
        f"--kubelet-client-key={_PKI}/apiserver-kubelet-client.key",
        "--kubelet-preferred-address-types=InternalIP",
    )


def _start_controllers(components: Components) -> None:
    # Without it, logs and exec are forbidden.
    binding = ["--clusterrole=system:kubelet-api-admin", "--user=kube-apiserver-kubelet-client"]
    create = ["kubectl", "create", "clusterrolebinding", "api-to-kubelet", *binding]
    subprocess.run(create, check=True, stdout=subprocess.DEVNULL)
    shared = (f"--kubeconfig={KUBECONFIG}", "--leader-elect=false", "--secure-port=0")
    components.start("kube-scheduler", *shared)
    components.start(
        "kube-controller-manager",
        *shared,
        f"--service-account-private-key-file={_PKI}/sa.key",
        f"--root-ca-file={_PKI}/ca.crt",
        f"--flex-volume-plugin-dir={STATE}/volume-plugins",
    )


def _start_containerd(components: Components) -> None:
    addresses = {"type": "host-local", "subnet": POD_RANGE, "routes": [{"dst": "0.0.0.0/0"}]}
    bridge = {"type": "bridge", "bridge": "pods", "isGateway": True, "ipam": addresses}
    network = {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]}
    networks = _write("networks/pods.conflist", json.dumps(network)).parent
    cri = {
        "sandbox_image": images.PAUSE,
        "restrict_oom_score_adj": True,  # a negative score takes a capability that root may lack
        "disable_apparmor": True,  # its profile would be loaded for the whole machine
        "cni": {"bin_dir": str(DEBIAN / "usr/lib/cni"), "conf_dir": str(networks)},
    }
    plugins = {"io.containerd.grpc.v1.cri": cri, "io.containerd.internal.v1.opt": {"path": f"{STATE}/opt"}}
    settings = {"version": 2, "root": str(CACHE / "containerd"), "plugins": plugins}
    components.start("containerd", f"--config={_write('containerd.toml', tomlkit.dumps(settings))}")


def _start_kubelet(components: Components) -> None:
    settings = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "containerRuntimeEndpoint": f"unix://{CONTAINERD_SOCKET}",
        "authentication": {"x509": {"clientCAFile": f"{_PKI}/ca.crt"}},
        "cgroupDriver": "cgroupfs",
        "protectKernelDefaults": True,
        "failSwapOn": False,
        "oomScoreAdj": 0,
        "maxOpenFiles": os.sysconf("SC_OPEN_MAX"),
        "resolvConf": "",
        "makeIPTablesUtilChains": False,
        "volumePluginDir": f"{STATE}/volume-plugins",
        "imageGCHighThresholdPercent": 100,  # there is no registry to fetch an image from again
        "evictionHard": {"memory.available": "100Mi"},
    }
    file = _write("kubelet.json", json.dumps(settings))
    components.start("kubelet", f"--node-ip={NODE_ADDRESS}", f"--kubeconfig={KUBECONFIG}", f"--config={file}")


def _write(name: str, text: str) -> Path:
    file = STATE / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    return file
