"""Every route, WebSocket and MCP tool, as a stranger, as a member without access, and as a viewer."""

import json
import re
from collections import Counter
from dataclasses import dataclass

import pytest
from starlette.routing import WebSocketRoute
from websockets.exceptions import ConnectionClosed, InvalidStatus

from roost.holder import frames, protocol
from roost.server.app import create_api
from roost.workbench.tools.catalogue import tools_for
from tests.support.cli import PATIENCE
from tests.support.devices import Visitor
from tests.support.team import add_person, store
from tests.team.rules import ALLOWED, ANSWERED, all_rules
from tests.team.rules.tools import TOOLS
from tests.team.scene import MARK, set_scene

ROUTES = create_api().routes
RULES = all_rules()
_OF_LOOKING = ("change.", "checkpoint.")  # a reader's own marks, and catching up with the files
_STATUS_OF_CODE = {"not_found": 404, "forbidden": 403}
_THING_IN_PATH = {
    "session_id": "{session}",
    "worktree_id": "{worktree}",
    "process_id": "{process}",
    "project": "{project}",
    "key": "{task}",
    "reference": "{comparison}",
}


@dataclass(frozen=True)
class Answer:
    status: int
    text: str = ""


def test_every_route_and_tool_has_a_stated_rule():
    names = Counter(route.name for route in ROUTES)
    assert [name for name, count in names.items() if count > 1] == []
    assert sorted(names) == sorted(RULES), "State who may use it in tests/team/rules/."
    assert sorted(tools_for(reviews=False) | tools_for(reviews=True)) == sorted(TOOLS)


@pytest.mark.full
def test_each_gives_each_person_what_its_rule_says(roost):
    scene = set_scene(roost)
    with add_person(roost, "outsider") as outsider, Visitor(outsider.site) as stranger:
        found = [*faults_of_a_stranger(stranger, scene), *faults(outsider, "outsider", scene)]
    roost.client.share_project("shop")
    with add_person(roost, "viewer") as viewer:
        found += faults(viewer, "viewer", scene)
    assert not found, "\n".join(found)

    assert store(roost, "SELECT type FROM events WHERE actor = ?", outsider.id) == []
    about_the_owners = (
        "SELECT DISTINCT type FROM events JOIN worktrees ON worktrees.id = worktree_id"
        " WHERE actor = ? AND owner_id = 'local'"
    )
    done = {kind for (kind,) in store(roost, about_the_owners, viewer.id) if not kind.startswith(_OF_LOOKING)}
    assert done == {"comment.added", "proposal.noted"}


def faults_of_a_stranger(stranger, scene):
    for route in ROUTES:
        answer, is_public = ask(stranger, route, scene), RULES[route.name].is_public
        # A WebSocket that is closed before it opens reads as 403.
        is_turned_away = answer.status == (403 if isinstance(route, WebSocketRoute) else 401)
        if is_turned_away == is_public or tells_of(scene, answer, route):
            yield f"{route.name}: {answer}"


def faults(person, who, scene):
    answers = [(route.name, RULES[route.name], ask(person, route, scene), route) for route in ROUTES]
    answers += [(f"the tool {name}", rule, use(person, name, scene), None) for name, rule in TOOLS.items()]
    for name, rule, answer, route in answers:
        wanted = getattr(rule, who)
        if not meets(answer, wanted):
            yield f"{name} should be {wanted} for the {who}: {answer}"
        elif who == "outsider" and tells_of(scene, answer, route):
            yield f"{name} tells too much: {answer}"
        elif who == "viewer" and rule.shows_viewer and not tells_of(scene, answer, route):
            yield f"{name} shows the viewer nothing: {answer}"


def meets(answer, wanted):
    if "openapi.json describes" in answer.text:  # the rule's own request is malformed, and proves nothing
        return False
    if wanted in (ALLOWED, ANSWERED):
        barred = (401, 403, 404) if wanted == ALLOWED else (401, 403)
        return answer.status < 500 and answer.status not in barred
    return answer.status == wanted


def tells_of(scene, answer, route):
    """Of the project or its owner's things, beyond what the request itself named."""
    rule = RULES[route.name] if route else None
    asked = (
        json.dumps(filled([rule.body, rule.query, path_of(route, scene)], scene))
        if rule
        else scene["session"]
    )
    telling = [
        MARK,
        *(scene[name] for name in ("project_id", "session", "worktree", "proposal", "comparison")),
    ]
    return any(word in answer.text.lower() for word in telling if word not in asked)


def ask(visitor, route, scene):
    rule = RULES[route.name]
    path, query, body = filled([path_of(route, scene), rule.query, rule.body], scene)
    if isinstance(route, WebSocketRoute):
        return open_socket(visitor, route, path)
    method = min(route.methods)
    with visitor.stream(method, path, params=query, json=body) as response:
        is_endless = response.is_success and route.name.startswith(("follow_", "stream_"))
        return Answer(response.status_code, "" if is_endless else response.read().decode(errors="replace"))


def open_socket(visitor, route, path):
    """Two of them open for anybody who is signed in, and refuse in their first message."""
    try:
        with visitor.socket(path) as socket:
            if route.name == "relay_terminal":
                socket.send(protocol.opening(protocol.ATTACH, columns=80, rows=24))
                kind, payload = frames.Decoder().feed(socket.recv(PATIENCE))[0]
                return told(payload.decode()) if kind == frames.REFUSED else Answer(200)
            return told(socket.recv(PATIENCE)) if route.name == "tunnel" else Answer(200)
    except InvalidStatus as refusal:
        return Answer(refusal.response.status_code, bytes(refusal.response.body).decode())
    except ConnectionClosed as closed:
        return Answer(500, str(closed))


def told(problem):
    return Answer(_STATUS_OF_CODE.get(json.loads(problem).get("code"), 409), problem)


def use(person, tool, scene):
    """A tool's refusal is only words."""
    request = {"id": tool, "name": tool, "arguments": filled(TOOLS[tool].body, scene), "project": "shop"}
    result = person.ok("POST", "/mcp/calls", request)
    text = result["content"][0]["text"]
    if not result["isError"]:
        return Answer(200, text)
    if re.match("There is no (project|tool)|You are in no worktree", text):
        return Answer(404, text)
    return Answer(403 if " belongs to " in text else 500, text)


def path_of(route, scene):
    things = _THING_IN_PATH | RULES[route.name].at
    if route.path.startswith("/api/v1/proposals/"):
        things["session_id"] = "{proposal}"
    return re.sub(r"\{(\w+)(:path)?\}", lambda name: str(filled(things[name[1]], scene)), route.path)


def filled(value, scene):
    match value:
        case dict():
            return {name: filled(each, scene) for name, each in value.items()}
        case list():
            return [filled(each, scene) for each in value]
        case str() if name := re.fullmatch(r"\{(\w+)\}", value):
            return scene[name[1]]
    return value
