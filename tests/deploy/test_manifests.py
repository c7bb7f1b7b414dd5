"""deploy/kubernetes on the cluster of scripts/cluster, used as docs/operating.md says."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.devices import Visitor

pytestmark = [
    pytest.mark.full,
    pytest.mark.cluster,
    pytest.mark.timeout(600),
    pytest.mark.skipif("ROOST_TEST_LOCAL_CLUSTER" not in os.environ, reason="it would replace a real roost"),
]

DEPLOY = Path(__file__).parents[2] / "deploy"
HOST = "roost.example.net"
WAIT = "--timeout=180s"


def kubectl(*arguments, stdin=b""):
    done = subprocess.run(["kubectl", "--namespace=roost", *arguments], input=stdin, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def roost_there(*arguments):
    return kubectl("exec", "deploy/roost", "--", "roost", *arguments)


def in_a_session(script):
    return json.loads(roost_there("run", "--project=app", "--detach", "--json", "--", "sh", "-c", script))[
        "id"
    ]


def server_address():
    kubectl("rollout", "status", "deploy/roost", WAIT)
    [pod] = json.loads(kubectl("get", "pods", "-l", "app.kubernetes.io/name=roost", "-o", "json"))["items"]
    return pod["status"]["podIP"]


def stop_server():
    kubectl("scale", "deploy/roost", "--replicas=0")
    kubectl("wait", "--for=delete", "pods", "-l", "app.kubernetes.io/name=roost", WAIT)


def rights(account, namespace):
    listed = kubectl(
        "auth",
        "can-i",
        "--list",
        "--no-headers",
        f"--as=system:serviceaccount:roost:{account}",
        "-n",
        namespace,
    )
    rows = re.findall(r"^(\S+) .*\[(.*)\]$", listed.decode(), re.MULTILINE)
    return {(resource, verb) for resource, verbs in rows for verb in verbs.split()}


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    """Of the server, once that is deployed. The cluster provisions none."""
    folder = tmp_path_factory.mktemp("volume")
    os.chown(folder, 1000, 1000)
    spec = {
        "capacity": {"storage": "50Gi"},
        "accessModes": ["ReadWriteOnce"],
        "hostPath": {"path": str(folder)},
    }
    made = {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "roost"}, "spec": spec}
    kubectl("create", "-f", "-", stdin=json.dumps(made).encode())
    copy = shutil.copytree(DEPLOY / "kubernetes", tmp_path_factory.mktemp("manifests") / "roost")
    name, tag = os.environ["ROOST_TEST_RUNTIME_IMAGE"].split(":")
    settings = (copy / "kustomization.yaml").read_text()
    settings = re.sub(
        "WORKSPACE_IMAGE=.*", f"WORKSPACE_IMAGE={os.environ['ROOST_TEST_WORKSPACE_IMAGE']}", settings
    )
    settings = settings.replace("registry.example.net/roost-server", name).replace("VERSION", f'"{tag}"')
    (copy / "kustomization.yaml").write_text(settings)
    subprocess.run(["kubectl", "apply", "-k", copy], check=True)
    yield folder
    print(subprocess.run(["kubectl", "-n", "roost", "logs", "deploy/roost"], capture_output=True, text=True))
    subprocess.run(["kubectl", "delete", "--wait=false", "-k", copy], check=True)
    kubectl("delete", "--wait=false", "persistentvolume", "roost")


def test_the_servers_account_has_only_what_the_place_needs(volume):
    def beyond_any_account(namespace):
        return rights("roost", namespace) - rights("default", namespace)

    assert beyond_any_account("roost-workspaces") == {
        *(("pods", verb) for verb in ("create", "get", "list", "delete")),
        *(("pods/exec", verb) for verb in ("create", "get")),
    }
    assert [beyond_any_account(namespace) for namespace in ("roost", "default", "kube-system")] == [set()] * 3


def test_the_server_runs_as_a_pod_and_comes_back_from_a_backup(volume):
    address = server_address()
    with Visitor(f"http://{address}:7879", headers={"Host": HOST, "Origin": f"https://{HOST}"}) as browser:
        assert browser.get("/api/v1/sessions").status_code == 401
        link = json.loads(roost_there("pair", "--json"))["url"]
        assert link.startswith(f"https://{HOST}/")
        assert browser.redeem(link).is_success

    commit = "git -c user.name=Ada -c user.email=ada@example.net commit -q --allow-empty -m Start"
    kubectl(
        "exec", "deploy/roost", "--", "sh", "-c", f"git init -qb main /tmp/app && cd /tmp/app && {commit}"
    )
    roost_there("adopt", "file:///tmp/app")
    session = in_a_session('echo "Written in $(uname -n)" | tee note.txt; exec cat')
    [workspace] = kubectl("get", "pods", "-n", "roost-workspaces", "-o", "name").decode().split()
    written = f"Written in {workspace.removeprefix('pod/')}".encode()
    assert written in roost_there("diff", session)

    backup = roost_there("backup", "-")
    stop_server()
    shutil.rmtree(volume / "home")
    pod = (
        (DEPLOY / "restore.yaml").read_text().replace("roost-server", os.environ["ROOST_TEST_RUNTIME_IMAGE"])
    )
    kubectl("apply", "-f", "-", stdin=pod.encode())
    kubectl("wait", "--for=condition=Ready", "pod/restore", WAIT)
    kubectl("exec", "-i", "restore", "--", "roost", "backup", "--restore", "-", stdin=backup)
    kubectl("delete", "pod", "restore")
    kubectl("scale", "deploy/roost", "--replicas=1")

    address = server_address()
    assert written in roost_there("diff", session)
    assert written in roost_there("screen", session)
    assert (
        'roost_processes{kind="command"} 1'
        in httpx.get(f"http://{address}:7880/metrics", trust_env=False).text
    )
    with Visitor(f"http://{address}:7879", headers=browser.headers) as again:
        assert session in again.get("/api/v1/sessions").text
    roost_there("stop", session)


def test_the_doctor_finds_the_cluster_in_order(volume):
    server_address()

    states = {fact["name"]: fact["state"] for fact in json.loads(roost_there("doctor", "--json"))}

    assert (states["kubernetes"], states["server"]) == ("ok", "ok")
