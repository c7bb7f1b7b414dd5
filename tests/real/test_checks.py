import pytest

from tests.support.landing import checks_once, with_checks
from tests.support.models.steps import Call, Say, Write


@pytest.mark.full
def test_a_false_claim_is_sent_back_mended_and_passed_until_the_next_edit(roost, sessions, claude):
    with_checks(roost, '[check.answer]\nrun = "echo Wanted 42; grep -qx 42 answer.txt"\n')
    done = Call("finish_task", {"summary": "It is 42."}, "roost")
    claude.model.will(Write("guess.txt", "41\n"), done, Say("Done."))
    claude.model.will(Write("answer.txt", "42\n"), done, Say("Mended."))
    session = sessions.launch(claude, "Write the answer")
    session.until(lambda shown: shown["report"] and shown["report"]["checks"]["verdict"] == "passed")
    assert "Wanted 42" in claude.model.wait_until_done().text
    shown = session.shown()
    assert [report["checks"]["verdict"] for report in shown["reports"]] == ["passed", "failed"]
    assert (shown["stage"], roost.client.worktree(session.id)["checks"]) == ("finished", "passed")

    claude.model.will(Write("more.txt", "x\n"), Say("One more."))
    roost.ok("send", session.id, "One more edit")
    checks_once(roost, session.id, "stale")
    assert session.shown()["report"]["checks"]["stale"]
