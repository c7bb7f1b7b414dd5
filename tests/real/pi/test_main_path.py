import re

import pytest

from tests.real.sessions import Session
from tests.support.models.steps import Call, Say, Write
from tests.support.real_pi import DOLLARS_A_TOKEN


def test_a_task_from_pick_up_to_hand_back_then_stop_and_resume(roost, pi):
    model = pi.model
    report = {"summary": "It greets.", "criteria": [{"item": 1, "verdict": "met", "note": "In French."}]}
    model.will(
        Call("start_task", server="roost"),
        Call("ask_user", {"question": "In which language?"}, "roost"),
        Write("greeting.txt", "bonjour\n"),
        Call("finish_task", report, "roost"),
        Say("Handed back."),
    )
    key = roost.task("Greet the user", "--done-when", "There is a greeting")
    flags = ("--with", "pi", "--model", "scripted/priced", "--effort", "high", "--detach")
    session = Session(roost, pi, roost.json("task", "start", key, *flags))
    assert session.waits_for("question") == "In which language?"
    assert "There is a greeting" in model.requests[-1].text
    assert "roost is the user's workbench" in model.requests[0].text
    roost.ok("answer", session.id, "French, please")
    session.ends_its_turn("Handed back.")
    shown = session.wait("finished")
    assert [file["path"] for file in shown["report"]["files"]] == ["greeting.txt"]
    assert roost.json("task", "show", key)["status"] == "in_review"
    assert not (roost.repo / "greeting.txt").exists()
    session.has_used_what_the_model_reported()

    [transcript] = pi.folder.glob("sessions/*/*.jsonl")
    assert re.search(r'"name":"[^"]*Greet the user"', transcript.read_text())

    request = session.stop_and_resume("Sum it up")
    for said in ("There is a greeting", "French, please", "Handed back.", "Sum it up"):
        assert said in request.text
    assert {(request.model, request.effort) for request in model.requests} == {("priced", "high")}
    assert session.shown()["conversation"] == shown["conversation"] is not None
    session.has_used_what_the_model_reported()
    cost = pytest.approx(model.usage["tokens"] * DOLLARS_A_TOKEN)
    session.until(lambda shown: shown["usage"]["cost"] == cost)
