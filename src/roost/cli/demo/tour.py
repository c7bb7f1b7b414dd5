"""What the demo shows."""

import shlex
import sys

from roost.cli.demo.stage import Stage

_FAULTY = "def count(birds):\n    return len(birds) - 1"
_MENDED = "def count(birds):\n    return len(birds)"
_TEST = """\
from flock import count

assert count(["wren", "robin"]) == 2, "a bird is missing"
print("1 test passed")
"""


def tour(stage: Stage) -> None:
    stage.tell("This demo is scripted: its agent follows fixed steps, with no model. All the rest is real.")
    run_test = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -B test_flock.py\n"
    stage.make_repository({"flock.py": _FAULTY + "\n", "test_flock.py": _TEST, "test.sh": run_test})
    steps = [
        "say count() is off by one.",
        "write flock.py " + _MENDED.replace("\n", "\\n"),
        "run sh test.sh",
        "say Fixed: the test passes.",
    ]
    script = stage.folder / "script.txt"
    script.write_text("\n".join(steps), encoding="utf-8")

    stage.tell("1. Start an agent on a failing test. It gets a worktree of its own.")
    stage.roost(
        "agent",
        "scripted",
        "Fix the failing test",
        "--name",
        "fix",
        "--detach",
        "--",
        "--script",
        str(script),
    )
    stage.roost("wait", "fix", "--until", "waiting", "--timeout", "60")

    stage.tell("2. It outlives its terminal, and the server too.")
    stage.roost("server", "restart")
    stage.roost("sessions")
    stage.roost("screen", "fix")

    stage.tell("3. Its change is checkpointed, and your own checkout is untouched.")
    stage.roost("diff", "fix")
    stage.roost("checkpoints", "fix")

    stage.tell("4. roost won't remove unsaved work by accident, and what it removes can come back.")
    stage.roost("stop", "fix")
    stage.roost("worktrees", "rm", "fix", refused=True)
    stage.roost("worktrees", "rm", "fix", "--force")
    stage.roost("undo")
    stage.roost("run", "--worktree", "fix", "--", "sh", "test.sh")
