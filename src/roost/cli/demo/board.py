"""Fills a home with the sample board that `samples/board.toml` describes, and prints its sessions' ids.

It is a program of its own, because the client hands its environment to all that it starts.
"""

import json
import shutil
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from roost.cli.demo.scratch import make_repository
from roost.client import Client, Refusal
from roost.wire.launches import LaunchRequest
from roost.wire.server import Event
from roost.wire.sessions import Session

_SAMPLES = Path(__file__).with_name("samples")
_VAULT = "handbook"
_PATIENCE = 120  # seconds


def fill(client: Client, folder: Path) -> dict[str, str]:
    board = tomllib.loads((_SAMPLES / "board.toml").read_text(encoding="utf-8"))
    for key, value in board["settings"].items():
        client.set_setting(key, value)
    for project in sorted((_SAMPLES / "projects").iterdir()):
        _adopt(client, project, folder / project.name)
    shutil.copytree(_SAMPLES / "vaults", folder, dirs_exist_ok=True)
    client.add_vault(source=str(folder / _VAULT), description="How the studio bills, and how the shop packs")
    ideas = board["proposals"]
    replies = ["--replies", _script("replies", folder, before=[f"ideas/{name}" for name in (*ideas, "any")])]
    for name, agent in board["agents"].items():
        client.add_agent(name, harness="scripted", arguments=replies, **agent)
    for task in board["tasks"]:
        client.add_task(**task)
    roles = board["sessions"]
    sessions = {name: _launch(client, role, _script(name, folder)) for name, role in roles.items()}
    proposals = {name: _propose(client, idea) for name, idea in ideas.items()}
    for name, key in proposals.items():
        if ideas[name]["becomes"] == "reviewing":
            _await_stage(client, key, "drafted")
            client.generate_plan(key)
    for name, session in sessions.items():
        _see_through(client, session, roles[name]["becomes"])
        for comment in roles[name].get("comments", ()):
            client.comment(session["worktree_id"], **comment)
    for name, key in proposals.items():
        _await_stage(client, key, ideas[name]["becomes"])
    client.conflicts()
    return {name: session["id"] for name, session in sessions.items()} | proposals


def _adopt(client: Client, sample: Path, copy: Path) -> None:
    shutil.copytree(sample, copy, ignore=shutil.ignore_patterns("__pycache__"))
    make_repository(copy, f"Begin {sample.name}")
    name = client.adopt(str(copy))["name"]
    client.trust(project=name, digest=client.show_trust(project=name)["digest"] or "")


def _script(name: str, folder: Path, before: Sequence[str] = ()) -> str:
    """`before` names the files whose parts come before its own."""
    files = (_SAMPLES / f"{each}.txt" for each in (*before, f"scripts/{name}"))
    steps = "---\n".join(file.read_text(encoding="utf-8") for file in files)
    steps = steps.replace("$HANDBOOK", str(folder / _VAULT))
    copy = folder / "scripts" / f"{name}.txt"
    copy.parent.mkdir(exist_ok=True)
    copy.write_text(steps.replace("$SCREENSHOT", json.dumps(str(_SAMPLES / "basket.png"))), encoding="utf-8")
    return str(copy)


def _launch(client: Client, role: dict[str, Any], script: str) -> Session:
    request: LaunchRequest = {
        "harness": role["agent"],
        "chat": not role.get("terminal"),
        "arguments": ["--script", script],
    }
    if "task" in role:
        return client.start_task(role["task"], **request)["session"]
    request |= {"project": role["project"], "prompt": role["prompt"]}
    return client.launch(**request)["session"]


def _propose(client: Client, idea: dict[str, Any]) -> str:
    proposed = client.start_proposal(
        name=idea["name"],
        request=idea["request"],
        project=idea["project"],
        harness="Builder",
        scope={"vaults": [_VAULT]},
    )
    return proposed["proposal"]["id"]


def _await_stage(client: Client, key: str, stage: str) -> None:
    if client.wait_for_proposal(key, timeout=_PATIENCE)["stage"] != stage:
        raise Refusal("A sample proposal has stopped short.", hint=f"Run `roost transcript {key}`.")


def _see_through(client: Client, session: Session, becomes: str) -> None:
    key = session["id"]
    if becomes == "working":
        _await(client, key, lambda event: event["type"] == "session.progress" and event["data"]["message"])
        return
    if becomes in ("checked", "landed"):
        _await(client, key, lambda event: event["type"] == "checks.finished")
    client.wait(key, "waiting", timeout=_PATIENCE)
    if becomes in ("stopped", "landed"):
        client.stop(key)
    if becomes == "landed":
        [landing] = client.land(session["worktree_id"], local=True)
        list(client.follow_landing(landing["number"]))
        client.mark_done(session["task"] or "")
        client.archive(key)


def _await(client: Client, session: str, holds: Callable[[Event], object]) -> None:
    for event in client.follow_events(session):
        if holds(event):
            return
        if client.session(session)["ended"]:
            raise Refusal("A scripted agent has ended early.", hint=f"Run `roost logs {session}`.")


if __name__ == "__main__":
    try:
        print(json.dumps(fill(Client(), Path(sys.argv[1]))))
    except Refusal as refusal:
        sys.exit(refusal.message)
