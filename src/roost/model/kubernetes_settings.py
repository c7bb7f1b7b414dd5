"""The settings of the `kubernetes` place."""

import re

from roost.model.errors import Invalid
from roost.model.setting_types import Setting, Value

_QUANTITY = re.compile(r"([0-9]+(?:\.[0-9]+)?)(m|k|[MGT]|[KMGT]i)?")
_UNITS: dict[str, float] = {
    "m": 0.001,
    **{unit: 1000**power for power, unit in enumerate(("", "k", "M", "G", "T"))},
    **{unit: 1024**power for power, unit in enumerate(("Ki", "Mi", "Gi", "Ti"), 1)},
}
_PULL_POLICIES = ("Always", "IfNotPresent", "Never")


def amount_of(quantity: str) -> float:
    if not (match := _QUANTITY.fullmatch(quantity)) or not float(match[1]):
        raise Invalid(f"{quantity!r} is no amount.", hint="Write it as Kubernetes does: 2, 500m or 4Gi.")
    return float(match[1]) * _UNITS[match[2] or ""]


def _check_size(quantity: str) -> None:
    if amount_of(quantity) < _UNITS["M"]:
        raise Invalid(f"{quantity} is less than a megabyte.", hint="Give its unit, as in 512Mi or 4Gi.")


def _check_name(text: str) -> None:
    if text and not re.fullmatch(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?", text):
        raise Invalid(f"{text!r} is no name in Kubernetes.", hint="Use small letters, digits and dashes.")


def _check_pull_policy(text: str) -> None:
    if text and text not in _PULL_POLICIES:
        raise Invalid(f"There is no pull policy {text}.", hint=f"Choose from {', '.join(_PULL_POLICIES)}.")


KUBECONFIG = Setting(
    "kubernetes.kubeconfig",
    "",
    "The file that names the cluster. Empty: $KUBECONFIG, ~/.kube/config, or the cluster that roost runs in.",
)
CONTEXT = Setting("kubernetes.context", "", "The kubeconfig's context. Empty: its current one.")
NAMESPACE = Setting(
    "kubernetes.namespace", "", "Where workspaces' pods are made. Empty: the context's.", check=_check_name
)
RUNTIME_IMAGE = Setting(
    "kubernetes.runtime_image", "", "roost's server image, which brings its interpreter into each pod."
)
POD_IMAGE = Setting("kubernetes.image", "", "The container image of new pods.", per_project=True)
PULL_POLICY = Setting(
    "kubernetes.pull_policy",
    "",
    "When a node pulls a pod's images: Always, IfNotPresent or Never. Empty: as Kubernetes decides.",
    check=_check_pull_policy,
)
PULL_SECRET = Setting(
    "kubernetes.pull_secret", "", "The Secret with a registry's credentials, if any.", check=_check_name
)
POD_USER = Setting(
    "kubernetes.user_id", 1000, "The user and group that a pod runs as.", per_project=True, least=1
)
CPU_LIMIT, CPU_REQUEST, MEMORY_LIMIT, MEMORY_REQUEST, DISK_LIMIT, DISK_REQUEST = (
    Setting(f"kubernetes.{name}", default, about, per_project=True, check=check)
    for name, default, about, check in (
        ("cpu", "2", "The most cores that a pod may use.", amount_of),
        ("cpu_request", "250m", "The cores that are set aside for a pod.", amount_of),
        ("memory", "4Gi", "The most memory that a pod may use.", _check_size),
        ("memory_request", "1Gi", "The memory that is set aside for a pod.", _check_size),
        ("disk", "20Gi", "The most disk space that a pod may use.", _check_size),
        ("disk_request", "1Gi", "The disk space that is set aside for a pod.", _check_size),
    )
)
TRANSFER_MB = Setting(
    "kubernetes.transfer_mb",
    1024,
    "The most that the server takes from a pod at once, as in one checkpoint.",
    least=1,
)
CLUSTER_TIMEOUT, POD_SILENCE, POD_GRACE = (
    Setting(f"timeouts.kubernetes_{name}_seconds", default, about, least=0.1, most=3600)
    for name, default, about in (
        ("request", 30.0, "Time for the cluster to answer, and for a process in a pod to start."),
        ("silence", 20.0, "Time without a sign of life after which a connection to a pod is given up."),
        ("grace", 10.0, "Time for a pod that is closed to end, before it is killed."),
    )
)

KUBERNETES: tuple[Setting[Value], ...] = tuple(
    value for value in globals().values() if isinstance(value, Setting)
)
