"""What the demo shows."""

import json
import shlex
import sys

from roost.cli.demo.stage import Stage

_KEY, _WORKTREE = "BIRDS-1", "birds-1"
_FAULTY = "def count(birds):\n    return len(birds) - 1"
_MENDED = "def count(birds):\n    return len(birds)"
_CHECKS = '[check.tests]\nrun = "sh test.sh"\n'
_TEST = """\
from flock import count

assert count(["wren", "robin"]) == 2, "a bird is missing"
print("1 test passed")
"""


def tour(stage: Stage) -> None:
    stage.tell("This demo is scripted: its agent follows fixed steps, with no model. All the rest is real.")
    run_test = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -B test_flock.py\n"
    files = {"flock.py": _FAULTY + "\n", "test_flock.py": _TEST, "test.sh": run_test, "roost.toml": _CHECKS}
    stage.make_repository(files)
    script = stage.folder / "script.txt"
    script.write_text("\n".join(_steps()), encoding="utf-8")

    stage.tell("1. Approve the project's checks, write a task, and start an agent in a worktree of its own.")
    stage.roost("task", "add", "Fix the failing test", "--done-when", "test.sh passes")
    stage.roost("trust", "--yes")
    stage.roost("task", "start", _KEY, "--with", "scripted", "--detach", "--", "--script", str(script))
    stage.roost("wait", _KEY, "--until", "waiting", "--timeout", "60")

    stage.tell("2. It needs you. It outlives its terminal and the server, and you answer from anywhere.")
    stage.roost("server", "restart")
    stage.roost("inbox")
    stage.roost("answer", _KEY, "Count them all")
    stage.roost("wait", _KEY, "--until", "finished", "--timeout", "60")
    stage.roost("wait", _KEY, "--until", "waiting", "--timeout", "60")
    stage.roost("screen", _KEY)

    stage.tell("3. Its report is a claim, so roost checks the work itself. Your checkout is untouched.")
    stage.roost("check", _KEY)
    stage.roost("task", "show", _KEY)
    stage.roost("diff", _KEY)
    stage.roost("checkpoints", _KEY)

    stage.tell("4. Away from the terminal, go on with it as a chat. Every session can be read and searched.")
    stage.roost("pickup", _KEY, "say Both birds are counted now.")
    stage.roost("wait", _KEY, "--until", "waiting", "--timeout", "60")
    stage.roost("transcript", _KEY, "--last", "3")
    stage.roost("search", "len(birds)")

    stage.tell("5. roost won't remove unsaved work by accident, and what it removes can come back.")
    stage.roost("stop", _KEY)
    stage.roost("worktrees", "rm", _WORKTREE, refused=True)
    stage.roost("worktrees", "rm", _WORKTREE, "--force")
    stage.roost("undo")

    stage.tell("6. Land it. The base moves only to a tree that has passed.")
    stage.roost("land", _WORKTREE, "--local")
    stage.roost("task", "done", _KEY)
    stage.roost("run", "--here", "--", "sh", "test.sh")


def _steps() -> list[str]:
    question = {
        "question": "count() leaves one bird out. Is that meant?",
        "choices": ["Yes", "Count them all"],
    }
    report = {
        "summary": "count() was off by one.",
        "criteria": [{"item": 1, "verdict": "met", "note": "It passes now."}],
        "verify": "sh test.sh",
    }
    return [
        "call start_task",
        f"call ask_user {json.dumps(question)}",
        "write flock.py " + _MENDED.replace("\n", "\\n"),
        "run sh test.sh",
        f"call finish_task {json.dumps(report)}",
        "say Handed back.",
    ]
