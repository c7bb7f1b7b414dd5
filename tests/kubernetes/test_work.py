"""Work in real pods, and what it survives."""

import json
import re
import time
from contextlib import closing
from urllib.request import urlopen

import pytest

from tests.real.sessions import DETACH
from tests.real.test_task_path import finish, start, tool
from tests.support.cluster import Wire
from tests.support.landing import with_checks
from tests.support.models.server import ScriptedModel
from tests.support.models.steps import Hold, Run, Say, Write
from tests.support.real_agents import FAKE_KEY, RealClaude
from tests.support.repos import commit, git, write
from tests.support.vaults import folder_vault

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(400)]

IN_A_POD = ("--place", "kubernetes")
PROJECT = """
[setup]
run = "echo ran > /tmp/set-up"
[check.greets]
run = "grep bonjour greeting.txt"
[service.web]
run = "busybox httpd -f -p 127.0.0.1:$PORT"
"""


@pytest.fixture
def claude(roost, cluster):
    write(roost.user_home, {".gitconfig": "[user]\nname = The User\nemail = user@example.com\n"})
    cluster.equip(roost)
    with ScriptedModel(RealClaude.api, cluster.our_address) as model:
        yield RealClaude(roost.environment, model)


def inside(roost, worktree, command):
    return roost.ok("run", "--worktree", worktree, "--", "sh", "-c", command).stdout


def test_a_task_from_its_start_to_its_landing(roost, cluster, claude):
    with_checks(roost, PROJECT)
    greet = (Write("greeting.txt", "bonjour\n"), Run("git add -A && git commit -m Greet"))
    claude.model.will(tool("start_task"), *greet, finish("It greets."), Say("Handed back."))
    _, session = start(roost, claude, *IN_A_POD, "--terminal")
    session.ends_its_turn("Handed back.")
    worktree = session.worktree
    assert [file["path"] for file in session.wait("finished")["report"]["files"]] == ["greeting.txt"]
    session.has_used_what_the_model_reported()
    assert FAKE_KEY not in json.dumps(cluster.pods())

    terminal = roost.terminal("attach", session.id)
    terminal.expect("Handed back.")
    terminal.type("typed here")
    terminal.expect("typed here")
    terminal.type("\x15")
    terminal.until(lambda: "typed here" not in terminal.screen())
    terminal.type(DETACH)
    assert terminal.wait() == 0

    shell = roost.terminal("shell", worktree)
    shell.type("echo user-$(id -u) $(cat greeting.txt); exit 3\r")
    shell.expect("user-1000 bonjour")
    assert shell.wait() == 3

    roost.ok("service", "start", "web", "--worktree", worktree)
    port = int(roost.start("tunnel", worktree).stdout.readline().rpartition(b":")[2])
    with urlopen(f"http://127.0.0.1:{port}/greeting.txt", timeout=60) as reply:
        assert reply.read() == b"bonjour\n"

    claude.model.will(Run("echo merci >> greeting.txt"), Say("It is polite now."))
    roost.ok("comment", worktree, "greeting.txt:1", "Make it polite")
    session.ends_its_turn("It is polite now.")
    assert "Make it polite" in claude.model.requests[-1].text
    assert "+bonjour\n+merci\n" in roost.ok("diff", worktree).stdout

    roost.ok("check", worktree)
    commit(roost.repo, {"mine.txt": "mine"})
    landed = roost.json("land", worktree, "--local")
    assert landed["checks"]["tree"] == git(roost.repo, "rev-parse", "main^{tree}")
    assert (roost.repo / "greeting.txt").read_text() == "bonjour\nmerci\n"


def test_an_agent_outlives_its_server_and_its_work_outlives_its_pod(roost, cluster, claude):
    with_checks(roost, PROJECT)
    unattended = Hold(Run("echo bonjour > greeting.txt; git add -A; git commit -m Greet"))
    claude.model.will(tool("start_task"), unattended, Say("The word is marmalade."))
    _, session = start(roost, claude, *IN_A_POD, "--terminal")
    unattended.wait_until_reached()
    roost.kill_server()
    unattended.release()
    claude.model.wait_until_done()
    roost.ok("sessions")
    session.ends_its_turn("The word is marmalade.")
    assert len((before := session.shown())["processes"]) == 1

    # Files that never come to rest are the hardest to checkpoint. The last step outlasts the pod.
    editing = "while :; do date +%s >> ticks.txt; sleep 0.2; done"
    claude.model.will(Run(f"({editing}) >/dev/null 2>&1 & sleep 25"), never := Hold(Say("Too late.")))
    roost.ok("send", session.id, "Keep editing")
    never.wait_until_reached()
    first, last_edit = cluster.only_pod(), int(cluster.shell(f"tail -n 1 {session.path}/ticks.txt"))
    began = time.monotonic()
    cluster.kubectl("delete", "pod", first, "--wait=false")
    last_edit += time.monotonic() - began
    assert session.wait("ended")["ended"]["how"] == "lost"
    assert "Its pod was deleted." in roost.ok("why", session.id).stdout
    assert "marmalade" in roost.ok("logs", session.id).stdout

    claude.model.will(Run("cat greeting.txt /tmp/set-up; git log -1 --format=last-%s"), Say("Resumed."))
    roost.ok("resume", session.id, "Go on", "--detach")
    session.ends_its_turn("Resumed.")
    heard = claude.model.requests[-1].text
    assert all(each in heard for each in ("marmalade", "Keep editing", "bonjour\nran\nlast-Greet"))
    assert session.shown()["conversation"] == before["conversation"]
    assert cluster.only_pod() != first
    lost = last_edit - int(inside(roost, session.worktree, "tail -n 1 ticks.txt"))
    print(f"{lost:.0f} s of edits were lost")
    assert lost <= 20


def test_a_pod_out_of_reach_reads_unknown_and_is_found_again(roost, cluster):
    with closing(Wire(cluster.api)) as wire:
        cluster.equip(roost, wire.api)
        session = roost.agent(
            "say before\nrun mkfifo /tmp/gate; cat /tmp/gate\nsay after", *IN_A_POD, until="working"
        )
        pod = cluster.only_pod()
        wire.cut()
        lost_touch = roost.event(None, lambda event: event["type"] == "workspace.unreachable")
        assert roost.json("show", session["id"])["activity"] == "unknown"
        assert "--force" in roost.run("resume", session["id"], "--detach").stderr
        cluster.shell("until [ -p /tmp/gate ]; do sleep 0.1; done; : > /tmp/gate")

        wire.mend()
        roost.event(None, lambda event: event["type"] == "workspace.reached", lost_touch["number"])
        assert roost.wait(session, "waiting")["waiting"]["reason"] == "after"
        assert cluster.only_pod() == pod
        assert cluster.shell("grep -l 'holder[.]gateway' /proc/[0-9]*/cmdline").count("\n") == 1
        roost.client.stop_server()


def test_a_vault_arrives_as_a_copy(roost, cluster):
    cluster.equip(roost)
    folder_vault(roost, "handbook", {"tides.md": "At nine."})
    roost.agent(
        "run find ~ /workspace -name tides.md -exec cat {} + > found",
        "--name",
        "w",
        "--vault",
        "handbook",
        *IN_A_POD,
    )
    assert "+At nine." in roost.ok("diff", "w").stdout


def test_a_pod_has_the_projects_refs_and_submodules_and_no_privileges(roost, cluster):
    cluster.equip(roost)
    git(roost.scratch, "clone", roost.repo, library := roost.scratch / "library")
    git(roost.repo, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
    git(roost.repo, "commit", "-m", "Add the library")
    git(roost.repo, "tag", "--annotate", "--message=One", "v1")
    roost.ok("run", "--name", "w", *IN_A_POD, "true")
    assert inside(roost, "w", "git describe main; ls library").split() == ["v1", "README.md"]

    status = inside(
        roost, "w", "kill -TERM 1; cat /proc/self/status; find /run/secrets /var/run/secrets; true"
    )
    assert re.search(r"CapBnd:\s+0+\nCapAmb:\s+0+\nNoNewPrivs:\s+1\nSeccomp:\s+2", status)
    assert "token" not in status
    assert cluster.only_pod().endswith("-1")
    assert "Z" not in inside(roost, "w", "cut -d ' ' -f 3 /proc/[0-9]*/stat; true")
