"""The manual's first examples work as they are written, with the scripted agent in the place of a real one."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import PATIENCE
from tests.support.repos import commit

DOCS = Path(__file__).parents[2] / "docs"

pytestmark = pytest.mark.full


def examples(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def wait_for_its_turns(roost, session):
    for _ in roost.client.follow_status(session["id"]):
        now = roost.client.session(session["id"])
        are_heard = all(message["state"] == "delivered" for message in now["messages"])
        if are_heard and now["waiting"] and now["waiting"]["kind"] == "turn_ended":
            return


def test_getting_started_takes_a_change_to_the_main_branch(roost):
    page = (DOCS / "getting-started.md").read_text().partition("## Start an agent")[2]
    launch, *lines = (
        shlex.split(line, comments=True)[1:] for line in "".join(examples(page, "sh")).splitlines()
    )
    commit(roost.repo, {"Makefile": "test:\n\ttest -s src/auth.py\n"})
    content = "pass\\n" * 12
    session = roost.agent(f"write src/auth.py {content}\nask May I?", *launch[2:])

    for words in lines:
        if words[0] == "attach":
            continue
        printed = roost.ok(*words, *["--yes"] * (words[0] == "trust")).transcript
        if words[0] in ("answer", "send", "comment"):
            wait_for_its_turns(roost, session)
        if words[0] == "clean":
            assert printed == "Removed login.\n`roost undo` brings it back.\n"
            assert roost.client.worktrees() == []

    assert (roost.repo / "src/auth.py").read_text().split() == ["pass"] * 12
    assert [each["name"] for each in roost.client.worktrees()] == ["login"]


def test_the_python_example_lands_a_change(roost):
    [example] = examples((DOCS / "python.md").read_text(), "python")
    script = example.replace('"claude"', '"scripted"').replace("Fix the failing test", "write fix.txt mended")

    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=roost.repo, env=roost.environment, text=True, timeout=PATIENCE
    )

    assert "+mended" in printed
    assert printed.endswith("landed\n")
    assert (roost.repo / "fix.txt").read_text().strip() == "mended"
