"""A run is made of rounds. Each has a new home, so a long run takes no more room than a short one."""

import os
import shutil
import time
import traceback
from collections import Counter
from unittest import mock

from tests.faults import audit
from tests.faults.faults import Faults
from tests.faults.ledger import Ledger
from tests.faults.stage import Stage
from tests.faults.workload import Workload
from tests.support.cli import Cli, path_without_agents

KILLS_IN_A_ROUND = 40
_CAUSES_SHOWN = 25
_TIME_TO_COME_TO_REST = 30  # seconds


def run(folder, kills, seed):
    """`folder/disk` is a small file system. Returns whether all was well."""
    path, began = path_without_agents(folder / "programs"), time.monotonic()
    killed, done, refused = 0, Counter(), Counter()
    while killed < kills:
        wanted = min(kills - killed, KILLS_IN_A_ROUND)
        this = Round(folder, path, seed)
        if found := this.play(wanted):
            print(
                *found,
                f"\nThe round with the seed {seed} failed. Its evidence is in {folder}/evidence.",
                sep="\n",
            )
            print(f"`scripts/test-faults --kills {wanted} --seed {seed}` deals the same faults again.")
            return False
        killed, done, refused = (
            killed + this.faults.kills,
            done + this.ledger.done,
            refused + this.ledger.refused,
        )
        print(f"{killed} kills in {time.monotonic() - began:.0f} s, up to the seed {seed}", flush=True)
        seed += 1
    print("Done:", ", ".join(f"{action} {count}" for action, count in done.most_common()))
    print(f"Refused or cut off {refused.total()} times, most often:")
    for (action, cause), count in refused.most_common(_CAUSES_SHOWN):
        print(f"{count:6} {action}: {cause}")
    print("Nothing was lost, doubled, orphaned or untrue.")
    return True


class Round:
    def __init__(self, folder, path, seed):
        self._evidence = folder / "evidence"
        self._evidence.mkdir()
        self._stage = Stage(Cli(folder / "disk/scratch", path), self._evidence)
        self.ledger = Ledger()
        self.faults = Faults(self._stage, self.ledger, seed, folder / "disk")
        self._workload = Workload(self._stage, self.ledger, seed)

    def play(self, kills):
        """Returns the findings of the first audit that has any."""
        stage = self._stage
        try:
            with mock.patch.dict(os.environ, stage.roost.environment, clear=True), self._workload.watched():
                found = self._strike_and_audit(kills)
        except (Exception, KeyboardInterrupt):  # whoever interrupts a run that hangs wants the evidence too
            found = [traceback.format_exc()]
        finally:
            living = [f"{process.pid} {' '.join(argv)}" for process, argv in stage.processes().items()]
            self.faults.let_clients_go()
            stage.cut_the_power()
        if found:
            notes = {
                "findings": found,
                "faults": self.faults.story,
                "processes": living,
                "ledger": [str(self.ledger)],
            }
            for name, lines in notes.items():
                (self._evidence / name).write_text("\n".join(lines) + "\n")
            shutil.copytree(stage.roost.scratch, self._evidence / "scratch", symlinks=True)
        else:
            shutil.rmtree(self._evidence)
        shutil.rmtree(stage.roost.scratch)
        return found

    def _strike_and_audit(self, kills):
        self._stage.set_up()
        self._workload.go_through_a_quiet_day()
        while self.faults.kills < kills:
            with self._workload.running():
                self.faults.strike()
            if found := self._audit(audit.STATUSES):  # which no stalled client may hold up
                return found + audit.findings(self._stage, self.ledger, [audit.crashes])
            self.faults.let_clients_go()  # an ended process's holder stays for its last client
            if found := self._audit(audit.EVERYTHING):
                return found
        return []

    def _audit(self, audits):
        return audit.findings(self._stage, self.ledger, audits, _TIME_TO_COME_TO_REST)
