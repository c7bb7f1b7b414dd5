"""Agents: named ways to launch a harness."""

from pathlib import Path

from inline_snapshot import snapshot

from tests.support.transcripts import after_runs


def test_an_agent_is_kept_launched_and_resumed_with_all_that_it_has(roost):
    assert roost.run("agent").transcript == snapshot("""\
error: There is no default Agent.
hint: Add one with `roost agents add`.
[exit 1]\
""")
    flags = [
        "--model",
        "m",
        "--effort",
        "low",
        "--approvals",
        "ask",
        "--instructions",
        "Be brief",
        "--avatar",
        "🦉",
    ]
    roost.ok(
        "agents",
        "add",
        "owl",
        "--harness",
        "scripted",
        *flags,
        "--env",
        "SCRIPTED_KEY=hunter2",
        "--env",
        "A=1",
    )
    roost.ok("agents", "add", "wren", "--harness", "scripted", "--readonly")
    assert roost.ok("agents").transcript == snapshot("""\
NAME    HARNESS   MODEL  EFFORT  APPROVALS  STATE
🦉 owl  scripted  m      low     ask        default
wren    scripted  -      -       -          on
""")
    assert roost.ok("agents", "show", "OWL").transcript == snapshot("""\
name       🦉 owl
harness    scripted
model      m
effort     low
approvals  ask
variables  A, SCRIPTED_KEY
state      default

Instructions
  Be brief
""")
    assert "hunter2" not in roost.ok("agents", "--json").stdout

    session = roost.wait(
        roost.json("agent", "default", "run echo $SCRIPTED_KEY > seen", "--effort", "high", "-d"), "waiting"
    )
    assert [session[name] for name in ("agent", "harness", "model", "effort")] == [
        "owl",
        "scripted",
        "m",
        "high",
    ]
    assert "approvals=ask instructions=Be brief" in roost.ok("screen", "1").stdout
    assert Path(session["path"], "seen").read_text() == "hunter2\n"

    roost.ok(
        "agents", "edit", "owl", "--unset", "model", "--unset", "A", "--env", "SCRIPTED_KEY=new", "--disable"
    )
    roost.ok("stop", "1")
    roost.ok("server", "restart")
    roost.client.resume("1", prompt="run echo $SCRIPTED_KEY$A > seen", environment=None)
    after_runs(roost, "1", 2)
    assert Path(session["path"], "seen").read_text() == "new\n"
    assert roost.json("show", "1")["model"] == "m"

    assert roost.run("agent", "owl").transcript == snapshot("""\
error: The Agent owl is switched off.
hint: Run `roost agents edit owl --enable`.
[exit 1]\
""")
    started = roost.json("task", "start", roost.task(), "--detach")
    assert (started["agent"], started["readonly"]) == ("wren", True)
    assert not roost.json("agent", "wren", "--edit", "--detach")["readonly"]
    roost.ok("agents", "rm", "wren")
    assert [(agent["name"], agent["default"]) for agent in roost.json("agents")] == [("owl", False)]

    mistakes = [
        ("add", "owl", "--harness", "pi"),
        ("add", "Claude", "--harness", "pi"),
        ("add", "a b", "--harness", "pi"),
        ("add", "x"),
        ("add", "x", "--harness", "pi", "--env", "1=2"),
        ("edit", "owl", "--default"),
        ("edit", "owl", "--unset", "B"),
        ("rm", "wren"),
    ]
    assert "\n".join(roost.run("agents", *mistake).transcript for mistake in mistakes) == snapshot("""\
error: There is an Agent named owl.
hint: Change it with `roost agents edit owl`.
[exit 1]
error: The name Claude has a meaning of its own.
hint: Choose another, such as my-Claude.
[exit 1]
error: 'a b' can't name an Agent.
hint: Use up to 40 letters, digits, dots and dashes.
[exit 1]
error: An Agent needs a harness.
hint: Name one, as in --harness claude.
[exit 1]
error: '1' can't be set as a variable.
hint: Write it as NAME=VALUE.
[exit 1]
error: The default Agent can't be one that is switched off.
hint: Add --enable.
[exit 1]
error: owl has no B to unset.
hint: Name a variable, or one of model, effort, approvals, arguments, instructions, avatar.
[exit 2]
error: There is no Agent named wren.
hint: Choose one of owl.
[exit 1]\
""")
