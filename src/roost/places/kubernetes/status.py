"""What the cluster's record of a pod says about its workspace."""

import re
from collections.abc import Mapping
from typing import Any

from roost.model.kubernetes_settings import MEMORY_LIMIT
from roost.model.workspaces import Condition
from roost.places.kubernetes.layout import CONTAINER

DELETED = "Its pod was deleted."
_LONGEST_QUOTE = 400
_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")
_FOR_GOOD = ("ErrImageNeverPull", "InvalidImageName", "CreateContainerConfigError")
_UNDER_WAY = ("", "PodInitializing", "ContainerCreating")
_REGISTRY_SAID_NO = re.compile("not found|manifest unknown|denied|unauthorized|forbidden|no match for", re.I)

Record = Mapping[str, Any]


def condition_of(pod: Record) -> Condition:
    """`up` only says that its container runs, as far as the cluster has heard."""
    status = pod.get("status", {})
    if status.get("phase") in ("Failed", "Succeeded") or "terminated" in _state(pod):
        return Condition("gone", fate_of(pod) or _how_it_ended(pod))
    if pod["metadata"].get("deletionTimestamp"):
        return Condition("unreachable", "Its pod is being deleted, and its node has not confirmed that.")
    if "running" in _state(pod):
        return Condition("up")
    if (scheduled := _condition(pod, "PodScheduled")).get("status") == "False":
        return Condition("starting", sentence("Its pod can't be scheduled", scheduled.get("message")))
    for container in _containers(pod):
        waiting = container.get("state", {}).get("waiting", {})
        reason, message = waiting.get("reason", ""), waiting.get("message", "")
        is_hopeless = reason in _FOR_GOOD
        if reason in _NO_IMAGE:
            said = sentence(f"Its pod can't pull the image {container['image']}", message)
            return Condition("starting", said, is_hopeless or bool(_REGISTRY_SAID_NO.search(message)))
        if reason not in _UNDER_WAY:
            return Condition("starting", sentence("Its pod can't start", message or reason), is_hopeless)
    return Condition("starting", "Its pod is starting.")


def fate_of(pod: Record) -> str:
    """Why the cluster is ending it, if it is. That is no longer to be had once its record has gone."""
    status, disruption = pod.get("status", {}), _condition(pod, "DisruptionTarget")
    if status.get("reason") == "Evicted":
        return sentence("Its pod was evicted", status.get("message"))
    if disruption.get("status") == "True":
        return sentence("Its pod was evicted", disruption.get("message"))
    # A runtime says so too of a container that outlived the kill of one process, and is deleted days later.
    ended = _state(pod).get("terminated", {})
    if ended.get("reason") == "OOMKilled" and ended.get("exitCode"):
        [limits] = (each["resources"]["limits"] for each in pod["spec"]["containers"] if _is_ours(each))
        return f"Its pod was killed for want of memory. It may use {limits['memory']} ({MEMORY_LIMIT.key})."
    return DELETED if pod["metadata"].get("deletionTimestamp") else ""


def sentence(opening: str, quoted: object) -> str:
    """What is quoted may come from inside the pod, so it is made short, one line, and plain text."""
    words = "".join(each if each.isprintable() else " " for each in str(quoted or "")[:_LONGEST_QUOTE])
    said = " ".join(words.split()).rstrip(".")
    return f"{opening}: {said}." if said else f"{opening}."


def _how_it_ended(pod: Record) -> str:
    for container in _containers(pod):
        ended = container.get("state", {}).get("terminated", {})
        if ended.get("exitCode") and ended.get("reason") != "ContainerStatusUnknown":
            how = f"ended with status {ended['exitCode']}"
            return sentence(f"Its pod's container from {container['image']} {how}", ended.get("message"))
    return sentence("Its pod has ended", pod["status"].get("message"))


def _containers(pod: Record) -> list[Record]:
    status = pod.get("status", {})
    return [*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())]


def _is_ours(container: Record) -> bool:
    """A cluster may add containers of its own."""
    return bool(container["name"] == CONTAINER)


def _state(pod: Record) -> Record:
    return next((each.get("state", {}) for each in _containers(pod) if _is_ours(each)), {})


def _condition(pod: Record, kind: str) -> Record:
    return next((each for each in pod.get("status", {}).get("conditions", ()) if each["type"] == kind), {})
