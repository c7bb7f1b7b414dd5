"""People at work through the API. Each has worktrees of their own, and notes what is acknowledged."""

import itertools
import random
import re
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from roost.client import Refusal
from roost.client.line import NotRunning
from tests.faults.stage import BROKEN

WEIGHTS = {
    "launch": 4,
    "message": 5,
    "leave_a_child": 2,
    "print_much": 1,
    "hand_back": 1,
    "edit": 4,
    "restore": 1,
    "task": 1,
    "comment": 1,
    "break_or_mend": 0.5,
    "check": 2,
    "land": 4,
    "remove": 1,
    "undo": 3,
}
_A_QUIET_DAY = "launch message edit task comment check land undo restore remove undo".split()  # noqa: SIM905
_WORKTREES_EACH = 2


class Workload:
    def __init__(self, stage, ledger, seed):
        self._stage, self._ledger = stage, ledger
        self._people = [Person(name, stage, ledger, f"{seed} {name}") for name in ("ada", "bob", "cy")]

    def go_through_a_quiet_day(self):
        """With no fault, nothing may be refused. It leaves something of each kind to lose."""
        for action in _A_QUIET_DAY:
            self._people[0].do(action)

    def give_everyone_an_agent(self):
        for person in self._people:
            person.do("launch")

    @contextmanager
    def running(self, weights=WEIGHTS):
        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            days = [pool.submit(person.work, weights, stop) for person in self._people]
            try:
                yield
            finally:
                stop.set()
        for day in days:
            day.result()

    @contextmanager
    def watched(self):
        """By a client that follows the events, and goes on from the last whenever it is cut off."""
        stop = threading.Event()
        heard = self._ledger.events = []

        def follow():
            while not stop.wait(0.1):
                with suppress(Refusal, OSError):
                    for event in self._stage.client.follow_events(after=heard[-1][0] if heard else 0):
                        heard.append((event["number"], event["type"]))

        threading.Thread(target=follow, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


class Person:
    def __init__(self, name, stage, ledger, seed):
        self._name, self._stage, self._client, self._ledger = name, stage, stage.client, ledger
        self._chance = random.Random(seed)
        self._words = (f"{name}-{number}" for number in itertools.count(1))  # each is used once

    def work(self, weights, stop):
        while not stop.wait(self._chance.uniform(0.05, 0.4)):
            [action] = self._chance.choices(list(weights), list(weights.values()))
            try:
                self.do(action)
            except NotRunning:
                continue
            except Refusal as refusal:
                self._ledger.refused[action, re.sub(r"\S*[\d/]\S*", "…", refusal.message)[:90]] += 1
                if "has not answered" in refusal.message:
                    self._ledger.mishaps.append(f"`{action}` got no answer.")
            except TimeoutError:
                self._ledger.mishaps.append(f"`{action}` never came to an end.")
            except OSError as error:  # the server was killed in mid-answer, or their own file didn't fit
                self._ledger.refused[action, error.strerror or repr(error)] += 1
            except Exception:
                self._ledger.mishaps.append(traceback.format_exc())

    def do(self, action):
        mine = [each for each in self._client.worktrees() if each["name"].startswith(self._name)]
        if not mine and action != "undo":
            action = "launch"
        elif action == "launch" and len(mine) >= _WORKTREES_EACH:
            action = "remove"
        getattr(self, f"_{action}")(self._chance.choice(mine) if mine else None, next(self._words))
        self._ledger.done[action] += 1

    def _launch(self, _, word):
        self._start_an_agent(word, name=word)
        self._ledger.worktrees[word] = "ready"

    def _start_an_agent(self, word, **where):
        prompt, chat = f"write {word}.txt {word}\nsay {word}", self._chance.random() < 0.5
        started = self._client.launch(
            harness="scripted", prompt=prompt, title=word, project="app", chat=chat, open="roost", **where
        )
        self._ledger.rows.append(("sessions", started["session"]["id"], word))

    def _message(self, worktree, word, step=None):
        if not worktree["sessions"]:  # its launch was cut off
            self._start_an_agent(next(self._words), worktree=worktree["name"])
            return
        session = self._client.session(worktree["sessions"][0])
        if session["ended"] and session["mode"] == "terminal":
            self._client.resume(session["id"], open="roost")
        steps = [f"run echo {word} >> {self._stage.heard}", step or f"write {word}.txt {word}", f"say {word}"]
        self._ledger.rows.append(
            ("messages", self._client.send(session["id"], "\n".join(steps))["number"], word)
        )

    def _leave_a_child(self, worktree, word):
        detached = self._chance.choice(["", "setsid"])
        self._message(worktree, word, f"run {detached} sleep 3600 </dev/null >/dev/null 2>&1 &")

    def _print_much(self, worktree, word):
        self._message(worktree, word, "run seq 40000")

    def _hand_back(self, worktree, word):
        self._message(worktree, word, f"finish {word}")

    def _edit(self, worktree, word):
        Path(worktree["path"], word).write_text(word)
        self._ledger.checkpoints.append(
            (worktree["name"], self._client.take_checkpoint(worktree["id"]), word)
        )

    def _restore(self, worktree, word):
        """To its last checkpoint in the ledger, which has the earlier ones' files too, and maybe back."""
        name = worktree["name"]
        if not any(each == name for each, _, _ in self._ledger.checkpoints):
            self._edit(worktree, word)
        last = next(checkpoint for each, checkpoint, _ in self._ledger.checkpoints[::-1] if each == name)
        self._await_rest(worktree)
        unsure = self._ledger.half_restored
        before, unsure[name] = unsure.get(name, 0), len(self._ledger.checkpoints)
        operation = self._client.restore(worktree["id"], last["id"])
        if self._chance.random() < 0.5:
            self._client.undo(operation["number"])
        unsure[name] = before

    def _task(self, _, word):
        self._ledger.rows.append(("tasks", self._client.add_task(title=word, project="app")["id"], word))

    def _comment(self, worktree, word):
        self._ledger.rows.append(
            ("comments", self._client.comment(worktree["id"], text=word)["number"], word)
        )

    def _break_or_mend(self, worktree, _):
        if (file := Path(worktree["path"], BROKEN)).exists():
            file.unlink()
        else:
            file.touch()

    def _check(self, worktree, _):
        number = self._client.check(worktree["id"])["number"]
        self._ledger.rows.append(("trials", number, worktree["id"]))
        *_, last = self._client.follow_check_run(number)
        if last["verdict"] != "passed":
            raise Refusal(last["reason"] or f"It {last['results'][0]['why']}.", hint="")

    def _land(self, worktree, _):
        self._await_rest(worktree)
        [landing] = self._client.land(worktree["id"], local=True)
        self._ledger.rows.append(("landings", landing["number"], worktree["id"]))
        *_, last = self._client.follow_landing(landing["number"])
        if last["state"] != "landed":
            raise Refusal(last["reason"], last["hint"])

    def _remove(self, worktree, _):
        for session in worktree["sessions"]:
            self._client.stop(session)
        self._ledger.worktrees[worktree["name"]] = None
        self._client.remove_worktree(worktree["id"], force=True)
        self._ledger.worktrees[worktree["name"]] = "removed"

    def _undo(self, *_):
        """Their latest removal or landing."""
        for operation in self._client.undoable():
            names = [word for word in operation["summary"].split() if word.startswith(self._name)]
            if names and operation["kind"] == "land":
                self._client.undo(operation["number"])
                return
            if names and operation["kind"] == "remove_worktree":
                self._ledger.worktrees[names[0]] = None
                self._client.undo(operation["number"])
                self._ledger.worktrees[names[0]] = "ready"
                return
        raise Refusal("They have nothing to undo.", hint="")

    def _await_rest(self, worktree):
        for session in worktree["sessions"] if worktree["live"] else ():
            if not self._client.session(session)["ended"]:
                self._client.wait(session, "waiting", timeout=10)
