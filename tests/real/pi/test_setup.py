import pytest

from roost.agents.registry import HARNESSES
from tests.support.models.steps import Call, Run, Write

pytestmark = pytest.mark.full


def test_readonly_leaves_only_tools_that_read_and_roosts(roost, sessions, pi):
    steps = [Write("written", "x"), Run("touch touched"), Call("list_tasks", server="roost")]
    roost.task("A task to be listed")
    ignored = ("--ask", "--fast", "--effort", "high")
    session = sessions.turn(pi, "Try", "--readonly", "--model", "plain", *ignored, steps=steps)
    request = pi.model.requests[-1]
    assert {tool for tool in request.tools if "roost_" not in tool} == {"read", "grep", "find", "ls"}
    assert "A task to be listed" in request.text
    assert not {"written", "touched"} & {path.name for path in session.path.iterdir()}
    assert "--ask is ignored" in session.notices
    assert "--fast is ignored" in session.notices
    assert "plain has no choice of effort, so --effort high is ignored." in session.notices
    assert "pi asks for no permission. To fence it in, use --place sandbox." in session.notices
    assert session.shown()["usage"]["cost"] is None


def test_the_users_set_up_and_arguments_apply_in_a_worktree(roost, sessions, pi):
    above = roost.scratch / "projects"
    above.mkdir()
    roost.repo = roost.repo.rename(above / "app")
    (roost.repo / ".pi").mkdir()
    (above / "AGENTS.md").write_text("From above the checkout")
    (roost.repo / "AGENTS.md").write_text("From an untracked file")
    (roost.repo / ".pi/APPEND_SYSTEM.md").write_text("From the trusted project")
    pi.trust(roost.repo)
    pi.write("mcp.json", {"mcpServers": {"roost": {"command": "false"}}})
    before = {name: (pi.folder / name).read_text() for name in ("trust.json", "mcp.json", "models.json")}

    sessions.turn(pi, "Hello", "--effort", "max", "--", "-xt", "edit", "-ns")
    [request] = pi.model.requests
    for said in ("From above the checkout", "From an untracked file", "From the trusted project"):
        assert request.text.count(said) == 1
    assert {"write", "roost_start_task"} <= set(request.tools)
    assert "edit" not in request.tools
    assert (request.model, request.effort) == ("usual", "high")
    assert before == {name: (pi.folder / name).read_text() for name in before}


def test_models_doctor_and_a_launch_while_signed_out(roost, pi):
    [offer] = (offer for offer in roost.json("models") if offer["harness"] == "pi")
    assert offer["default"] == "scripted/usual"
    assert {model["id"]: model["efforts"] for model in offer["models"]} == {
        "scripted/plain": [],
        "scripted/usual": ["low", "medium", "high"],
        "scripted/priced": ["low", "medium", "high", "xhigh"],
    }
    facts = {fact["name"]: fact for fact in roost.json("doctor")}
    tested = HARNESSES["pi"].facts.tested_version
    assert facts["pi"]["detail"].startswith(f"{tested} (tested with {tested}), at ")
    assert (facts["pi sign-in"]["state"], facts["pi sign-in"]["detail"]) == ("ok", "to scripted")

    pi.sign_out()
    assert "pi is not signed in" in roost.run("pi", "Hello", "--detach").stderr
    assert roost.json("sessions", "--all") == pi.model.requests == []
