"""The reader of the Agent Client Protocol, from journals."""

import base64
import json

import pytest

from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.intents import Answer, Attachment, Outgoing
from roost.model.transcript import Notice, Plan, ToolCall, Words
from roost.model.usage import Cost, Response
from tests.agents.acp_journal import in_a_turn, select, started
from tests.agents.stand_ins import WORKTREE

PNG = Attachment("image/png", base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(20)).decode())
MODELS = select("model", "small", "large")


def test_it_is_ready_once_the_mode_the_model_and_its_effort_are_chosen():
    journal = started(model="large", effort="high", approvals="ask")
    modes = {"currentModeId": "auto", "availableModes": [{"id": "auto"}, {"id": "approve"}]}
    assert journal.open(modes=modes, configOptions=[MODELS]) == []
    assert journal.sent[1]["params"]["mcpServers"] == [
        {"name": "roost", "command": "/bin/bridge", "args": ["--to", "here"], "env": []}
    ]
    assert journal.result() == []
    large = MODELS | {"currentValue": "large"}
    assert journal.result(configOptions=[large, select("thought_level", "low", "high")]) == []
    assert journal.reader.say(Outgoing("early", "Go")) is None
    assert journal.result(configOptions=[large, select("thought_level", "high")]) == [
        ModelReported("large", "high"),
        Ready(),
    ]
    assert [(each["method"], *each["params"].values()) for each in journal.sent[2:]] == [
        ("session/set_mode", "approve", "one"),
        ("session/set_config_option", "#model", "large", "one"),
        ("session/set_config_option", "#thought_level", "high", "one"),
    ]


def test_an_older_agent_changes_its_model_by_a_method_and_a_missing_effort_is_told():
    journal = started(effort="max")
    assert journal.open(models={"currentModelId": "small"}) == [ModelReported("small", None), Ready()]
    assert journal.parts(Notice)[0].text == "The agent offers no effort max, so it keeps its own."
    journal.choose_model("large")
    assert journal.sent[-1]["method"] == "session/set_model"
    assert journal.reader.say(Outgoing("early", "Go")) is None
    assert journal.result() == [ModelReported("large", None)]
    journal.choose_model("huge")
    assert journal.error(-32602, "No such model") == []
    assert "The agent can't use the model huge: No such model" in [
        each.text for each in journal.parts(Notice)
    ]
    assert journal.say("Go") == [Heard("Go"), Worked()]


def test_no_message_goes_to_another_model_than_the_one_that_was_named():
    journal = started(model="huge")
    journal.open(configOptions=[MODELS])
    assert journal.error(-32602, "Unknown") == [
        Blocked("error", "The agent can't use the model huge: Unknown")
    ]
    assert journal.reader.say(Outgoing("first", "Go")) is None
    journal.choose_model("small")
    assert journal.say("Go") == [Heard("Go"), Worked()]


@pytest.mark.parametrize(
    ("options", "current", "chosen"),
    [
        ({"readonly": True}, "default", "plan"),
        ({"conversation": "one"}, "plan", "default"),
        ({"conversation": "one"}, "yolo", None),
        ({"approvals": "edits"}, "yolo", "default"),
        ({}, "plan", None),
    ],
)
def test_the_mode_follows_readonly_both_ways(options, current, chosen):
    journal = started(**options)
    journal.open({"loadSession": True}, configOptions=[select("mode", current, "yolo", "default", "plan")])
    assert journal.sent[-1]["params"].get("value") == chosen


def test_a_turn_gives_its_parts_in_order():
    journal = in_a_turn()
    assert journal.chunk("Hm", "agent_thought_chunk") == [ConversationChanged("one")]
    journal.chunk("I will ")
    journal.chunk("edit.")
    assert journal.parts(Words)[-1].streaming
    diff = {"type": "diff", "path": "a.txt", "oldText": "a\n", "newText": "b\n"}
    journal.update("tool_call", toolCallId="0", title="Edit", kind="edit", content=[diff], rawInput={"n": 1})
    done = [{"type": "content", "content": {"type": "text", "text": "Edited"}}]
    journal.update("tool_call_update", toolCallId="0", status="completed", kind=None, content=done)
    for status in ("pending", "pending", "completed"):
        journal.update("plan", entries=[{"content": "Edit", "status": status}])
    journal.chunk("Done.")
    usage = {"inputTokens": 1, "cachedWriteTokens": 2, "cachedReadTokens": 4, "outputTokens": 8}
    assert journal.end(usage=usage | {"thoughtTokens": 16}) == [TurnEnded("Done.")]

    assert [(each.kind, each.text, each.streaming) for each in journal.parts(Words)] == [
        ("user", "Go", False),
        ("reasoning", "Hm", False),
        ("agent", "I will edit.", False),
        ("agent", "Done.", False),
    ]
    [call] = journal.parts(ToolCall)
    assert (call.name, call.action, call.input, call.output) == ("Edit", "edit", {"n": 1}, "Edited")
    assert (call.state, call.diff.splitlines()[-2:]) == ("done", ["-a", "+b"])
    assert [plan.steps[0].done for plan in journal.parts(Plan)] == [False, True]
    assert [(each.input, each.cached, each.output) for each in journal.parts(Response)] == [(3, 4, 24)]

    journal.say("Again")
    journal.update("tool_call", toolCallId="0", title="Read")
    assert [call.name for call in journal.parts(ToolCall)] == ["Edit", "Read"]


def test_instructions_and_the_guard_of_a_slash_are_not_the_users_words():
    journal = started(instructions="Be brief.")
    journal.open({"promptCapabilities": {"image": True}})
    assert journal.say("/init", images=(PNG,))[0] == Heard("/init")
    preface, text, image = journal.sent[-1]["params"]["prompt"]
    assert "Be brief." in preface["text"]
    assert not text["text"].strip().startswith("/")
    assert image["data"] == PNG.base64
    assert [(each.text, len(each.pictures)) for each in journal.parts(Words)] == [("/init", 1)]
    journal.chunk("Yes")
    journal.end()
    journal.say("More")
    assert "Be brief." not in json.dumps(journal.sent[-1])


def test_abilities_decide_where_instructions_and_images_go():
    journal = started(instructions="Be brief.")
    journal.open({"sessionCapabilities": {"systemPrompt": {}}})
    assert journal.sent[-1]["params"]["systemPrompt"]["content"][0]["text"] == "Be brief."
    journal.say("Look", images=(PNG,))
    assert journal.sent[-1]["params"]["prompt"] == [{"type": "text", "text": "Look"}]
    assert "takes no images" in journal.parts(Notice)[0].text
    assert journal.reader.say(Outgoing("steer", "Now", now=True)) is None
    assert journal.chunk("Yes") + journal.end() == [TurnEnded("Yes")]  # and no conversation to continue


def test_a_loaded_history_and_its_cost_are_not_counted_again():
    journal = started(conversation="one")
    journal.result(agentCapabilities={"loadSession": True})
    assert journal.sent[-1]["method"] == "session/load"
    journal.chunk("Long ago")
    assert journal.result() == [ConversationChanged("one"), Ready()]
    journal.chunk("Replayed late")
    for amount, currency in ((2.0, "USD"), (2.5, "USD"), (9.0, "EUR")):
        journal.update("usage_update", cost={"amount": amount, "currency": currency})
    assert journal.gleaned == [Cost("conversation", None, 0.5)]


@pytest.mark.parametrize(("code", "is_forgotten"), [(-32002, True), (-32603, False)])
def test_only_a_conversation_that_is_gone_is_given_up(code, is_forgotten):
    journal = started(conversation="one")
    journal.result(agentCapabilities={"sessionCapabilities": {"resume": {}}})
    assert journal.sent[-1]["method"] == "session/resume"
    *changes, blocked = journal.error(code, "It failed")
    assert (changes, blocked.kind) == ([ConversationChanged(None)] * is_forgotten, "error")


@pytest.mark.parametrize(
    ("options", "kind", "path", "answer"),
    [
        ({}, "edit", "a.txt", None),
        ({"approvals": "ask"}, "edit", "a.txt", None),
        ({"approvals": "edits"}, "edit", f"{WORKTREE}/a.txt", "allow_once"),
        ({"approvals": "edits"}, "edit", "../a.txt", None),
        ({"approvals": "edits"}, "edit", f"{WORKTREE}-2/a.txt", None),
        ({"approvals": "edits"}, "edit", ".git/config", None),
        ({"approvals": "edits"}, "edit", "", None),
        ({"approvals": "edits"}, "execute", "a.txt", None),
        ({"approvals": "none"}, "execute", "", "allow_once"),
        ({"approvals": "none", "readonly": True}, "execute", "", "reject_once"),
        ({"approvals": "none", "readonly": True}, "other", "", None),
        ({"approvals": "none", "readonly": True}, "read", "a.txt", "allow_once"),
    ],
)
def test_roost_answers_where_the_mode_says_so(options, kind, path, answer):
    journal = in_a_turn(**options)
    events = journal.asks(7, kind=kind, locations=[{"path": path}])
    assert journal.sent[-1].get("result", {}).get("outcome", {}).get("optionId") == answer
    assert any(isinstance(event, Blocked) for event in events) == (answer is None)
    assert journal.parts(ToolCall)[0].state == ("refused" if answer == "reject_once" else "running")


def test_the_reason_for_a_denial_follows_as_a_message():
    journal = in_a_turn()
    command = {"kind": "execute", "rawInput": {"command": "rm x"}}
    assert journal.asks(0, **command) == [Blocked("permission", "execute: rm x")]
    with pytest.raises(Refusal, match="always"):
        journal.reader.answer(Answer("always"))
    assert journal.send(journal.reader.answer(Answer("deny", "Keep it"))) == [Worked()]
    journal.update("tool_call_update", toolCallId="call-0", status="failed")
    assert journal.end() == [Heard("Keep it")]
    assert journal.parts(ToolCall)[0].state == "refused"
    assert journal.end() == [TurnEnded("")]


def test_an_interrupt_cancels_what_is_open_and_what_crosses_it():
    journal = in_a_turn(abilities={})
    journal.asks(1, kind="execute")
    journal.send(journal.reader.interrupt())
    assert journal.asks(2, kind="execute") == []
    assert [each.get("method") or each["result"]["outcome"] for each in journal.sent[-3:]] == [
        "session/cancel",
        {"outcome": "cancelled"},
        {"outcome": "cancelled"},
    ]
    journal.update("tool_call_update", toolCallId="call-1", status="failed")
    assert journal.end("cancelled") == [TurnEnded("", interrupted=True)]
    assert journal.parts(ToolCall)[0].state == "interrupted"
    assert journal.reader.interrupt() is None


def test_a_form_is_asked_as_questions():
    journal = in_a_turn()
    fields = {
        "colour": {"type": "string", "title": "Colour?", "oneOf": [{"const": "r", "title": "Red"}]},
        "colour_custom": {"type": "string"},
        "count": {"type": "integer", "description": "How many?"},
        "sure": {"type": "boolean"},
    }
    form = {"mode": "form", "requestedSchema": {"properties": fields}}
    [asked] = journal.line(id="q", method="elicitation/create", params=form)
    assert asked == Blocked("question", "1. Colour? (Red) 2. How many? 3. sure (Yes, No)")

    def content(text):
        return json.loads(journal.reader.answer(Answer(text=text)).text)["result"]["content"]

    assert content("red\n2\nno") == {"colour": "r", "count": 2, "sure": False}
    assert content("Teal\n2\nyes") == {"colour_custom": "Teal", "count": 2, "sure": True}
    for wrong in ("red\n2.5\nno", "red\n2\nmaybe"):
        with pytest.raises(Refusal):
            content(wrong)
    assert journal.line(method="$/cancel_request", params={"requestId": "q"}) == [Worked()]


@pytest.mark.parametrize(
    ("code", "message", "kind"),
    [
        (-32000, "Authentication required", "sign_in"),
        (429, "Try again later", "limit"),
        (-32603, "The model is overloaded", "capacity"),
        (-32603, "It broke", "error"),
    ],
)
def test_a_failure_keeps_its_kind_and_the_next_message_is_taken(code, message, kind):
    journal = in_a_turn()
    assert journal.error(code, message) == [Blocked(kind, message)]
    assert journal.say("Again") == [Heard("Again"), Worked()]


def test_an_unknown_request_gets_an_error():
    journal = in_a_turn()
    assert journal.line(method="_later/news", params={}) == []
    assert journal.line(id=3, method="terminal/create", params={}) == []
    assert (journal.sent[-1]["id"], journal.sent[-1]["error"]["code"]) == (3, -32601)
