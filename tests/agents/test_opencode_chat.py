"""opencode's chat, where the protocol's lines and the plugin's hooks may come in either order."""

import json

import pytest

from roost.agents.opencode.harness import Opencode
from roost.model.activity import Blocked, Heard, Ready, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.intents import Answer, Outgoing
from roost.model.transcript import ToolCall, Words
from tests.agents.acp_journal import AcpJournal, select
from tests.agents.stand_ins import Around, launch

AT = "2026-01-01T00:00:00Z"


async def command(major, *arguments, **options):
    around = Around(["opencode"], {"--version": f"{major}.0.0"})
    return await Opencode().command(around, launch(*arguments, chat=True, **options))


async def prompted(major):
    journal = AcpJournal(Opencode(), (await command(major)).setup)
    assert journal.open({"loadSession": True}) == []
    assert journal.hook("Ready") == [Ready()]
    journal.hook("Listening", kinds=["message", "permission", "interrupt"])
    journal.say("Go")
    return journal


async def in_a_turn(major):
    journal = await prompted(major)
    journal.hook("Message", session="one", prompt="Go")
    journal.hook("Busy", session="one")
    return journal


async def test_the_protocol_makes_the_choices_and_each_launch_has_a_password():
    given = ("--agent", "plan", "--print-logs")
    started = await command(1, *given, model="a/b", conversation="one")
    assert started.argv == ("opencode", "acp", "--print-logs")
    assert json.loads(started.files["opencode/launch.json"])["model"] is None
    passwords = {each.environment["OPENCODE_SERVER_PASSWORD"] for each in (started, await command(1))}
    assert len(passwords) == 2

    journal = AcpJournal(Opencode(), started.setup)
    offered = [select("mode", "build", "plan"), select("model", "a/a"), select("effort", "low", "default")]
    journal.open({"loadSession": True}, configOptions=offered)
    journal.result()
    journal.result()
    assert [each["params"]["value"] for each in journal.sent[2:]] == ["plan", "a/b", "default"]


async def test_a_failure_has_the_kind_that_the_plugin_tells_however_late():
    journal = await prompted(1)
    assert journal.error(-32603, "Internal error: No", errorName="APIError") == []
    journal.hook("Message", session="one", prompt="Go")
    journal.hook("Busy", session="one")
    assert journal.hook("Idle", session="one", error="No", status=529) == [Blocked("capacity", "No")]


async def test_a_prompt_that_began_no_turn_ends_without_the_plugin():
    assert (await prompted(2)).error(-32602, "Bad image") == [Blocked("error", "Bad image")]
    journal = await prompted(2)
    journal.send(journal.reader.interrupt())
    assert journal.end("cancelled") == [TurnEnded("", interrupted=True)]


async def test_a_call_keeps_its_place_and_a_subagents_words_stay_out():
    journal = await in_a_turn(2)
    journal.chunk("First")
    journal.update("tool_call", toolCallId="c", title="shell")
    journal.chunk("Inner", _meta={"opencode/child-session": {"id": "two"}})
    journal.chunk("Last")
    assert journal.end() == []
    for line in (
        {"kind": "agent", "id": "m", "text": "First"},
        {"kind": "call", "id": "c", "name": "shell", "input": {"command": "ls"}},
        {"kind": "result", "id": "c", "state": "refused"},
    ):
        journal.hook("Recorded", line=line | {"at": AT})
    assert journal.hook("Idle", session="one", last_assistant_message="Last") == [TurnEnded("Last")]
    shown = [each.text if isinstance(each, Words) else each.subject for each in journal.gleaned]
    assert shown == ["Go", "First", "ls", "Last"]
    assert journal.parts(ToolCall)[0].state == "refused"


async def test_a_permission_is_asked_once():
    journal = await in_a_turn(1)
    assert journal.asks(0, kind="execute") == []
    asked = journal.hook("Permission", session="one", id="p", tool_name="bash", subject="ls")
    assert asked == [Blocked("permission", "bash: ls")]
    assert json.loads(journal.reader.answer(Answer("allow")).text)["id"] == "p"
    assert journal.hook("Settled", id="p") == [Worked()]


async def test_a_steer_that_misses_its_turn_gets_one_of_its_own():
    steer = Outgoing("steer", "Also", now=True)
    assert (await prompted(2)).reader.say(steer) is None  # it would overtake the prompt
    journal = await in_a_turn(2)
    assert json.loads(journal.reader.say(steer).text) == {"kind": "message", "text": "Also"}
    journal.end()
    journal.hook("Idle", session="one")
    assert journal.hook("Message", session="one", prompt="Also") == [Heard("Also"), Worked()]
    journal.hook("Busy", session="one")
    journal.hook("Recorded", line={"kind": "agent", "id": "m", "at": AT, "text": "Noted"})
    assert [each.text for each in journal.parts(Words)] == ["Go", "Also", "Noted"]

    journal.hook("Question", session="one", id="q", tool_input={"questions": [{"question": "Which?"}]})
    with pytest.raises(Refusal, match="Interrupt"):
        journal.reader.answer(Answer(text="That"))
    assert json.loads(journal.reader.interrupt().text)["kind"] == "interrupt"


async def test_a_long_wait_for_a_limit_ends_the_turn_so_that_a_message_can_follow():
    journal = await in_a_turn(2)
    journal.hook("Delayed", session="one", error="Later", status=429, until=9000)
    assert journal.sent[-1]["method"] == "session/cancel"
    journal.end("cancelled")
    assert journal.hook("Idle", session="one", interrupted=True) == [Blocked("limit", "Later", 9.0)]
    journal.say("More")
    journal.end()
    assert journal.hook("Idle", session="one") == [TurnEnded("")]
