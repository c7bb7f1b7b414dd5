"""The pod that is asked for. It holds no secret: those reach a process over the connection."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from roost.model import kubernetes_settings as chosen
from roost.model.errors import Refusal
from roost.model.setting_types import Settings
from roost.places.kubernetes.layout import CONTAINER, HOME, PYTHON, TOOLS, WORKSPACE

_SERVER, _WORKTREE, _INCARNATION = "roost/server", "roost/worktree", "roost/incarnation"
_RESOURCES = {
    "cpu": (chosen.CPU_REQUEST, chosen.CPU_LIMIT),
    "memory": (chosen.MEMORY_REQUEST, chosen.MEMORY_LIMIT),
    "ephemeral-storage": (chosen.DISK_REQUEST, chosen.DISK_LIMIT),
}

# Holders become its children. Only a signal from outside the pod has the sender 0, so an agent's
# `pkill python3` doesn't end the workspace.
FIRST_PROCESS = """\
import contextlib, os, signal
awaited = {signal.SIGCHLD, signal.SIGTERM, signal.SIGINT}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
while (came := signal.sigwaitinfo(awaited)).si_signo != signal.SIGTERM or came.si_pid:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
"""


@dataclass(frozen=True)
class Identity:
    server: str
    worktree: str
    incarnation: int

    @property
    def name(self) -> str:
        return f"roost-{self.server}-{self.worktree}-{self.incarnation}"

    @property
    def labels(self) -> dict[str, str]:
        return {
            "app.kubernetes.io/name": "roost-workspace",
            "app.kubernetes.io/managed-by": "roost",
            _SERVER: self.server,
            _WORKTREE: self.worktree,
            _INCARNATION: str(self.incarnation),
        }


def selector_of(server: str) -> str:
    return f"{_SERVER}={server}"


def identity_of(pod: Mapping[str, Any]) -> Identity | None:
    """None for a pod that roost did not make, such as someone's copy of one."""
    labels = pod["metadata"].get("labels", {})
    if not re.fullmatch(r"[0-9]+", number := labels.get(_INCARNATION, "")):
        return None
    identity = Identity(labels.get(_SERVER, ""), labels.get(_WORKTREE, ""), int(number))
    return identity if identity.name == pod["metadata"]["name"] else None


def manifest(identity: Identity, settings: Settings) -> dict[str, Any]:
    """It meets the Pod Security Standard "restricted"."""
    for image in (chosen.POD_IMAGE, chosen.RUNTIME_IMAGE):
        if not settings[image]:
            raise Refusal(
                f"The place kubernetes is not set up: {image.key} is empty.",
                hint=f"Run `roost config set {image.key} IMAGE`. docs/kubernetes.md says what it needs.",
            )
    user, pull_secret = settings[chosen.POD_USER], settings[chosen.PULL_SECRET]
    unpacking = {
        **_container("runtime", settings[chosen.RUNTIME_IMAGE], settings),
        "command": ["roost-unpack", TOOLS],
        "volumeMounts": [{"name": "tools", "mountPath": TOOLS}],
    }
    workspace = {
        **_container(CONTAINER, settings[chosen.POD_IMAGE], settings),
        "command": [PYTHON, "-I", "-S", "-c", FIRST_PROCESS],
        "workingDir": WORKSPACE,
        "env": [{"name": "HOME", "value": HOME}],
        "volumeMounts": [
            {"name": "tools", "mountPath": TOOLS, "readOnly": True},
            {"name": "workspace", "mountPath": WORKSPACE},
            {"name": "home", "mountPath": HOME},
        ],
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": identity.name, "labels": identity.labels},
        "spec": {
            "restartPolicy": "Never",  # a restart would have the files and none of the processes
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "terminationGracePeriodSeconds": math.ceil(settings[chosen.POD_GRACE]),
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": user,
                "runAsGroup": user,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "imagePullSecrets": [{"name": pull_secret}] if pull_secret else [],
            "initContainers": [unpacking],
            "containers": [workspace],
            "volumes": [{"name": name, "emptyDir": {}} for name in ("tools", "workspace", "home")],
        },
    }


def _container(name: str, image: str, settings: Settings) -> dict[str, Any]:
    requests = {  # whoever lowers a limit needn't lower its request too
        resource: min((settings[each] for each in pair), key=chosen.amount_of)
        for resource, pair in _RESOURCES.items()
    }
    limits = {resource: settings[limit] for resource, (_, limit) in _RESOURCES.items()}
    return {
        "name": name,
        "image": image,
        **({"imagePullPolicy": policy} if (policy := settings[chosen.PULL_POLICY]) else {}),
        "resources": {"requests": requests, "limits": limits},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
