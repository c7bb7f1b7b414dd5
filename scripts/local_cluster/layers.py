"""What the test images are made of: this machine's packages, its Python, and this clone."""

import hashlib
import importlib.metadata
import importlib.util
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

from local_cluster.layout import CLONE, DEBIAN, fail
from roost.places import portable

_PACKAGES = ["git", "dash", "bash", "coreutils", "findutils", "grep", "sed", "mawk", "procps", "libstdc++6"]
_UNWANTED = re.compile(r"usr/share/(doc|man|info|locale|perl)|usr/lib/[^/]*/(perl|gconv)")
_ACCOUNTS = {
    "etc/passwd": "root:x:0:0::/root:/bin/sh\nroost:x:1000:1000::/home/roost:/bin/sh\n",
    "etc/group": "root:x:0:\nroost:x:1000:\n",
}
_PORTABLE = "usr/local/share/roost"  # where deploy/roost-unpack looks
_SITE = f"opt/python/lib/{Path(sysconfig.get_path('stdlib')).name}/site-packages"


@dataclass(frozen=True)
class Layer:
    inputs: Iterable[Path]
    fill: Callable[[tarfile.TarFile], None]

    def key(self) -> str:
        """Changes whenever what it would hold does."""
        digest = hashlib.sha256(self.fill.__name__.encode() + Path(__file__).read_bytes())
        for path in sorted(self.inputs):
            found = path.stat()
            digest.update(f"{path.name} {found.st_size} {found.st_mtime_ns}\n".encode())
        return digest.hexdigest()[:24]


def busybox() -> Layer:
    program = next(DEBIAN.glob("**/bin/busybox"))

    def add_busybox(tar: tarfile.TarFile) -> None:
        tar.add(program, "usr/bin/busybox")

    return Layer([program], add_busybox)


def debian(files: list[str]) -> Layer:
    def add_debian(tar: tarfile.TarFile) -> None:
        for name in files:
            tar.add(f"/{name}", name, recursive=False)
        for name, text in _ACCOUNTS.items():
            _add(tar, name, text)
        _add(tar, "usr/bin/awk", '#!/bin/sh\nexec mawk "$@"\n', mode=0o755)
        _add(tar, "tmp", kind=tarfile.DIRTYPE, mode=0o1777)
        _add(tar, "home/roost", kind=tarfile.DIRTYPE, mode=0o755, owner=1000)

    return Layer([path for name in files if (path := Path("/", name)).is_file()], add_debian)


def debian_files() -> list[str]:
    """Of the packages and all that they need. Some are listed under /bin and /lib, which link into /usr."""
    tree = _output("apt-cache", "depends", "--recurse", "--installed", "--important", *_PACKAGES)
    listed = _output("dpkg-query", "--listfiles", *set(re.findall(r"^[a-z]\S*", tree, re.MULTILINE)))
    paths = re.findall(r"^/((?:usr|s?bin|lib|lib64)(?:/.*)?)$", listed, re.MULTILINE)
    merged = {re.sub(r"^(s?bin|lib|lib64)/", r"usr/\1/", path) for path in paths}
    return sorted(name for name in merged if not _UNWANTED.match(name) and os.path.lexists(f"/{name}"))


def claude_code() -> Layer:
    program = (CLONE / ".tools/agents/node_modules/.bin/claude").resolve()
    if not program.exists():
        fail("The tests' Claude Code is not installed.", "Run `scripts/install-agents`.")

    def add_claude_code(tar: tarfile.TarFile) -> None:
        tar.add(program, "usr/local/bin/claude")

    return Layer([program], add_claude_code)


def interpreter() -> Layer:
    def add_interpreter(tar: tarfile.TarFile) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            portable.copy_interpreter(Path(scratch, "python"))
            tar.add(Path(scratch, "python"), f"{_PORTABLE}/python")
            tar.add(Path(scratch, "python"), "opt/python")  # the server's own, which gets its packages

    return Layer([Path(sys.executable), Path(portable.__file__)], add_interpreter)


def dependencies() -> Layer:
    project = tomllib.loads((CLONE / "pyproject.toml").read_text())["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"].get("kubernetes", [])]
    files = {
        str(file): Path(file.locate())
        for distribution in _installed(wanted, set())
        for file in distribution.files or []
        if file.parts[0] != ".." and file.suffix != ".pyc"
    }

    def add_dependencies(tar: tarfile.TarFile) -> None:
        _add_to_site(tar, files)

    return Layer(files.values(), add_dependencies)


def roost() -> Layer:
    source, unpack = CLONE / "src", CLONE / "deploy" / "roost-unpack"
    files = {
        str(path.relative_to(source)): path
        for path in (source / "roost").rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }

    def add_roost(tar: tarfile.TarFile) -> None:
        _add_to_site(tar, files)
        tar.add(unpack, "usr/local/bin/roost-unpack")
        _add(tar, "usr/local/bin/roost", '#!/bin/sh\nexec python3 -P -m roost "$@"\n', mode=0o755)
        with tempfile.TemporaryDirectory() as scratch:
            portable.copy_runtime(Path(scratch, "runtime"))
            tar.add(Path(scratch, "runtime"), f"{_PORTABLE}/runtime")

    return Layer([unpack, *files.values()], add_roost)


def _installed(requirements: list[str], seen: set[str]) -> Iterator[importlib.metadata.Distribution]:
    for requirement in map(Requirement, requirements):
        if requirement.name in seen or (requirement.marker and not requirement.marker.evaluate()):
            continue
        seen.add(requirement.name)
        with suppress(importlib.metadata.PackageNotFoundError):  # an extra's
            distribution = importlib.metadata.distribution(requirement.name)
            yield distribution
            yield from _installed(distribution.requires or [], seen)


def _add_to_site(tar: tarfile.TarFile, files: dict[str, Path]) -> None:
    """With what Python has compiled of them, since it can't write in the image."""
    for name, path in files.items():
        tar.add(path, f"{_SITE}/{name}")
        if path.suffix == ".py" and os.path.exists(compiled := importlib.util.cache_from_source(str(path))):
            tar.add(compiled, f"{_SITE}/{importlib.util.cache_from_source(name)}")


def _add(
    tar: tarfile.TarFile,
    name: str,
    text: str = "",
    *,
    kind: bytes = tarfile.REGTYPE,
    mode: int = 0o644,
    owner: int = 0,
) -> None:
    entry = tarfile.TarInfo(name)
    entry.type, entry.mode, entry.uid, entry.gid, entry.size = kind, mode, owner, owner, len(text)
    tar.addfile(entry, io.BytesIO(text.encode()))


def _output(*command: str) -> str:
    """Whatever its status: dpkg fails over a virtual package, and lists the rest."""
    return subprocess.run(command, capture_output=True, text=True).stdout
