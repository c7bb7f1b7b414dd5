"""How the server is doing, in totals that say nothing of any project or person."""

import shutil
from collections import Counter
from collections.abc import Iterable
from typing import get_args

from roost import __version__
from roost.model.activity import Activity
from roost.model.metrics import Metric
from roost.model.records import ProcessKind
from roost.workbench.bench import Workbench


def vitals(bench: Workbench) -> list[Metric]:
    read = bench.read
    sessions = read.sessions.live([project.id for project in read.projects.all()])
    activities = [each for each in get_args(Activity) if each != "ended"]
    by_activity = _counted((session.status.activity for session in sessions), activities)
    by_kind = _counted((process.kind for process in read.processes.live()), get_args(ProcessKind))
    disk = shutil.disk_usage(bench.home.folder)
    return [
        Metric("roost_build_info", "The version that is running.", {__version__: 1}, "version"),
        Metric("roost_sessions", "Live sessions.", by_activity, "activity"),
        Metric("roost_processes", "Live processes.", by_kind, "kind"),
        Metric("roost_sessions_queued", "Sessions that wait for a seat.", len(read.sessions.queued())),
        Metric(
            "roost_checkpoints_failing", "Worktrees whose checkpoints fail.", len(bench.checkpoint_failures)
        ),
        Metric("roost_events_total", "Events stored.", read.events.last_number(), kind="counter"),
        Metric("roost_disk_free_bytes", "Room left on the disk of roost's home.", disk.free),
        Metric("roost_disk_size_bytes", "The size of that disk.", disk.total),
        *_of_this_process(),
    ]


def _of_this_process() -> list[Metric]:
    """Under the names that Prometheus's own clients use."""
    import psutil

    process = psutil.Process()
    cpu = process.cpu_times()
    return [
        Metric("process_cpu_seconds_total", "CPU time used.", cpu.user + cpu.system, kind="counter"),
        Metric("process_resident_memory_bytes", "Memory in use.", process.memory_info().rss),
        Metric("process_open_fds", "Open file descriptors.", process.num_fds()),
        Metric("process_start_time_seconds", "When the server started.", process.create_time()),
    ]


def _counted(found: Iterable[str], possible: Iterable[str]) -> dict[str, int]:
    """With zeros, since an alert can't compare a series that isn't there."""
    return {**dict.fromkeys(possible, 0), **Counter(found)}
