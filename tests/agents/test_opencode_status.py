"""Interrupts, long delays, and a start of which the plugin says nothing."""

import json

import pytest

from roost.agents.opencode.harness import Opencode
from roost.holder.protocol import SECOND_LOOK
from roost.model.activity import Blocked, Ready, TurnEnded, Worked
from tests.agents.stand_ins import Journal

BOX = "  ┃\n  ┃  Build · Plain scripted\n  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀\n"
AT_REST = ("", f"{BOX}  ~/app   tab agents  ctrl+p commands")
BUSY = ("", f"{BOX}  ■■⬝⬝⬝⬝⬝⬝ esc interrupt   tab agents  ctrl+p commands")
ASKING = ("", "  ┃  △ Permission required\n  ┃  $ make\n  ┃   Allow once   Always allow   Reject\n  ┃")


@pytest.fixture
def journal():
    journal = Journal(Opencode())
    journal.add("started", pid=1)
    return journal


@pytest.fixture
def turn(journal):
    journal.hook("Listening", kinds=["message", "interrupt"])
    journal.hook("Message", session="main", prompt="Begin")
    return journal


def test_an_interrupt_ends_the_turn_and_its_dialogs_but_leaves_a_resting_agent_alone(turn):
    assert json.loads(turn.reader.interrupt().text)["sessions"] == ["main"]
    turn.hook("Busy", session="sub")
    turn.hook("Permission", session="sub", id="p", tool_name="bash")
    assert json.loads(turn.reader.interrupt().text) == {
        "kind": "interrupt",
        "sessions": ["main", "sub"],
        "dialogs": [{"session": "sub", "id": "p", "kind": "permission"}],
    }
    turn.hook("Idle", session="sub", interrupted=True)
    assert turn.hook("Idle", session="main", interrupted=True) == [TurnEnded("", interrupted=True)]
    turn.hook("Busy", session="a-command-in-the-background")
    assert turn.reader.interrupt() is None


@pytest.mark.parametrize(("cause", "kind"), [({}, "limit"), ({"status": 529}, "capacity")])
def test_a_retry_that_is_far_off_is_a_wait_with_its_time(turn, cause, kind):
    events = turn.hook("Delayed", session="main", until=3_600_000, error="Later", **cause)
    assert events == [Blocked(kind, "Later", 3600.0)]
    assert turn.reader.deliver("Next", now=False) is None
    assert turn.reader.interrupt()
    assert turn.hook("Busy", session="main") == [Worked()]


def test_a_resumed_conversation_that_goes_on_by_itself_ends_its_turn(journal):
    journal.hook("Loaded", session="main")
    journal.hook("Ready")
    assert journal.hook("Busy", session="main") == [Worked()]
    assert journal.hook("Idle", session="main", last_assistant_message="Done") == [TurnEnded("Done")]


def test_without_its_plugin_the_screen_tells_the_status(journal):
    assert journal.screen(AT_REST) == []  # version 2 draws this before it loads any plugin
    journal.now += SECOND_LOOK
    unheard = Blocked("startup", "opencode has not loaded roost's plugin, so it gets no messages")
    assert journal.screen(AT_REST) == [unheard]
    assert journal.screen(BUSY) == [Worked()]
    assert journal.screen(ASKING) == [Blocked("permission", "opencode asks for a permission")]
    assert journal.screen(AT_REST) == [unheard]


@pytest.mark.parametrize(
    ("text", "said"),
    [("", "its screen is empty"), ("Need to install\nOk to proceed? (y)", "Ok to proceed? (y)")],
)
def test_a_slow_start_waits_until_the_plugin_speaks(journal, text, said):
    journal.now += SECOND_LOOK
    assert journal.screen(("", text)) == [Blocked("startup", f"opencode has not started: {said}")]
    assert journal.hook("Ready") == [Ready()]
    assert journal.screen(BUSY) == []


def test_no_message_overtakes_a_first_one_that_is_stuck(journal):
    journal.hook("Loaded", usage="/usage")
    journal.hook("Listening", kinds=["message"])
    journal.now += SECOND_LOOK
    assert journal.screen(AT_REST) == [Blocked("startup", "opencode has not taken its first message")]
    assert journal.reader.deliver("Second", now=True) is None
    assert Worked() in journal.hook("Message", session="main", prompt="First")
