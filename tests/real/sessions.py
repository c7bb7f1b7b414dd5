"""Driving a real agent's session through the `roost` command."""

import json
import queue
import re
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from roost.client import Refusal
from roost.model.processes import Address
from tests.support.holders import Held
from tests.support.models.steps import Hold, Say

DETACH = "\x1d"
PATIENCE = 45
_CURSORS = "\u276f\u203a"


def press_until(terminal, keys, holds):
    """Both agents ignore keys for a moment after a dialog opens, and show no sign of when that ends."""
    for _ in range(PATIENCE):
        terminal.type(keys)
        with suppress(AssertionError):
            return terminal.until(holds, timeout=1)
    return terminal.until(holds, f"an effect of {keys!r}", timeout=0)


def choose(terminal, label):
    """Move to a choice of the open dialog, and confirm it."""

    def is_current():
        return re.search(rf"^ *[{_CURSORS}] (\d\. )?{re.escape(label)}", terminal.screen(), re.MULTILINE)

    terminal.expect(label)
    if not is_current():
        press_until(terminal, "\x1b[B", is_current)
    press_until(terminal, "\r", lambda: not is_current())


class Sessions:
    def __init__(self, roost):
        self._roost = roost

    def launch(self, agent, *arguments, **keywords):
        """Start a session in the background, and return it with what roost said about it."""
        done = self._roost.ok(agent.name, "--detach", "--json", *arguments, **keywords)
        return Session(self._roost, agent, json.loads(done.stdout), done.stderr)

    def turn(self, agent, *arguments, steps=(), **keywords):
        """Launch, and wait until the agent has done `steps` and ended its turn."""
        agent.model.will(*steps, Say("Done."))
        session = self.launch(agent, *arguments, **keywords)
        session.waits_for("turn_ended")
        return session


class Session:
    def __init__(self, roost, agent, shown, notices=""):
        self._roost = roost
        self._model = agent.model
        self.id = shown["id"]
        self.worktree = shown["worktree"]
        self.path = Path(shown["path"])
        self.notices = notices

    def shown(self):
        return self._roost.json("show", self.id)

    def wait(self, until):
        done = self._roost.run("wait", self.id, "--until", until, "--timeout", str(PATIENCE))
        assert done.status == 0, f"{done.transcript}\n{self._screen()}"
        return self.shown()

    def waits_for(self, kind):
        """Wait until it needs the user, which must be for this. Returns the reason."""
        waiting = self.wait("waiting")["waiting"]
        assert waiting["kind"] == kind, f"{waiting}\n{self._screen()}"
        return waiting["reason"]

    def until(self, holds):
        """Wait until this holds of what `roost show` says, looking again after each event."""
        client, shown = self._roost.client, self.shown()
        events = queue.SimpleQueue()

        def follow():
            with suppress(Refusal, OSError):  # the server stops at the end of the test
                for event in client.follow_events(self.id, after=0):
                    events.put(event)

        threading.Thread(target=follow, daemon=True).start()
        while not holds(shown):
            try:
                events.get(timeout=PATIENCE)
            except queue.Empty:
                raise AssertionError(f"{shown}\n{self._screen()}") from None
            shown = client.session(self.id)
        return shown

    def comes_to_wait_for(self, kind):
        """Like `waits_for`, when it may be waiting for something else now."""
        self.until(lambda shown: (shown["waiting"] or {}).get("kind") == kind)

    def ends_its_turn(self, said):
        self.until(lambda shown: shown["waiting"] and shown["waiting"]["reason"] == said)

    def has_used_what_the_model_reported(self):
        self.until(lambda shown: self._model.usage.items() <= shown["usage"].items())

    def messages(self):
        return [(message["text"], message["state"]) for message in self.shown()["messages"]]

    def holder(self):
        """Of its latest process. It can be asked while the server is down."""
        process = self.shown()["processes"][-1]
        return Held(Address(process["record"], process["socket"]), None)

    @contextmanager
    def set_going(self):
        """After what the user does inside this, the agent works and then ends its turn."""
        last = Hold(Say("Finished."))
        self._model.will(last)
        yield
        last.wait_until_reached()
        self.wait("working")
        last.release()
        assert self.waits_for("turn_ended") == "Finished."

    def stop_and_resume(self, prompt, steps=()):
        """Returns the last request of the resumed turn."""
        self._roost.ok("stop", self.id)
        self._model.will(*steps, Say("Resumed."))
        self._roost.ok("resume", self.id, prompt, "--detach")
        assert self.waits_for("turn_ended") == "Resumed."
        return self._model.requests[-1]

    def _screen(self):
        return self._roost.run("screen", self.id).transcript
