"""Builds the test images and hands them to containerd, with no registry.

containerd's store outlasts the cluster, so a layer is made again only when its inputs have changed.
"""

import hashlib
import json
import platform
import shutil
import subprocess
import tarfile
from pathlib import Path
from typing import Any, TypeAlias

from local_cluster import layers
from local_cluster.layers import Layer
from local_cluster.layout import CACHE, STATE

PAUSE = "localhost/pause:1"

_ARCHIVE = STATE / "images"
_DESCRIPTORS = CACHE / "layers"
_OCI = "application/vnd.oci.image"
_PATH = "/usr/local/bin:/usr/bin:/bin"
_UNTIL_TOLD = ["/usr/bin/busybox", "sh", "-c", "trap exit TERM INT; while :; do sleep 3600 & wait; done"]

Descriptor: TypeAlias = dict[str, Any]


def load(debian_files: list[str]) -> dict[str, str]:
    """Returns the variables that name the images."""
    (_ARCHIVE / "blobs" / "sha256").mkdir(parents=True)
    _DESCRIPTORS.mkdir(exist_ok=True)
    stored = set(_ctr("content", "list", "--quiet").split())
    busybox, debian, claude_code, *of_the_server = (
        _built(layer, stored)
        for layer in (
            layers.busybox(),
            layers.debian(debian_files),
            layers.claude_code(),
            *(layers.interpreter(), layers.dependencies(), layers.roost()),
        )
    )
    pause = _manifest([busybox], Entrypoint=_UNTIL_TOLD)
    workspace = _manifest([debian, claude_code, busybox], Env=[f"PATH={_PATH}", "DISABLE_AUTOUPDATER=1"])
    server = _manifest(
        [debian, *of_the_server],
        Env=[f"PATH=/opt/python/bin:{_PATH}", "ROOST_HOME=/var/lib/roost/home"],
        User="1000:1000",
        Cmd=["roost", "server", "run"],
    )
    workspace_name, server_name = _named("workspace", workspace), _named("server", server)
    _import({PAUSE: pause, workspace_name: workspace, server_name: server})
    return {"ROOST_TEST_RUNTIME_IMAGE": server_name, "ROOST_TEST_WORKSPACE_IMAGE": workspace_name}


def _named(role: str, manifest: Descriptor) -> str:
    return f"localhost/roost-{role}:{manifest['digest'][-12:]}"


def _built(layer: Layer, stored: set[str]) -> Descriptor:
    note = _DESCRIPTORS / layer.key()
    if note.exists():
        known: Descriptor = json.loads(note.read_text())
        if known["digest"] in stored:
            return known
    with tarfile.open(_ARCHIVE / "draft", "w", format=tarfile.GNU_FORMAT) as tar:
        layer.fill(tar)
    descriptor = _blob(_ARCHIVE / "draft", "layer.v1.tar")
    note.write_text(json.dumps(descriptor))
    return descriptor


def _manifest(stack: list[Descriptor], **settings: str | list[str]) -> Descriptor:
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": settings,
        "rootfs": {"type": "layers", "diff_ids": [layer["digest"] for layer in stack]},
    }
    manifest = {"schemaVersion": 2, "config": _json_blob(config, "config"), "layers": stack}
    return _json_blob(manifest, "manifest")


def _json_blob(content: object, kind: str) -> Descriptor:
    (_ARCHIVE / "draft").write_text(json.dumps(content))
    return _blob(_ARCHIVE / "draft", f"{kind}.v1+json")


def _blob(file: Path, kind: str) -> Descriptor:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    size = file.rename(_ARCHIVE / "blobs" / "sha256" / digest).stat().st_size
    return {"mediaType": f"{_OCI}.{kind}", "digest": f"sha256:{digest}", "size": size}


def _import(images: dict[str, Descriptor]) -> None:
    """The archive lacks the layers that containerd has. Older images go only afterwards, for that reason."""
    named = [each | {"annotations": {"io.containerd.image.name": name}} for name, each in images.items()]
    (_ARCHIVE / "index.json").write_text(json.dumps({"schemaVersion": 2, "manifests": named}))
    (_ARCHIVE / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')
    pack = ["tar", "--create", "--directory", str(_ARCHIVE), "oci-layout", "index.json", "blobs"]
    with subprocess.Popen(pack, stdout=subprocess.PIPE) as packing:
        _ctr("images", "import", "-", stdin=packing.stdout)
    shutil.rmtree(_ARCHIVE)
    current = {each["digest"] for each in images.values()}
    rows = [line.split() for line in _ctr("images", "list").splitlines()[1:]]
    if older := [name for name, _, digest, *_ in rows if digest not in current]:
        _ctr("images", "remove", *older)


def _ctr(*arguments: str, stdin: Any = None) -> str:
    return subprocess.check_output(["ctr", "--namespace=k8s.io", *arguments], stdin=stdin, text=True)
