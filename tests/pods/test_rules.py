"""The pod that is asked for, and what the cluster's record of one means."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import roost
from roost.model.errors import Invalid, Outdated, Refusal, Unauthorized
from roost.model.kubernetes_settings import CPU_LIMIT, MEMORY_LIMIT, NAMESPACE, POD_USER, PULL_POLICY
from roost.model.setting_types import Settings
from roost.model.workspaces import Condition
from roost.places.kubernetes.manifest import Identity, identity_of, manifest
from roost.places.kubernetes.status import condition_of
from roost.places.registry import PLACES

IDENTITY = Identity("5e77e2", "a1b2c3d4", 2)
IMAGES = {"kubernetes.image": "app:1", "kubernetes.runtime_image": "roost:1"}


def pod(phase="Pending", state=None, *, unpacking=None, deleted=False, **status):
    asked = manifest(IDENTITY, Settings(IMAGES))
    asked["metadata"] |= {"deletionTimestamp": "2026-01-01T00:00:00Z"} if deleted else {}
    if state:
        status["containerStatuses"] = [
            {"name": "a-sidecar", "image": "mesh", "state": {"running": {}}},
            {"name": "workspace", "image": "app:1", "state": state},
        ]
    if unpacking:
        status["initContainerStatuses"] = [{"name": "runtime", "image": "roost:1", "state": unpacking}]
    return {**asked, "status": {"phase": phase, **status}}


def waiting(reason, message=""):
    return {"waiting": {"reason": reason, "message": message}}


def ended(reason, code, message=""):
    return {"terminated": {"reason": reason, "exitCode": code, "message": message}}


def test_a_pod_has_limits_and_no_privileges():
    spec = manifest(IDENTITY, Settings({**IMAGES, "kubernetes.memory": "512Mi"}))["spec"]
    assert (spec["automountServiceAccountToken"], spec["securityContext"]["runAsNonRoot"]) == (False, True)
    assert all(set(volume) == {"name", "emptyDir"} for volume in spec["volumes"])
    for container in (*spec["initContainers"], *spec["containers"]):
        assert container["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
        }
        assert container["resources"] == {
            "requests": {"cpu": "250m", "memory": "512Mi", "ephemeral-storage": "1Gi"},
            "limits": {"cpu": "2", "memory": "512Mi", "ephemeral-storage": "20Gi"},
        }


@pytest.mark.parametrize("key", IMAGES)
def test_both_images_must_be_set(key):
    with pytest.raises(Refusal, match=f"{key} is empty"):
        manifest(IDENTITY, Settings({**IMAGES, key: ""}))


@pytest.mark.parametrize(
    ("setting", "value"),
    [(POD_USER, 0), (MEMORY_LIMIT, "512m"), (CPU_LIMIT, "all"), (NAMESPACE, "a/b"), (PULL_POLICY, "never")],
)
def test_a_setting_that_the_cluster_would_misread_is_refused(setting, value):
    with pytest.raises(Invalid, match=setting.key):
        setting.accept(value)


def test_a_copy_of_a_pod_is_not_taken_for_it():
    assert identity_of(pod()) == IDENTITY
    assert identity_of({"metadata": {"name": "debug-copy", "labels": IDENTITY.labels}}) is None


FULL = {"type": "PodScheduled", "status": "False", "message": "0/3 nodes: Insufficient cpu."}
DRAINED = {"type": "DisruptionTarget", "status": "True", "message": "Eviction API: evicting"}
RUNNING = {"running": {}}


@pytest.mark.parametrize(
    ("record", "meaning"),
    [
        (pod(), ("starting", "Its pod is starting.")),
        (pod(state=waiting("PodInitializing"), unpacking=RUNNING), ("starting", "Its pod is starting.")),
        (pod(conditions=[FULL]), ("starting", "Its pod can't be scheduled: 0/3 nodes: Insufficient cpu.")),
        (
            pod(state=waiting("ErrImagePull", "i/o timeout")),
            ("starting", "Its pod can't pull the image app:1: i/o timeout."),
        ),
        (
            pod(state=waiting("PodInitializing"), unpacking=waiting("ImagePullBackOff", "Not Found")),
            ("starting", "Its pod can't pull the image roost:1: Not Found.", True),
        ),
        (pod("Running", RUNNING), ("up",)),
        (
            pod("Running", RUNNING, deleted=True),
            ("unreachable", "Its pod is being deleted, and its node has not confirmed that."),
        ),
        (pod("Succeeded", ended("OOMKilled", 0), deleted=True), ("gone", "Its pod was deleted.")),
        (
            pod("Running", ended("OOMKilled", 137)),
            ("gone", "Its pod was killed for want of memory. It may use 4Gi (kubernetes.memory)."),
        ),
        (
            pod("Failed", reason="Evicted", message="The node was low on memory. "),
            ("gone", "Its pod was evicted: The node was low on memory."),
        ),
        (
            pod("Succeeded", ended("Completed", 0), deleted=True, conditions=[DRAINED]),
            ("gone", "Its pod was evicted: Eviction API: evicting."),
        ),
        (
            pod("Failed", ended("Error", 1, "no\x1b[2J\nloader")),
            ("gone", "Its pod's container from app:1 ended with status 1: no [2J loader."),
        ),
    ],
)
def test_what_a_record_means(record, meaning):
    assert condition_of(record) == Condition(*meaning)


def test_a_workspace_cannot_speak_for_the_server():
    said = (Refusal.from_a_workspace(kind("No.", "").to_json()) for kind in (Unauthorized, Outdated, Invalid))
    assert [type(each) for each in said] == [Refusal, Refusal, Invalid]


def test_the_workbench_never_asks_a_place_for_its_name():
    def named_in(path):
        text = path.read_text()
        is_suspect = any(word in text for word in (*PLACES, "DEFAULT_PLACE"))
        for node in ast.walk(ast.parse(text)) if is_suspect else ():
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in PLACES:
                yield node.value
            elif isinstance(node, ast.ImportFrom):
                yield from (name for name in PLACES if f"{node.module}.".startswith(f"roost.places.{name}."))
            elif isinstance(node, ast.Compare) and "DEFAULT_PLACE" in ast.unparse(node):
                yield "DEFAULT_PLACE"

    files = (Path(roost.__file__).parent / "workbench").rglob("*.py")
    found = {path.name: names for path in files if (names := set(named_in(path)))}
    assert found == {"doctor.py": {"sandbox", "kubernetes"}}  # it reports on each


def test_the_extra_is_loaded_only_for_a_cluster_and_is_asked_for_where_it_is_missing():
    program = """
import asyncio, sys
import roost.places.registry, roost.places.kubernetes.kind
from roost.model.setting_types import Settings
from roost.places.kubernetes.trial import require_usable
assert "kubernetes_asyncio" not in sys.modules
sys.modules["kubernetes_asyncio"] = None
asyncio.run(require_usable(Settings({"kubernetes.runtime_image": "roost:1"})))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert "Refusal: roost was installed without its Kubernetes extra." in done.stderr
