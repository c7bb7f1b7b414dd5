"""The real CLIs, as far as they go without an account."""

import subprocess
from pathlib import Path

import pytest

from roost.agents.harness import Output
from roost.agents.registry import CLOUDS
from roost.model.options import Options
from roost.model.setting_types import Settings
from tests.real.sessions import Session
from tests.support.clouds import CloudCli, push_from_the_cloud, send
from tests.support.models.steps import Call, Say
from tests.support.repos import add_origin

pytestmark = pytest.mark.full


class Around:
    def __init__(self, roost, program):
        self.program, self.environment, self.folder = [program], roost.environment, str(roost.repo)

    async def run(self, argv):
        how = {"env": self.environment, "cwd": self.folder, "stdin": subprocess.DEVNULL}
        done = subprocess.run(argv, capture_output=True, text=True, check=False, **how)  # noqa: ASYNC221
        return Output(done.returncode, done.stdout, done.stderr)


async def test_the_form_is_told_from_the_real_help(roost, claude, codex):
    settings = Settings({"harness.codex.cloud_environment": "env_7"})
    forms = {
        name: (await cloud.launcher(Around(roost, name), Options(), settings)).argv("main", "Do it")
        for name, cloud in CLOUDS.items()
    }
    assert forms == {
        "claude": ("claude", "--cloud", "Do it"),
        "codex": ("codex", "exec", "--cloud", "--env", "env_7", "--json", "--", "Do it"),
    }
    around = Around(roost, "codex")
    assert "unrecognized subcommand" in (await around.run(["codex", "cloud", "--help"])).stderr
    assert await CLOUDS["codex"].state(around, "task_1", "") is None


def test_it_takes_the_arguments_and_its_want_of_an_account_is_passed_on(roost, agent):
    add_origin(roost.repo, roost.scratch / "origin.git")
    roost.configure('harness.codex.cloud_environment = "env_7"\ntimeouts.cloud_launch_seconds = 40')
    if agent.name == "codex":
        agent.configure(model_provider="openai")
    said = roost.run(agent.name, "Do it", "--open", "cloud").stderr
    assert "exited 1 while starting a session in its cloud" in said
    assert {"claude": "claude.ai", "codex": "ChatGPT"}[agent.name] in said
    assert roost.client.sessions("all") == []


def test_claude_codes_question_of_trust_is_not_waited_out(roost, claude):
    add_origin(roost.repo, roost.scratch / "origin.git")
    claude.remember(projects={str(roost.repo): {"hasTrustDialogAccepted": False}})
    roost.configure("timeouts.cloud_launch_seconds = 40")
    assert "whether you trust the repository" in roost.run("claude", "Do it", "--open", "cloud").stderr


def test_changes_with_fresh_are_made_here_on_the_clouds_last_push(roost, codex):
    origin, real = add_origin(roost.repo, roost.scratch / "origin.git"), roost.environment["PATH"]
    roost.configure("cloud.poll_seconds = 3600")
    sent = send(roost, CloudCli(roost, "old codex"), roost.task("Greet the user"), "--", "--env", "env_8")
    roost.ok("finish", sent["id"])
    push_from_the_cloud(roost, origin, sent["branch"], {"greeting.txt": "hi\n"})

    report = Call("finish_task", {"summary": "It is polite now."}, server="roost")
    codex.model.will(Call("start_task", {}, server="roost"), report, Say("Handed back."))
    roost.ok("task", "changes", sent["task"], "Make it polite", "--fresh", env={"PATH": real})
    session = Session(roost, codex, sent)
    session.ends_its_turn("Handed back.")
    for words in ("Make it polite", "its commits are in this folder", "Greet the user"):
        assert words in codex.model.requests[0].text
    now = session.wait("finished")
    assert (now["cloud"], now["report"]["summary"]) == (None, "It is polite now.")
    assert Path(now["path"], "greeting.txt").exists()
