"""A backup has all that was acknowledged before it began, though agents and people worked on."""

import copy
import shutil

import pytest

from tests.faults import audit
from tests.faults.ledger import Ledger
from tests.faults.workload import Workload
from tests.support.cli import PATIENCE
from tests.support.transcripts import Gate, after_runs, shape

# A worktree that is made or removed meanwhile may be in the backup only by half.
_IN_THEIR_WORKTREES = {"message": 4, "edit": 4, "task": 1, "comment": 1, "check": 1}


@pytest.mark.full
def test_a_restored_home_passes_the_audit_and_its_agents_go_on(stage):
    roost, ledger, file = stage.roost, Ledger(), stage.roost.scratch / "backup.tar.gz"
    workload = Workload(stage, ledger, seed=1)
    workload.go_through_a_quiet_day()
    workload.give_everyone_an_agent()
    in_its_turn = roost.agent(f"say Before\n{Gate(roost).step}", "--chat", "--name", "busy", until="working")

    with workload.running(_IN_THEIR_WORKTREES):
        roost.event(
            None, lambda event: event["type"] == "message.delivered", stage.client.events()[-1]["number"]
        )
        before, began = copy.deepcopy(ledger), stage.client.events()[-1]["number"]
        assert roost.json("backup", file)["unreadable"] == []
        assert stage.client.events(after=began)
    assert (ledger.refused, ledger.mishaps) == ({}, [])
    assert stage.client.session(in_its_turn["id"])["activity"] == "working"

    stage.cut_the_power()
    for lost in (stage.home, roost.repo / ".git"):
        shutil.rmtree(lost)
    [(aside, original)] = roost.json("backup", "--restore", file)["set_aside"].items()
    shutil.move(aside, original)
    stage.start_server()

    before.killed = {each["id"] for each in stage.rows("SELECT id FROM processes")}
    # A message that was queued as the database was copied can reach its agent before the record is.
    audits = [each for each in audit.EVERYTHING if each is not audit.false_messages]
    assert audit.findings(stage, before, audits, PATIENCE / 2) == []
    assert stage.client.session(in_its_turn["id"])["ended"]["how"] == "lost"
    roost.ok("send", in_its_turn["id"], "say After")
    said = shape(after_runs(roost, in_its_turn["id"], 2))
    assert [text for kind, text in said if kind == "agent"] == ["Before", "After"]
