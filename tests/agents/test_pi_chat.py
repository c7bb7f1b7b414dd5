import json

import pytest

from roost.agents.chat import model_choice
from roost.agents.pi.harness import Pi
from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.intents import Answer, Attachment, Outgoing
from roost.model.journal import Entry
from roost.model.transcript import Notice, Words
from roost.model.usage import Cost, Response
from tests.agents.stand_ins import ChatJournal


class PiJournal(ChatJournal):
    def __init__(self):
        super().__init__(Pi(), {"effort": "high"})

    def responds(self, error=None, **data):
        """To roost's last command."""
        command = self.sent[-1]
        fields = {"command": command["type"], "id": command.get("id"), "success": not error}
        return self.line(type="response", **fields, error=error, data=data)

    def asks(self, method, key="dialog", **fields):
        return self.line(type="extension_ui_request", id=key, method=method, **fields)

    def reports(self, event, **fields):
        return self.asks("setStatus", statusKey="roost", statusText=json.dumps({"event": event, **fields}))

    def takes(self):
        return [self.reader.say(Outgoing("key", "Hi", now)) is not None for now in (False, True)]

    def texts(self, kind):
        return [each.text for each in self.gleaned if isinstance(each, kind)]


@pytest.fixture
def resting():
    chat = PiJournal()
    chat.responds()
    return chat


@pytest.fixture
def working(resting):
    resting.say("Work")
    resting.responds(disposition="started")
    return resting


def test_a_turn_and_when_it_takes_messages():
    chat = PiJournal()
    assert chat.reports("ready", conversation=None, model="a/b") == [
        ConversationChanged(None),
        ModelReported("a/b", None),
    ]
    assert chat.takes() == [False, False]
    assert chat.responds() == [Ready()]
    assert chat.say("/quit") == [Worked()]
    assert not chat.sent[-1]["message"].startswith("/")
    assert chat.responds(disposition="started") == [Heard("/quit")]
    assert chat.reports("working", conversation="one") == [ConversationChanged("one")]
    assert chat.takes() == [False, True]
    assert chat.line(type="agent_end", willRetry=True) == []
    assert chat.reports("settled", error="429 Slow down", resets_at=900) == [
        Blocked("limit", "429 Slow down", 900)
    ]
    assert chat.takes() == [True, True]
    chat.line(type="compaction_start")
    assert chat.takes() == [False, False]
    chat.line(type="compaction_end", result={"summary": "Little"})
    assert chat.takes() == [True, True]


def test_an_answer_streams_and_each_price_adds_to_a_total(working):
    usage = {"input": 1, "output": 2, "cost": {"total": 0.25}}
    answer = {"role": "assistant", "provider": "p", "model": "m", "usage": usage}
    working.line(type="message_start", message=answer)
    for delta in ("He", "l"):
        working.line(type="message_update", assistantMessageEvent={"type": "text_delta", "delta": delta})
    assert [(each.text, each.streaming) for each in working.gleaned] == [("Hel", True)]
    working.line(type="message_end", message=answer | {"content": [{"type": "text", "text": "Hello"}]})
    working.line(type="turn_end", message=answer)
    working.line(type="entry_appended", entry=answer | {"type": "usage"})
    assert working.texts(Words) == ["Hello"]
    assert len([each for each in working.gleaned if isinstance(each, Response)]) == 2
    assert [(each.model, each.dollars) for each in working.gleaned if isinstance(each, Cost)] == [
        ("p/m", 0.5)
    ]


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        ({"error": "No API key found"}, Blocked("sign_in", "No API key found")),
        ({"disposition": "handled"}, TurnEnded("")),
    ],
)
def test_a_message_that_starts_no_run_ends_its_turn(resting, response, outcome):
    resting.say("Hi")
    assert resting.responds(**response) == [Heard("Hi"), outcome]
    assert resting.texts(Words) == ["Hi"]
    assert resting.takes() == [True, True]


def test_a_steer_that_just_misses_the_turn_keeps_it_working(working):
    working.say("Also", now=True)
    assert working.reports("settled", text="First.") == []
    assert working.responds(disposition="started") == [Heard("Also")]
    assert working.reports("settled", text="Second.") == [TurnEnded("Second.")]


@pytest.mark.parametrize(
    ("still_queued", "error", "sent_again"),
    [(["Right"], None, ["Right"]), ([], None, []), (["Right"], "Unknown command", [])],
)
def test_an_interrupt_neither_loses_nor_doubles_a_steer(working, still_queued, error, sent_again):
    for text in ("Left", "Right"):
        working.say(text, now=True)
        working.responds(disposition="queued")
    working.line(type="queue_update", steering=still_queued)
    working.send(working.reader.interrupt())
    assert working.takes() == [False, False]
    before = len(working.sent)
    assert working.reports("settled", interrupted=True) == [TurnEnded("", interrupted=True)]
    working.responds(error)
    assert [each["message"] for each in working.sent[before:] if each["type"] == "prompt"] == sent_again


def test_an_interrupt_that_comes_before_the_run_is_repeated(resting):
    resting.say("Hi")
    key = resting.sent[-1]["id"]
    resting.send(resting.reader.interrupt())
    resting.line(type="response", command="prompt", id=key, success=True)
    assert [each["type"] for each in resting.sent[-3:]] == ["prompt", "abort", "abort"]


@pytest.mark.parametrize(
    ("method", "kind", "answer", "reply"),
    [
        ("confirm", "permission", Answer("allow"), {"confirmed": True}),
        ("confirm", "permission", Answer("deny"), {"confirmed": False}),
        ("select", "question", Answer(text="blue"), {"value": "Blue"}),
        ("input", "question", Answer(text="Green"), {"value": "Green"}),
        ("editor", "question", Answer(text="Two\nlines"), {"value": "Two\nlines"}),
    ],
)
def test_dialogs(working, method, kind, answer, reply):
    choices = ("Red", "Blue") if method == "select" else ()
    asked = working.asks(method, title="Careful:\n\n  rm a", message="Go on?", options=choices)
    assert asked == [Blocked(kind, "Careful: rm a Go on?", choices=choices)]
    assert working.takes() == [False, False]
    assert working.send(working.reader.answer(answer)) == [Worked()]
    assert working.sent[-1] == {"type": "extension_ui_response", "id": "dialog", **reply}


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("confirm", Answer("always")),
        ("confirm", Answer(text="yes")),
        ("select", Answer(text="Green")),
        ("select", Answer("allow")),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(working, method, answer):
    working.asks(method, title="Well?", options=["Red"])
    with pytest.raises(Refusal):
        working.reader.answer(answer)


def test_a_dialog_that_times_out_leaves_the_next_open_and_that_outlasts_the_turn(working):
    working.asks("confirm", "first", title="One?")
    working.reports("dialog")
    working.asks("confirm", "second", title="Two?")
    assert working.reports("dialog_closed")[-1] == Blocked("permission", "Two?")
    assert working.reports("settled", text="Done.") == []
    assert working.send(working.reader.interrupt()) == [TurnEnded("Done.")]
    assert working.sent[-1] == {"type": "extension_ui_response", "id": "second", "cancelled": True}


def test_an_unknown_request_is_dismissed_and_an_unknown_line_skipped(working):
    assert working.asks("pickColour", "new") == working.asks("setTitle") == working.line(type="later") == []
    assert working.sent[-1] == {"type": "extension_ui_response", "id": "new", "cancelled": True}


def test_a_report_is_evidence_in_its_own_words(resting):
    line = {"statusKey": "roost", "statusText": json.dumps({"event": "settled", "text": "Done."})}
    assert resting.reader.explain(Entry(1, 0, "line", {"text": json.dumps(line)})) == "settled: Done."


def test_notices(resting):
    resting.reports("ready", trusted=True, sees_images=False)
    resting.say("Look", images=(Attachment("image/png", "AAAA"),))
    resting.responds(disposition="started")
    resting.line(type="auto_retry_start", attempt=1, maxAttempts=3, errorMessage='529 {"message": "Busy"}')
    resting.line(type="extension_error", extensionPath="mine.js", error="Oops")
    resting.asks("notify", message="Saved")
    assert resting.texts(Notice) == [
        "This model takes no images, so pi leaves them out.",
        "pi tries again (1 of 3): Busy",
        "mine.js failed: Oops",
        "Saved",
    ]


def choose_model(chat, model):
    chat.add("finding", finding=dict(model_choice("key", 0, model).data))
    assert chat.takes() == [False, False]
    chat.responds(
        models=[{"provider": p, "id": i} for p, i in [("a", "x"), ("b", "x"), ("b", "a/x"), ("b", "y")]]
    )


@pytest.mark.parametrize(("model", "chosen"), [("a/x", ("a", "x")), ("y", ("b", "y"))])
def test_a_message_waits_for_a_change_of_model_which_keeps_the_effort(resting, model, chosen):
    choose_model(resting, model)
    assert (resting.sent[-1]["provider"], resting.sent[-1]["modelId"]) == chosen
    assert resting.takes() == [False, False]
    resting.responds()
    assert resting.sent[-1] == {"type": "set_thinking_level", "level": "high"}
    assert resting.takes() == [True, True]


@pytest.mark.parametrize(("model", "problem"), [("x", "several providers"), ("z", "no such model")])
def test_a_model_that_it_cannot_change_to_gets_a_notice(resting, model, problem):
    choose_model(resting, model)
    assert problem in resting.texts(Notice)[0]
    assert resting.takes() == [True, True]
