"""A private project with one of everything. Its texts hold a word that nobody else's do."""

import base64
from pathlib import Path

from tests.support import proposals
from tests.support.comparisons import contender, ready
from tests.support.devices import Visitor
from tests.support.pictures import PNG
from tests.support.proposals import call
from tests.support.repos import git

MARK = "zebra"


def set_scene(roost):
    """Returns what the rules' placeholders stand for."""
    (roost.repo / "roost.toml").write_text(f'[check.{MARK}]\nrun = "true"\n')
    proposals.with_spec(roost)
    git(roost.repo, "add", "roost.toml")
    git(roost.repo, "commit", "-m", "Add a check")
    project = roost.json("adopt", f"file://{roost.repo}", "--name", "shop")
    scene = {"project": "shop", "project_id": project["id"], "folder": str(roost.repo)}
    return scene | _work(roost) | _plans(roost) | _belongings(roost)


def _work(roost):
    client, shop = roost.client, {"project": "shop"}
    call(
        roost, "POST", "/trust/approve", shop | {"digest": call(roost, "POST", "/trust/show", shop)["digest"]}
    )
    call(roost, "POST", "/variables", shop | {"values": {"ANIMAL": MARK}})
    task = call(roost, "POST", "/tasks", shop | {"title": f"Feed the {MARK}"})["key"]
    session = roost.start_task(task)
    key, worktree = session["id"], f"/worktrees/{session['worktree_id']}"
    Path(session["path"], f"{MARK}.txt").write_text(MARK)
    (picture := roost.scratch / "shot.png").write_bytes(PNG)
    image = base64.b64encode(PNG).decode()
    message = call(roost, "POST", f"/sessions/{key}/messages", {"text": f"say {MARK}", "images": [image]})
    tools = roost.tools_of(session)
    tools.call("attach_image", path=str(picture))
    tools.call("finish_task", summary=f"The {MARK} is fed.")
    shown = client.session(key)
    call(roost, "POST", f"{worktree}/services", {"name": "web", "run": f"echo {MARK}"})
    change = call(roost, "GET", f"{worktree}/change")
    spare = roost.json("run", "--project", "shop", "--name", f"{MARK}-spare", "--", "true")
    [landing] = call(roost, "POST", "/landings", {"worktrees": [spare["worktree_id"]], "local": True})
    return {
        "task": task,
        "free_task": call(roost, "POST", "/tasks", shop | {"title": f"Brush the {MARK}"})["key"],
        "session": key,
        "process": shown["process"],
        "worktree": session["worktree_id"],
        "worktree_name": session["worktree"],
        "message": message["number"],
        "picture": message["images"][0]["url"].rpartition("/")[2],
        "image": shown["report"]["images"][0]["id"],
        "service": "web",
        "old": change["old"],
        "new": change["new"],
        "shell": call(roost, "POST", f"{worktree}/shells", {})["process"]["id"],
        "comment": call(roost, "POST", f"{worktree}/comments", {"text": f"A {MARK}?"})["number"],
        "check": call(roost, "POST", f"{worktree}/checks", {})["number"],
        "landing": landing["number"],
        "operation": call(roost, "DELETE", f"/sessions/{spare['id']}")["number"],
    }


def _plans(roost):
    agents = [contender(roost, name, "finish Done.")[1] for name in (MARK, "other")]
    wanted = {"project": "shop", "agents": agents, "prompt": f"Draw a {MARK}"}
    comparison = ready(roost, call(roost, "POST", "/comparisons", wanted)["id"])
    proposals.with_planner(roost)
    idea = proposals.idea(roost, project="shop", folder=None, harness="planner", request=f"A dark {MARK}.")
    proposal = proposals.move(roost, proposals.at_rest(roost, idea), "plan")["id"]
    note = call(roost, "POST", f"/proposals/{proposal}/notes", {"text": f"More {MARK}"})
    return {"agent": MARK, "comparison": comparison["id"], "proposal": proposal, "note": note["id"]}


def _belongings(roost):
    named = {"name": MARK, "text": MARK}
    (vault := roost.scratch / "vault").mkdir()
    link = call(roost, "POST", "/devices/links", {})["url"]
    with Visitor(link) as browser:
        device = browser.redeem(link, MARK).json()["device"]["id"]
    return {
        "phrase": call(roost, "POST", "/phrases", named)["id"],
        "quick_request": call(roost, "POST", "/quick-requests", named)["id"],
        "favorite": call(roost, "POST", "/favorites", {"name": MARK, "project": "shop"})["id"],
        "vault": call(roost, "POST", "/vaults", {"source": str(vault), "name": MARK})["name"],
        "preset": call(roost, "GET", "/presets")[0]["name"],
        "device": device,
        "pairing": call(roost, "POST", "/devices/pairings")["id"],
    }
