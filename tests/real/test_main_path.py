from tests.real.sessions import DETACH, Session
from tests.support.models.steps import Say, Write

MODELS = {"claude": "claude-sonnet-5-6", "codex": "gpt-6-sol"}


def test_launch_edit_detach_attach_stop_resume_and_diff(roost, agent):
    model = agent.model
    model.will(Write("greeting.txt", "good morning\n"), Say("I wrote the greeting."))
    options = ("--name", "greet", "--model", MODELS[agent.name], "--effort", "high")
    terminal = roost.terminal(agent.name, "Write a greeting", *options)
    terminal.expect("I wrote the greeting.", timeout=60)
    terminal.type(DETACH)
    assert terminal.wait() == 0

    [listed] = roost.json("sessions")
    session = Session(roost, agent, listed)
    assert session.waits_for("turn_ended") == "I wrote the greeting."
    conversation = session.shown()["conversation"]
    assert conversation

    terminal = roost.terminal("attach", session.id)
    terminal.expect("I wrote the greeting.")
    terminal.type("\x1b[200~Is it polite?\x1b[201~")
    terminal.expect("Is it polite?")
    with session.set_going():
        terminal.type("\r")
    terminal.type(DETACH)
    assert terminal.wait() == 0

    request = session.stop_and_resume("Sum it up")
    for said in ("Write a greeting", "I wrote the greeting.", "Is it polite?", "Finished.", "Sum it up"):
        assert said in request.text
    assert {(request.model, request.effort) for request in model.requests} == {(MODELS[agent.name], "high")}
    shown = session.shown()
    assert shown["conversation"] == conversation
    assert [process["ended"] and process["ended"]["how"] for process in shown["processes"]] == [
        "stopped",
        None,
    ]

    assert "+good morning" in roost.ok("diff", "greet").stdout
    assert not (roost.repo / "greeting.txt").exists()
