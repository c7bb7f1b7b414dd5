import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.pi.harness import Pi
from roost.model.transcript import Notice, PictureFile, ToolCall, Words
from roost.model.usage import Response
from tests.agents.stand_ins import ChatJournal

PNG = b"\x89PNG\r\n\x1a\n"


def gleaned(*entries, of):
    read, found = Pi().transcript_reader().read, {}
    for number, entry in enumerate(entries):
        line = entry if "type" in entry else {"type": "message", "message": entry}
        for each in read({"id": str(number), "timestamp": "1970-01-01T00:01:00Z", **line}):
            if isinstance(each, of):
                found[getattr(each, "id", number)] = each
    return list(found.values())


def calling(name, arguments, **more):
    block = {"type": "toolCall", "id": "call", "name": name, "arguments": arguments}
    return {"role": "assistant", "content": [block], **more}


def result(text, **more):
    return {"role": "toolResult", "toolCallId": "call", "content": [{"type": "text", "text": text}], **more}


def test_only_what_the_user_typed_is_their_words():
    image = {"type": "image", "data": base64.b64encode(PNG).decode()}
    entries = [
        {"role": "system", "content": "You are pi"},
        {"role": "user", "content": [{"type": "text", "text": "Look"}, image]},
        {"role": "user", "content": '<skill name="ship" location="/s.md">\nSteps\n</skill>\n\nnow'},
        {"type": "custom_message", "content": "Hidden context", "display": False},
        {"type": "custom_message", "content": "Shown context", "display": True},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "So"}],
        },
        {"type": "compaction", "summary": "They talked"},
    ]
    parts = gleaned(*entries, of=Words | Notice)
    assert [(part.kind, part.text) for part in parts] == [
        ("user", "Look"),
        ("user", "/skill:ship now"),
        ("notice", "Shown context"),
        ("reasoning", "Hm"),
        ("agent", "So"),
        ("notice", "pi compacted the conversation."),
    ]
    [file] = gleaned(*entries, of=PictureFile)
    assert (file.content, parts[0].pictures) == (PNG, (file.picture,))


@pytest.mark.parametrize(
    ("answer", "ending", "state"),
    [
        ({"durationMs": 1}, result("a", isError=False, durationMs=0), "done"),
        ({"durationMs": 1}, result("Command exited with code 1", isError=True, durationMs=0), "failed"),
        ({"durationMs": 1}, result('Validation failed for tool "bash"', isError=True), "failed"),
        ({"durationMs": 1}, result("An extension says no", isError=True), "refused"),
        ({}, result("An older pi doesn't tell", isError=True), "failed"),
        ({"durationMs": 1}, result("a\n\nCommand aborted", isError=True, durationMs=9), "interrupted"),
        ({"durationMs": 1}, result("Operation aborted", isError=True), "interrupted"),
        ({"stopReason": "aborted"}, {}, "interrupted"),
        ({}, {}, "running"),
    ],
)
def test_how_a_call_ends(answer, ending, state):
    [call] = gleaned(calling("bash", {"command": "ls"}, **answer), ending, of=ToolCall)
    assert (call.action, call.subject, call.state) == ("run", "ls", state)


def test_edits_have_diffs_and_a_provider_may_use_an_id_again():
    edit = calling("edit", {"path": "a", "edits": [{"oldText": "one", "newText": "two"}]})
    calls = gleaned(
        *(calling("write", {"path": "a", "content": "one"}), result("Wrote")),
        *(edit, result("Replaced", details={"patch": "pi's own patch"})),
        edit,
        of=ToolCall,
    )
    assert [(call.output, call.diff) for call in calls] == [
        ("Wrote", "--- /dev/null\n+++ a\n@@ -0,0 +1 @@\n+one\n"),
        ("Replaced", "pi's own patch"),
        ("", "--- a\n+++ a\n@@ -1 +1 @@\n-one\n+two\n"),
    ]


def test_a_command_of_the_users_is_a_call():
    [call] = gleaned({"role": "bashExecution", "command": "make", "output": "No", "exitCode": 2}, of=ToolCall)
    assert (call.subject, call.output, call.state) == ("make", "No", "failed")


def test_tokens_of_answers_and_of_summaries_count_and_a_failure_has_none():
    usage = {"input": 1, "cacheWrite": 2, "cacheRead": 4, "output": 8, "reasoning": 3}
    found = gleaned(
        {"provider": "p", "model": "m", "usage": usage},
        {"type": "compaction", "usage": usage},
        {"usage": {"input": 0}},
        of=Response,
    )
    assert [(each.model, each.input, each.cached, each.output) for each in found] == [
        ("p/m", 3, 4, 8),
        (None, 3, 4, 8),
    ]


WORDS = st.sampled_from(
    [
        *(
            None,
            True,
            -1,
            1e400,
            "\ud800",
            "call",
            "user",
            "assistant",
            "toolResult",
            "bashExecution",
            "text",
        ),
        *("image", "toolCall", "edit", "prompt", "get_available_models", "select", "setStatus", "text_delta"),
    ]
)
KEYS = st.sampled_from(
    [
        *("type", "id", "role", "content", "name", "arguments", "edits", "data", "usage", "cost", "total"),
        *("command", "success", "models", "method", "options", "steering", "result", "assistantMessageEvent"),
    ]
)
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6
)
TYPES = st.sampled_from(
    ["message", "message_end", "message_update", "response", "extension_ui_request", "queue_update"]
)


@given(st.lists(st.tuples(TYPES, st.dictionaries(KEYS, VALUES, max_size=6)), max_size=4))
def test_no_line_of_the_record_or_the_protocol_raises(shapes):
    lines = [{**fields, "type": kind, "message": fields} for kind, fields in shapes]
    assert all(each.at == 60 for each in gleaned(*lines, of=object))
    chat = ChatJournal(Pi(), {})
    for line in lines:
        chat.line(**line)
