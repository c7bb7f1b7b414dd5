import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.chat import model_choice
from roost.agents.codex.harness import Codex
from roost.model.activity import Blocked, ConversationChanged, Heard, ModelReported, Ready, TurnEnded, Worked
from roost.model.errors import Invalid, Refusal
from roost.model.intents import Answer, Outgoing
from roost.model.transcript import Notice, ToolCall, Words
from roost.model.usage import Response
from tests.agents.stand_ins import ChatJournal

MAKE = {"type": "commandExecution", "id": "c", "command": "/bin/bash -lc 'make all'"}
INTERRUPTED = TurnEnded("", interrupted=True)


class AppServer(ChatJournal):
    def __init__(self, **thread):
        super().__init__(Codex(), {"thread": thread})
        self.reply()

    def reply(self, **result):
        return self.line(id=self.sent[-1]["id"], result=result)

    def open(self):
        return self.reply(thread={"id": "main"}, model="sol")

    def tell(self, method, thread="main", **parameters):
        return self.line(method=method, params={"threadId": thread, **parameters})

    def begin(self, turn="t1"):
        self.say("Go")
        self.reply(turn={"id": turn})
        self.tell("turn/started", turn={"id": turn})
        return self.record("Go")

    def record(self, text):
        return self.tell("item/completed", item={"type": "userMessage", "content": [{"text": text}]})

    def end(self, status="completed", thread="main", turn="t1", **more):
        return self.tell("turn/completed", thread, turn={"id": turn, "status": status, **more})

    def ask(self, method, **parameters):
        return self.line(id=7, method=method, params={"threadId": "main", **parameters})

    def all(self, kind):
        return [each for each in self.gleaned if isinstance(each, kind)]


@pytest.fixture
def chat():
    chat = AppServer()
    chat.open()
    chat.begin()
    return chat


def test_a_conversation_is_named_once_a_resume_would_find_it():
    new, resumed = AppServer(), AppServer(threadId="main")
    assert new.reader.say(Outgoing("m", "Too soon")) is None
    assert new.open() == [ModelReported("sol", None), Ready()]
    assert new.begin() == [ConversationChanged("main")]
    assert resumed.sent[-1]["method"] == "thread/resume"
    assert resumed.open()[0] == ConversationChanged("main")


def test_a_conversation_that_cannot_be_opened_says_why():
    chat = AppServer(threadId="gone")
    assert chat.line(id="open", error={"message": "no rollout"}) == [Blocked("error", "no rollout")]


def test_words_stream(chat):
    for more in ("Wor", "king"):
        chat.tell("item/agentMessage/delta", itemId="m", delta=more)
    chat.tell("item/agentMessage/delta", "sub", itemId="theirs", delta="Not shown")
    assert [(w.text, w.streaming) for w in chat.all(Words)] == [("Go", False), ("Working", True)]


def test_a_steer_that_comes_too_late_starts_a_turn(chat):
    chat.say("Also", now=True)
    assert chat.end("failed", error={"message": "No"}) == []
    assert chat.reply(turn={"id": "t2"}) == [Heard("Also")]
    assert chat.end(turn="t2") == [TurnEnded("")]
    assert [notice.text for notice in chat.all(Notice)] == ["No"]


@pytest.mark.parametrize("order", ["reply end", "end reply", "reply record end"])
def test_a_steer_that_an_interrupt_drops_is_sent_again(chat, order):
    chat.say("Also", now=True)
    steps = {
        "reply": lambda: chat.reply(turn={"id": "t1"}),
        "record": lambda: chat.record("Also"),
        "end": lambda: chat.end("interrupted"),
    }
    events = [event for step in order.split() for event in steps[step]()]
    assert events == [Heard("Also"), INTERRUPTED, *([] if "record" in order else [Worked()])]
    if "record" not in order:
        assert chat.sent[-1]["params"] == chat.sent[-2]["params"]
        assert chat.reply(turn={"id": "t2"}) == []
    assert [words.text for words in chat.all(Words)] == ["Go", "Also"]


def test_a_message_that_is_turned_down_has_no_receipt(chat):
    chat.end()
    chat.say("More")
    assert chat.line(id=chat.sent[-1]["id"], error={"message": "Too long"}) == [Blocked("error", "Too long")]
    assert chat.say("Less") == [Worked()]


RULE = {"acceptWithExecpolicyAmendment": {"execpolicy_amendment": ["make"]}}
COMMAND = ("item/commandExecution/requestApproval", {**MAKE, "availableDecisions": ["accept", RULE]})
NETWORK = {"network": {"enabled": True}}
GRANT = ("item/permissions/requestApproval", {"permissions": NETWORK})
ELICIT = "mcpServer/elicitation/request"
TOOL = (ELICIT, {"serverName": "s", "_meta": {"tool_name": "t", "persist": ["session", "always"]}})
FIELDS = {"size": {"type": "integer"}, "sure": {"type": "boolean"}}
FORM = (ELICIT, {"message": "Order", "requestedSchema": {"properties": FIELDS}})
ACCEPT = {"action": "accept", "content": {}}


@pytest.mark.parametrize(
    ("asked", "reason", "answer", "result"),
    [
        (COMMAND, "Bash: make all", Answer("always"), {"decision": RULE}),
        (("item/fileChange/requestApproval", {}), "apply_patch", Answer("allow"), {"decision": "accept"}),
        (GRANT, "the network", Answer("always"), {"permissions": NETWORK, "scope": "session"}),
        (GRANT, "the network", Answer("deny"), {"permissions": {}, "scope": "turn"}),
        (TOOL, "mcp__s__t", Answer("always"), ACCEPT | {"_meta": {"persist": "always"}}),
        (FORM, "Order (sure)", Answer(text="3\nNo"), ACCEPT | {"content": {"size": 3, "sure": False}}),
        (FORM, "Order (size)", Answer("deny"), {"action": "decline"}),
    ],
)
def test_requests_and_their_answers(chat, asked, reason, answer, result):
    [blocked] = chat.ask(asked[0], **asked[1])
    assert reason in blocked.reason
    assert chat.send(chat.reader.answer(answer)) == [Worked()]
    assert chat.sent[-1] == {"id": 7, "result": result}


def test_answers_that_do_not_fit_are_refused(chat):
    chat.ask(COMMAND[0], availableDecisions=["accept", "cancel"])
    with pytest.raises(Refusal, match="no way to always"):
        chat.reader.answer(Answer("always"))
    chat.ask(FORM[0], **FORM[1])
    with pytest.raises(Invalid, match="can't take 'many'"):
        chat.reader.answer(Answer(text="many\nyes"))


def test_an_unknown_request_gets_an_error(chat):
    assert chat.ask("of/a/later/codex") == []
    assert (chat.sent[-1]["id"], chat.sent[-1]["error"]["code"]) == (7, -32601)


def test_a_question_asked_beside_the_work_waits_for_the_turns_end(chat):
    item = {"type": "agentMessage", "id": "q", "questions": [{"title": "Which?", "options": ["A"]}]}
    assert chat.tell("item/completed", item=item) == []
    assert chat.end() == [Blocked("question", "Which?", choices=("A",))]
    assert chat.send(chat.reader.answer(Answer(text="A"))) == [Worked()]
    assert chat.sent[-1]["params"]["input"] == [{"type": "text", "text": "A"}]


def test_commands_and_subagents_outlast_the_turn(chat):
    chat.tell("item/started", item=MAKE)
    chat.tell("item/started", item={"type": "subAgentActivity", "kind": "started", "agentThreadId": "sub"})
    assert chat.end() == []
    assert chat.all(ToolCall)[0].state == "running"
    assert chat.tell("item/completed", item=MAKE | {"status": "completed"}) == []
    assert chat.end(thread="sub", turn="theirs") == [TurnEnded("")]
    assert chat.reader.interrupt() is None


def test_an_interrupt_ends_background_work_too(chat):
    chat.tell("item/started", item=MAKE)
    chat.tell("turn/started", "sub", turn={"id": "theirs"})
    chat.end()
    assert chat.send(chat.reader.interrupt()) == [INTERRUPTED]
    assert chat.sent[-3]["params"] == {"threadId": "sub", "turnId": "theirs"}
    assert chat.tell("item/completed", item=MAKE | {"status": "failed"}) == []
    assert [call.state for call in chat.all(ToolCall)] == ["interrupted"]


def test_a_limit_has_its_time_and_is_not_hidden_by_background_work(chat):
    chat.tell("item/started", item=MAKE)
    chat.tell("account/rateLimits/updated", rateLimits={"primary": {"usedPercent": 100, "resetsAt": 900}})
    error = {"message": "Later", "codexErrorInfo": "usageLimitExceeded"}
    assert chat.end("failed", error=error) == [Blocked("limit", "Later", 900)]


def test_each_response_counts_once_under_the_model_of_its_turn(chat):
    def used(turn, total):
        last = {"inputTokens": 321, "cachedInputTokens": 300, "outputTokens": 4}
        usage = {"total": {"totalTokens": total}, "last": last}
        chat.tell("thread/tokenUsage/updated", turnId=turn, tokenUsage=usage)

    chat.add("finding", finding=dict(model_choice("k", 0, "luna").data))
    assert chat.sent[-1]["params"] == {"threadId": "main", "model": "luna"}
    events = chat.tell("thread/settings/updated", threadSettings={"model": "luna"})
    assert events == [ModelReported("luna", None)]
    for turn, total in (("before the resume", 325), ("t1", 650), ("t1", 650)):
        used(turn, total)
    assert [(r.model, r.input, r.cached, r.output) for r in chat.all(Response)] == [("sol", 21, 300, 4)]


METHODS = st.sampled_from(
    [
        *(asked[0] for asked in (COMMAND, GRANT, FORM)),
        *("item/started", "item/completed", "item/tool/requestUserInput", "item/agentMessage/delta"),
        *("turn/started", "turn/completed", "turn/plan/updated", "thread/tokenUsage/updated", "error", ""),
    ]
)
KEYS = st.sampled_from(
    ["id", "type", "item", "turn", "status", "plan", "content", "changes", "command", "questions", "result"]
)
LEAVES = [None, 1, "", "t1", "'", "failed", "userMessage", "fileChange", "commandExecution", "mcpToolCall"]
VALUES = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
MESSAGES = st.fixed_dictionaries(
    {"method": METHODS, "params": VALUES}, optional={"id": VALUES, "result": VALUES, "error": VALUES}
)


@given(st.lists(st.tuples(st.sampled_from(["line", "sent", "hook"]), MESSAGES), max_size=5))
def test_any_journal_reads_the_same_twice(entries):
    def read():
        chat = AppServer()
        chat.open()
        chat.begin()
        events = [chat.add(kind, text=json.dumps(m), payload=json.dumps(m)) for kind, m in entries]
        return events, chat.gleaned, chat.reader.interrupt()

    assert read() == read()
