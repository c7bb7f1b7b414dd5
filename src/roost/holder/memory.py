"""Whether the kernel has killed for want of memory in this container."""

_COUNTERS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")  # cgroup v2, v1


def kills_so_far() -> int:
    for path in _COUNTERS:
        try:
            with open(path, "rb") as counters:
                return sum(int(line.split()[1]) for line in counters if line.startswith(b"oom_kill "))
        except OSError:
            continue
    return 0
