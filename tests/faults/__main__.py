"""Works roost hard while it kills servers and holders, fills the disk, stalls clients, moves the clock."""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.faults.rounds import run

# Only the run sees its disk, it sees no process but its own, and none of those outlives it. The shell stays,
# to reap orphans. The second `unshare` gives the caller's ids back.
_APART = (
    "unshare",
    "--map-root-user",
    "--mount",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
    "sh",
    "-c",
)
_ON_A_SMALL_DISK = (
    'trap : INT; mount -t tmpfs -o size=128m small "$0" && '
    f'unshare --map-user={os.getuid()} --map-group={os.getgid()} "$@"; exit $?'
)


def main():
    parser = argparse.ArgumentParser(prog="scripts/test-faults", description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="at least so many, of servers and holders")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="of the first round")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.inside:
        return 0 if run(given.inside, given.kills, given.seed) else 1
    print(f"The seed is {given.seed}.", flush=True)
    folder = Path(tempfile.mkdtemp(prefix="roost-faults-")).resolve()
    (folder / "disk").mkdir()
    again = [sys.executable, "-m", "tests.faults", f"--kills={given.kills}", f"--seed={given.seed}"]
    try:
        argv = [*_APART, _ON_A_SMALL_DISK, folder / "disk", *again, f"--inside={folder}"]
        inside = subprocess.Popen(argv, env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8"})
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the run, which winds up
        return inside.wait()
    finally:
        if not (folder / "evidence/findings").exists():
            shutil.rmtree(folder)


if __name__ == "__main__":
    sys.exit(main())
