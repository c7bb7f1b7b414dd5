"""Real pods under the rest of roost: a forced resume, a team's member, Services and chains."""

from contextlib import closing

import pytest

from roost.client.logins import Login, save_login
from tests.support.chains import once, with_autopilot
from tests.support.cluster import Wire
from tests.support.containers import eventually
from tests.support.models.server import ScriptedModel
from tests.support.models.steps import Run, Say
from tests.support.own_work import until
from tests.support.real_agents import RealClaude
from tests.support.repos import git
from tests.support.services import services_of
from tests.support.team import add_person

pytestmark = [pytest.mark.full, pytest.mark.cluster, pytest.mark.timeout(240)]

BY_DEFAULT = 'worktrees.place = "kubernetes"'
ADAS_KEY = "sk-ant-api-Qw7Er4Ty1Ui8Op5As2Df9Gh6"


def files_of(roost, worktree):
    return [file["path"] for file in roost.json("diff", worktree)["files"]]


def test_a_pod_that_was_given_up_on_hands_in_its_files_when_it_answers(roost, cluster):
    roost.configure(BY_DEFAULT)
    with closing(Wire(cluster.api)) as wire:
        cluster.equip(roost, wire.api)
        session = roost.agent("write early.txt early\nsay early", "--name", "w")
        roost.event(session, lambda event: event["data"].get("reason") == "turn")
        first = cluster.only_pod()
        wire.cut()
        roost.event(None, lambda event: event["type"] == "workspace.unreachable")
        cluster.shell(f"echo late > {session['path']}/late.txt")

        # The first pod keeps the way that was cut, and the next one gets another.
        (direct := roost.scratch / "direct").write_text(
            (roost.scratch / "kubeconfig").read_text().replace(wire.api["server"], cluster.api["server"])
        )
        roost.ok("config", "set", "kubernetes.kubeconfig", str(direct))
        roost.wait(roost.json("resume", "1", "write new.txt new\nsay anew", "--force"), "waiting")
        assert len(cluster.pods()) == 2

        wire.mend()
        roost.event(None, lambda event: event["data"].get("checkpoint") == "a1")
        assert cluster.only_pod() != first
        assert roost.json("show", "1")["waiting"]["reason"] == "anew"
        assert files_of(roost, "w") == ["early.txt", "new.txt"]
        roost.ok("restore", "w", "a1")
        assert files_of(roost, "w") == ["early.txt", "late.txt"]
        roost.client.stop_server()


def test_a_member_works_from_a_laptop_on_their_own_account_and_gets_the_work_back(roost, cluster, laptop):
    roost.configure(BY_DEFAULT)
    cluster.equip(roost)
    with ScriptedModel(RealClaude.api, cluster.our_address) as model, add_person(roost, "ada") as ada:

        def ends_its_turn(said):
            until(ada, f"/sessions/{session['id']}", lambda now: (now["waiting"] or {}).get("reason") == said)

        save_login(laptop.home, Login(ada.site, token=ada.token))
        laptop.ok("adopt")
        laptop.ok(
            "env", "set", f"ANTHROPIC_BASE_URL={model.url}", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"
        )
        laptop.ok("account", "connect", "anthropic", stdin=f"{ADAS_KEY}\n")
        laptop.ok("account", "author", "Ada L <ada@example.test>")

        model.will(Run("echo bonjour > greeting.txt; git add -A; git commit -m Greet"), Say("It is heron."))
        session = laptop.json("claude", "Greet", "--name", "w", "--detach")
        ends_its_turn("It is heron.")
        laptop.ok("stop", session["id"])
        roost.ok("config", "set", "workspaces.idle_minutes", "0.01")
        eventually(lambda: not cluster.pods())
        roost.ok("config", "unset", "workspaces.idle_minutes")

        model.will(Run("echo merci >> greeting.txt; git commit -am Thank"), Say("Thanked."))
        laptop.ok("resume", session["id"], "Go on", "--detach")
        ends_its_turn("Thanked.")
        assert "It is heron." in model.requests[-1].text
        assert set(model.api_keys) == {ADAS_KEY}
        assert ADAS_KEY not in str(cluster.pods())
        laptop.ok("pull", "w")
        authors = git(laptop.repo, "log", "-2", "--format=%an: %s", "roost/w")
        assert authors == "Ada L: Thank\nAda L: Greet"


def test_a_chain_and_a_service_go_on_after_their_pods_are_lost(roost, cluster):
    roost.configure(BY_DEFAULT)
    cluster.equip(roost)
    service = '[service.web]\nrun = "busybox httpd -f -p 127.0.0.1:$PORT"\n'
    with_autopilot(roost, f'[check.sound]\nrun = "test -e a"\n{service}')

    def hand_back(steps, *after):
        key = roost.task("Work", *after)
        session = roost.start_task(key)
        roost.ok("send", session["id"], f"{steps}\nfinish Done.")
        once(roost, lambda: roost.client.worktree(session["worktree_id"])["checks"] == "passed")
        return session

    def web():
        return services_of(roost, second["worktree_id"])["web"]["state"]

    first = hand_back("write a one")
    second = hand_back("write b one", "--after", first["task"])
    roost.ok("service", "start", "web", "--worktree", "app-2")
    cluster.kubectl("delete", "pods", "--all")
    for session in (first, second):
        roost.wait(session, "ended")
    once(roost, lambda: web() == "failed")

    roost.ok("resume", first["id"], "write a two\nfinish Revised.", "--detach")
    once(roost, lambda: "update app-2 from app-1" in str(roost.client.undoable()))
    assert roost.ok("run", "--worktree", "app-2", "cat", "a").stdout.strip() == "two"
    assert files_of(roost, "app-2") == ["b"]
    roost.ok("service", "start", "web", "--worktree", "app-2")
    assert web() == "ready"
    roost.ok("land", "app-1", "app-2", "--local")
    assert [git(roost.repo, "show", f"main:{name}") for name in "ab"] == ["two", "one"]
