"""roost installed outside its checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.repos import commit, empty_repo, git

CHECKOUT = Path(__file__).parents[2]
OFFLINE = ("--quiet", "--no-index", "--find-links", CHECKOUT / ".tools/wheels")


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_run_and_demo_work(roost, tmp_path, source):
    def run(*argv):
        done = subprocess.run(argv, cwd=roost.repo, env=roost.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    copy = empty_repo(tmp_path / "copy")
    for name in git(CHECKOUT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    commit(copy)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, installed = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/roost"
    if source == "wheel":
        run(pip, "wheel", *OFFLINE, "--no-deps", "--wheel-dir", tmp_path / "dist", copy)
        run(pip, "install", *OFFLINE, *tmp_path.glob("dist/roost-*.whl"))
    else:
        run(pip, "install", *OFFLINE, f"git+file://{copy}")
    shutil.rmtree(copy)

    assert run(installed, "run", "--", "echo", "hi") == "hi\n"
    assert "1 test passed" in run(installed, "demo")
