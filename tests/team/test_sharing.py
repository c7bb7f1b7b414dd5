"""Private and shared projects, shared control of a session, and what stays one person's own."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from roost.holder import protocol
from tests.support.cli import PATIENCE
from tests.support.team import add_person, store

pytestmark = pytest.mark.full


@pytest.fixture
def ada(roost):
    """A colleague, and a project named shop that isn't shared with her yet."""
    roost.ok("adopt", f"file://{roost.repo}", "--name", "shop")
    with add_person(roost, "ada") as person:
        yield person


def refusal(person, method, path, body=None):
    answer = person.request(method, f"/api/v1{path}", json=body)
    return answer.status_code, answer.json()["message"]


def until_closed(socket):
    with pytest.raises(ConnectionClosed) as closed:
        list(iter(lambda: socket.recv(PATIENCE), None))
    return closed.value.rcvd.reason


def test_a_project_is_seen_only_while_it_is_shared_and_only_in_its_organization(roost, ada):
    roost.ok("adopt", "--name", "folder")
    assert (
        "only a project adopted by its URL can be shared" in roost.run("share", "--project", "folder").stderr
    )
    with add_person(roost, "eve", "operator", "other") as eve, ada.socket("/api/v1/events/stream") as events:
        roost.task("Private", "--project", "shop")
        assert roost.ok("share", "--project", "shop").stdout == "shop is shared with your organization.\n"
        heard = next(filter(None, map(json.loads, events)))
        assert [(each["type"], each["actor_name"]) for each in heard] == [("project.shared", "you")]
        assert [each["name"] for each in ada.ok("GET", "/projects")] == ["shop"]
        assert eve.ok("GET", "/projects") == []

        own = ada.ok("POST", "/sessions", {"project": "shop", "arguments": ["true"]})["session"]
        assert "shop has worktrees of ada" in roost.run("share", "--project", "shop", "--stop").stderr
        roost.wait(own, "ended")
        assert "belongs to ada" in roost.run("worktrees", "rm", own["worktree"]).stderr
        ada.ok("DELETE", f"/worktrees/{own['worktree_id']}")
        roost.ok("share", "--project", "shop", "--stop")
        assert until_closed(events) == "narrowed"
    assert ada.ok("GET", "/events") == []


def test_control_of_a_session_is_shared_and_taken_back(roost, ada):
    session = roost.agent("say one", "--project", "shop")
    path = f"/sessions/{session['id']}"
    assert "ada can't see shop" in roost.run("share", session["id"], "ada").stderr
    roost.ok("share", "--project", "shop")
    assert refusal(ada, "POST", f"{path}/messages", {"text": "say two"})[0] == 403
    assert (len(roost.client.inbox()), ada.ok("GET", "/inbox")) == (1, [])

    assert roost.json("share", session["id"], "ada")["steerers"] == [{"id": ada.id, "name": "ada"}]
    assert len(ada.ok("GET", "/inbox")) == 1
    ada.ok("POST", f"{path}/stop")
    process = ada.ok("POST", f"{path}/resume", {"prompt": "say two"})["process"]["id"]
    roost.wait(session, "waiting")
    assert "● two" in ada.ok("GET", f"{path}/screen")["text"]
    starts = (each for each in roost.client.events() if each["type"] == "process.started")
    assert [each["actor_name"] for each in starts] == ["you", "ada"]
    assert store(roost, "SELECT DISTINCT owner_id FROM processes") == [("local",)]
    for beyond_it in ("shells", "update"):
        assert refusal(ada, "POST", f"/worktrees/{session['worktree_id']}/{beyond_it}", {})[0] == 403

    with ada.socket(f"/api/v1/processes/{process}/terminal") as terminal:
        terminal.send(protocol.opening(protocol.ATTACH, columns=80, rows=24))
        terminal.recv(PATIENCE)
        roost.ok("share", session["id"], "ada", "--stop")
        assert until_closed(terminal) == "narrowed"
    assert refusal(ada, "POST", f"{path}/stop")[0] == 403
    logged = store(roost, "SELECT action FROM audit_entries WHERE project_id IS NOT NULL ORDER BY number")
    assert logged == [("project.shared",), ("session.control_shared",), ("session.control_withdrawn",)]


def test_nothing_runs_on_the_host_or_in_another_persons_workspace(roost):
    roost.ok("adopt", f"file://{roost.repo}", "--name", "shop")
    earlier = roost.json("run", "--project", "shop", "--name", "earlier", "--", "true")
    with add_person(roost, "ada") as ada:
        roost.ok("share", "--project", "shop")
        for command in (
            ("run", "--project", "shop", "--place", "host", "--", "true"),
            ("run", "--project", "shop", "--worktree", "earlier", "--", "true"),
            ("resume", earlier["id"]),
            ("shell", "earlier"),
        ):
            assert "Nothing runs on host now" in roost.run(*command).stderr
        mine = roost.json("run", "--project", "shop", "--name", "mine", "--", "true")
        assert (earlier["place"], mine["place"]) == ("host", "sandbox")
        for wish in ({"worktree": "mine"}, {"name": "mine"}, {"branch": mine["branch"]}):
            launch = {"project": "shop", "arguments": ["true"], **wish}
            assert refusal(ada, "POST", "/sessions", launch) == (
                403,
                "The worktree mine belongs to you. You can read its change and comment.",
            )
        assert refusal(ada, "POST", "/sessions", {"folder": str(roost.repo), "arguments": ["true"]})[0] == 403


def test_a_task_is_anybodys_until_it_would_run_with_somebodys_login(roost, ada):
    roost.ok("share", "--project", "shop")
    key = roost.task("Ours", "--project", "shop")
    ada.ok("PATCH", f"/tasks/{key}", {"title": "Hers", "autopilot": True})
    assert store(roost, "SELECT owner_id FROM tasks") == [(ada.id,)]
    assert f"ada has marked {key} for autopilot" in roost.run("task", "edit", key, "--title", "Mine").stderr
    ada.ok("PATCH", f"/tasks/{key}", {"autopilot": False})
    session = roost.start_task(key)
    assert refusal(ada, "PATCH", f"/tasks/{key}", {"title": "Hers again"})[0] == 403
    roost.ok("share", session["id"], "ada")
    ada.ok("PATCH", f"/tasks/{key}", {"title": "Hers again"})
    assert refusal(ada, "PATCH", f"/tasks/{key}", {"autopilot": True})[0] == 403


def test_a_comment_is_reworded_only_by_its_author(roost, ada):
    roost.ok("share", "--project", "shop")
    session = roost.json("run", "--project", "shop", "--", "true")
    number = ada.ok("POST", f"/worktrees/{session['worktree_id']}/comments", {"text": "Why?"})["number"]
    assert ada.ok("PATCH", f"/comments/{number}", {"text": "Why so?"})["author"] == "ada"
    assert f"Comment {number} is ada's" in roost.run("comments", "edit", number, "Fine").stderr
    assert "by ada" in roost.ok("comments", session["worktree"]).stdout
    roost.ok("comments", "resolve", number)
