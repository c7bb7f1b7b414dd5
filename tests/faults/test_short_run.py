"""One deck of faults. `scripts/test-faults` is the long run."""

import os
import subprocess
import sys
from pathlib import Path


def test_nothing_is_lost_doubled_orphaned_or_untrue(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.faults", "--kills=4", "--seed=1"],
        cwd=Path(__file__).parents[2],
        env={"PATH": os.environ["PATH"], "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Nothing was lost" in done.stdout
