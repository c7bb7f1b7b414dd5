"""A scratch namespace in the cluster that `scripts/test-kubernetes` names.

It admits only "restricted" pods, and roost acts there with no more rights than its manual asks for.
"""

import json
import os
import secrets
import socket
import subprocess
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from tests.support.cli import PATIENCE
from tests.support.containers import eventually

KUBERNETES = pytest.param("kubernetes", marks=pytest.mark.cluster)
_NEEDED = ("ROOST_TEST_NODE_ADDRESS", "ROOST_TEST_RUNTIME_IMAGE", "ROOST_TEST_WORKSPACE_IMAGE")


class Cluster:
    def __init__(self):
        missing = [name for name in _NEEDED if not os.environ.get(name)]
        assert not missing, f"Set {', '.join(missing)}. `scripts/test-kubernetes --help` says to what."
        self.our_address, self._runtime_image, self._workspace_image = map(os.environ.get, _NEEDED)
        self.namespace = f"roost-test-{secrets.token_hex(4)}"
        self.kubectl("create", "namespace", self.namespace)
        self.kubectl("label", "namespace", self.namespace, "pod-security.kubernetes.io/enforce=restricted")
        self.kubectl("create", "serviceaccount", "roost")
        rules = [
            {"apiGroups": [""], "resources": ["pods"], "verbs": ["create", "get", "list", "delete"]},
            {"apiGroups": [""], "resources": ["pods/exec"], "verbs": ["create", "get"]},
        ]
        role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "roost"}}
        self.create({**role, "rules": rules})
        self.kubectl(
            "create", "rolebinding", "roost", "--role=roost", f"--serviceaccount={self.namespace}:roost"
        )
        self.kubectl("wait", "--for=create", "serviceaccount/default")
        self._token = self.kubectl("create", "token", "roost").strip()
        seen = json.loads(self.kubectl("config", "view", "--minify", "--flatten", "--output=json"))
        self.api = seen["clusters"][0]["cluster"]

    def equip(self, roost, api=None):
        kubeconfig = {
            "clusters": [{"name": "test", "cluster": api or self.api}],
            "users": [{"name": "roost", "user": {"token": self._token}}],
            "contexts": [
                {"name": "test", "context": {"cluster": "test", "user": "roost", "namespace": self.namespace}}
            ],
            "current-context": "test",
        }
        (file := roost.scratch / "kubeconfig").write_text(json.dumps(kubeconfig))
        roost.configure(
            f'kubernetes.kubeconfig = "{file}"\nkubernetes.cpu_request = "10m"\n'
            f'kubernetes.memory_request = "64Mi"\nkubernetes.image = "{self._workspace_image}"\n'
            f'kubernetes.runtime_image = "{self._runtime_image}"'
        )

    def kubectl(self, *arguments, stdin=""):
        argv = ["kubectl", f"--namespace={self.namespace}", *arguments]
        done = subprocess.run(
            argv, input=stdin, capture_output=True, text=True, timeout=PATIENCE, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def create(self, manifest):
        self.kubectl("create", "--filename=-", stdin=json.dumps(manifest))

    def pods(self):
        """By name, without those that are being deleted."""
        listed = json.loads(self.kubectl("get", "pods", "--output=json"))["items"]
        return {pod["metadata"]["name"]: pod for pod in listed if "deletionTimestamp" not in pod["metadata"]}

    def only_pod(self):
        eventually(lambda: len(self.pods()) == 1)
        return next(iter(self.pods()))

    def shell(self, command):
        """In the only pod, and without roost."""
        return self.kubectl("exec", self.only_pod(), "--container=workspace", "--", "sh", "-c", command)

    def clear(self):
        self.kubectl("delete", "pods", "--all", "--wait=false")

    def close(self):
        self.kubectl("delete", "namespace", self.namespace, "--wait=false")


class Wire:
    """A way to the cluster's API that can be cut."""

    def __init__(self, api):
        url = urlsplit(api["server"])
        self._far = (url.hostname, url.port or 443)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._open, self._is_cut = [], False
        near = f"https://127.0.0.1:{self._listener.getsockname()[1]}{url.path}"
        self.api = {"tls-server-name": url.hostname, **api, "server": near}
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_cut = True
        while self._open:
            with suppress(OSError), self._open.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._is_cut = False

    def close(self):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if self._is_cut:
                    near.close()
                    continue
                self._open += (near, far := socket.create_connection(self._far))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_pump, args=ends, daemon=True).start()


def _pump(source, sink):
    with suppress(OSError):
        while chunk := source.recv(2**16):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)
