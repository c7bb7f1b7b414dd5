"""Fetches Kubernetes from conda-forge and its container runtime from Debian. Nothing is installed."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from local_cluster.layout import DEBIAN, KUBERNETES, VERSION, fail

_FROM_CONDA = [*(f"kubernetes-{part}={VERSION}" for part in ("server", "node", "client")), "etcd=3.4.16"]
_FROM_DEBIAN = ["containerd", "runc", "containernetworking-plugins", "busybox-static"]


def fetch_programs() -> None:
    for program in ("micromamba", "apt-get", "ip", "git", "unshare"):
        if not shutil.which(program):
            fail(f"The local cluster needs `{program}`.", "Install it. It runs on Debian and Ubuntu.")
    _fetch(KUBERNETES, _FROM_CONDA, _from_conda)
    _fetch(DEBIAN, _FROM_DEBIAN, _from_debian)


def _fetch(folder: Path, packages: list[str], download: Callable[[], None]) -> None:
    mark, wanted = folder / "installed", " ".join(packages)
    if mark.exists() and mark.read_text() == wanted:
        return
    print(f"Fetching {wanted}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    download()
    mark.write_text(wanted)  # last, so that a download that was cut off starts again


def _from_conda() -> None:
    create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
    subprocess.run([*create, "--prefix", KUBERNETES, *_FROM_CONDA], check=True)


def _from_debian() -> None:
    with tempfile.TemporaryDirectory() as downloads:
        if subprocess.run(["apt-get", "download", "-qq", *_FROM_DEBIAN], cwd=downloads).returncode:
            fail("Debian's packages could not be fetched.", "Run `apt-get update`, and try again.")
        for package in Path(downloads).glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, DEBIAN], check=True)
