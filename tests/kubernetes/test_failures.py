"""What roost says when a pod can't start or is ended, and what it clears away."""

import json
import re

import pytest

from roost.model.setting_types import Settings
from roost.places.kubernetes.manifest import Identity, identity_of, manifest
from tests.support.containers import eventually

pytestmark = pytest.mark.cluster

IN_A_POD = ("--place", "kubernetes")


@pytest.fixture(autouse=True)
def equipped(roost, cluster):
    cluster.equip(roost)


def choose(roost, **settings):
    for name, value in settings.items():
        roost.ok("config", "set", f"kubernetes.{name}", value)


def why(roost, session):
    return " ".join(roost.ok("why", session).stdout.split())


def test_a_pod_that_cannot_start_gives_its_session_the_reason(roost, cluster):
    choose(roost, image="localhost/nonesuch:1", pull_policy="Never")
    refused = roost.run("agent", "scripted", "say Hello", "--detach", *IN_A_POD)
    assert "Its pod can't pull the image localhost/nonesuch:1" in refused.stderr
    assert "Its pod can't pull the image localhost/nonesuch:1" in why(roost, "1")

    choose(roost, cpu="9000", cpu_request="9000")
    roost.client.set_setting("timeouts.workspace_seconds", 5)
    assert roost.run("resume", "1", "--detach").status == 1
    assert re.search("Its pod can't be scheduled: .*Insufficient cpu", why(roost, "1"))
    eventually(lambda: not cluster.pods())


def test_want_of_memory_and_an_eviction_are_each_a_sessions_reason(roost, cluster):
    roost.configure('kubernetes.memory = "200Mi"')
    hungry = ("/roost/python/bin/python3", "-c", "b'x' * 2**30")
    session = roost.json("run", "--name", "w", "--detach", *IN_A_POD, "--", *hungry)
    roost.wait(session, "ended")
    assert "killed for want of memory" in why(roost, session["id"])

    session = roost.agent("write a.txt one\nsay Done", "--worktree", "w")
    pod = cluster.only_pod()
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}}
    address = f"/api/v1/namespaces/{cluster.namespace}/pods/{pod}/eviction"
    cluster.kubectl("create", f"--raw={address}", "--filename=-", stdin=json.dumps(eviction))
    roost.wait(session, "ended")
    assert "Its pod was evicted" in why(roost, session["id"])
    assert "+one" in roost.ok("diff", "w").stdout


def test_only_this_servers_orphans_are_deleted(roost, cluster):
    roost.configure("workspaces.sweep_seconds = 1")
    roost.ok("run", "--name", "w", *IN_A_POD, "true")
    ours = identity_of(cluster.pods()[cluster.only_pod()])
    idle = {"kubernetes.cpu": "9000", "kubernetes.cpu_request": "9000"}
    settings = Settings({**idle, "kubernetes.image": "none", "kubernetes.runtime_image": "none"})
    cluster.create(manifest(anothers := Identity("another", "a0000000", 1), settings))
    cluster.create(manifest(Identity(ours.server, "a0000000", 1), settings))
    eventually(lambda: set(cluster.pods()) == {ours.name, anothers.name})

    roost.ok("worktrees", "rm", "w")
    eventually(lambda: set(cluster.pods()) == {anothers.name})


def test_doctor_says_whether_the_cluster_can_be_used(roost, cluster):
    def fact():
        facts = json.loads(roost.run("doctor", "--json").stdout)
        return next((each["state"], each["detail"]) for each in facts if each["name"] == "kubernetes")

    assert fact() == ("ok", f"in the namespace {cluster.namespace} of test")
    assert not cluster.pods()
    roost.ok("config", "set", "kubernetes.namespace", f"{cluster.namespace}-other")
    assert "roost may not create pods, get pods" in fact()[1]
    assert "forbidden" in roost.run("run", *IN_A_POD, "true").stderr
    roost.ok("config", "set", "kubernetes.context", "nonesuch")
    assert fact()[1].startswith("The kubeconfig can't be used")
