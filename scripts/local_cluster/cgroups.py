"""A cgroup of the cluster's own in every hierarchy, under the caller's, so that its limits still hold."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_PATIENCE = 30  # seconds for killed processes to leave


@dataclass(frozen=True)
class Hierarchy:
    mount_point: Path
    controllers: str  # empty in version 2
    current: Path


def hierarchies() -> list[Hierarchy]:
    mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
    found = []
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        for _, point, kind, options, *_ in mounts:
            has_them = kind == "cgroup" and set(controllers.split(",")) <= set(options.split(","))
            if has_them if controllers else kind == "cgroup2":
                found.append(Hierarchy(Path(point), controllers, Path(point + path)))
                break
    return found


def make(name: str) -> list[Path]:
    made = []
    for hierarchy in hierarchies():
        child, controllers = hierarchy.current / name, hierarchy.controllers.split(",")
        child.mkdir(exist_ok=True)
        made.append(child)
        if "cpuset" in controllers:
            for setting in ("cpuset.cpus", "cpuset.mems"):
                (child / setting).write_text((hierarchy.current / setting).read_text())
        if "cpu" in controllers:
            # `nice` counts only within a cgroup, so the caller's becomes the weight that it stands for.
            (child / "cpu.shares").write_text(str(round(1024 / 1.25 ** os.nice(0))))
    return made


def join(cgroups: list[Path]) -> None:
    for cgroup in cgroups:
        (cgroup / "cgroup.procs").write_text("0")


def remove(cgroups: list[Path]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while (left := [cgroup for cgroup in cgroups if cgroup.exists()]) and time.monotonic() < deadline:
        for cgroup in left:
            for folder, _, _ in os.walk(cgroup, topdown=False):
                with suppress(OSError):
                    os.rmdir(folder)
        time.sleep(0.1)
