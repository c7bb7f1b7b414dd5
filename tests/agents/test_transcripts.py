"""Tokens, costs, and what only a harness's own record says of its status."""

import fnmatch
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.claude.harness import ClaudeCode
from roost.agents.codex.harness import Codex
from roost.agents.codex.without_hooks import ANNOUNCEMENT
from roost.model.activity import Blocked, ConversationChanged, Heard, TurnEnded, Worked
from roost.model.journal import Entry
from roost.model.usage import Response
from tests.agents import screens

WHEN = {"timestamp": "1970-01-01T00:01:00.000Z"}
THREAD = "01a2ac7f-643f-7ff2-8995-84e0b3625928"
META = {"type": "session_meta", "payload": {"id": THREAD, "source": "cli"}}
LIMIT = "You've hit your usage limit"


def event(kind, **fields):
    return {**WHEN, "type": "event_msg", "payload": {"type": kind, "turn_id": "t1", **fields}}


def test_no_token_of_claudes_is_in_two_counts():
    usage = {
        "input_tokens": 1,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 300,
        "output_tokens": 4,
    }
    line = {**WHEN, "type": "assistant", "message": {"id": "m", "model": "opus", "usage": usage}}
    transcript = ClaudeCode().transcript_reader()
    assert transcript.read(line) == [Response("m", 60, "opus", 21, 300, 4)]
    assert transcript.read(line | {"message": line["message"] | {"model": "<synthetic>"}}) == []


def test_no_token_of_codexs_is_in_two_counts():
    usage = {
        "input_tokens": 321,
        "cached_input_tokens": 300,
        "output_tokens": 4,
        "reasoning_output_tokens": 2,
    }
    line = {
        **WHEN,
        "type": "token_usage_record",
        "payload": {"response_id": "r", "model": "sol", "usage": usage},
    }
    assert Codex().transcript_reader().read(line) == [Response("r", 60, "sol", 21, 300, 4)]


def test_a_path_is_no_pattern(journal):
    journal.hook("UserPromptSubmit", transcript_path="/a [b]/c.jsonl")
    assert fnmatch.fnmatch("/a [b]/c.jsonl", journal.reader.transcripts()[0])


@pytest.mark.parametrize(
    ("error", "said", "kind"),
    [
        ("rate_limit", "API Error: Request rejected (429)", "limit"),
        ("rate_limit", "Server is temporarily limiting requests (not your usage limit)", "capacity"),
        ("server_error", "API Error: 529 Overloaded.", "capacity"),
        ("authentication_failed", "Not logged in", "sign_in"),
        ("invalid_request", "Prompt has 529 tokens too many", "error"),
    ],
)
def test_claudes_failures_have_kinds(claude, error, said, kind):
    assert claude.hook("StopFailure", error=error, last_assistant_message=said) == [Blocked(kind, said)]


@pytest.mark.parametrize("order", ["hook record", "record hook", "hook prompt record"])
def test_claudes_limit_has_its_time_whichever_comes_first(claude, order):
    line = {**WHEN, "type": "assistant", "message": {"id": "m", "content": [{"text": LIMIT}]}}
    line["apiErrorParams"] = {"rate_limit_info": {"resetsAt": 900}}
    steps = {
        "hook": lambda: claude.hook("StopFailure", error="rate_limit", last_assistant_message=LIMIT),
        "record": lambda: claude.lines(ClaudeCode().transcript_reader(), line),
        "prompt": lambda: claude.hook("UserPromptSubmit"),
    }
    events = [event for step in order.split() for event in steps[step]()]
    assert events[-1] == (Worked() if "prompt" in order else Blocked("limit", LIMIT, 900))


@pytest.mark.parametrize(("turn", "events"), [("t1", [Blocked("limit", LIMIT, 700)]), ("t2", [])])
def test_codexs_limit_resets_with_the_window_that_is_full_unless_it_went_on(codex, turn, events):
    limits = {
        "primary": {"used_percent": 100.0, "resets_at": 700},
        "secondary": {"used_percent": 5, "resets_at": 900},
    }
    failed = event("task_complete", error={"message": LIMIT, "codex_error_info": "usage_limit_exceeded"})
    codex.hook("UserPromptSubmit", turn_id=turn)
    assert (
        codex.lines(Codex().transcript_reader(), META, event("token_count", rate_limits=limits), failed)
        == events
    )


def test_codex_asks_for_a_sign_in_on_its_screen(codex):
    assert codex.screen(screens.CODEX_SIGN_IN) == [Blocked("sign_in", "Sign in with ChatGPT")]


def test_without_hooks_codex_is_heard_through_its_rollout_and_notify(codex):
    def notify(thread, turn, said):
        fields = {"thread-id": thread, "turn-id": turn, "last-assistant-message": said}
        return codex.add("hook", payload=json.dumps({"type": "agent-turn-complete", **fields}))

    codex.add("hook", payload=json.dumps({"type": ANNOUNCEMENT, "rollouts": "/sessions"}))
    codex.screen((f"{THREAD[:29]}...", screens.CODEX_IDLE[1]))
    [pattern] = codex.reader.transcripts()
    assert fnmatch.fnmatch(f"/sessions/2026/12/25/rollout-2026-12-25T09-19-05-{THREAD}.jsonl", pattern)

    rollout = Codex().transcript_reader()
    message = event("item_completed", item={"type": "UserMessage", "id": "i", "content": [{"text": "Go"}]})
    events = codex.lines(rollout, META, event("task_started"), message)
    assert events == [ConversationChanged(THREAD), Worked(), Heard("Go")]
    assert codex.reader.deliver("Hi", now=True) is None
    assert notify("another", "title", "A title") == []
    codex.now += 10
    assert codex.screen(screens.CODEX_IDLE) == []
    assert notify(THREAD, "t1", "Done.") == [TurnEnded("Done.")]
    assert codex.lines(rollout, event("task_complete", last_agent_message="Done.")) == []


def test_a_subagents_turns_are_not_the_sessions():
    rollout = Codex().transcript_reader()
    own = {"type": "session_meta", "payload": {"id": "sub", "source": {"subagent": {}}}}
    assert [rollout.read(line) for line in (own, META, event("task_started"))] == [[], [], []]


def test_evidence_is_one_harmless_line(journal):
    def explained(kind, **data):
        return journal.reader.explain(Entry(1, 0, kind, data))

    payload = {
        "hook_event_name": "PermissionRequest",
        "tool_name": "Bash",
        "tool_input": {"command": "a\x1b\nb"},
    }
    assert explained("hook", payload=json.dumps(payload)) == "PermissionRequest: Bash: a  \N{RETURN SYMBOL} b"
    assert (
        explained("finding", finding={"what": "turn failed", "text": "No"})
        == "Its transcript: turn failed: No"
    )


def export(*points, name="claude_code.cost.usage"):
    return {
        "resourceMetrics": [
            {"scopeMetrics": [{"metrics": [{"name": name, "sum": {"dataPoints": list(points)}}]}]}
        ]
    }


def point(dollars, **attributes):
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return {"asDouble": dollars, "attributes": listed}


def test_a_cost_keeps_only_its_number_and_its_model():
    points = [
        point(0.5, model="opus", email="ada@example.com"),
        point(0.25, model="opus", query_source="title"),
    ]
    costs = ClaudeCode().costs(export(*points, point("NaN"), point(-1), point({})))
    assert [(cost.model, cost.dollars) for cost in costs] == [("opus", 0.5), ("opus", 0.25)]
    assert len({cost.series for cost in costs}) == 2
    assert "ada" not in repr(costs)
    assert ClaudeCode().costs(export(*points, name="claude_code.token.usage")) == []


KEYS = st.sampled_from(
    ["type", "id", "usage", "item", "error", "content", "response_id", "rate_limits", "primary"]
)
WORDS = st.sampled_from(
    [None, -1, 1e400, True, "UserMessage", "item_completed", "token_count", "task_complete"]
)
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6
)


@pytest.mark.parametrize("harness", [ClaudeCode(), Codex()], ids=["claude", "codex"])
@given(kind=st.sampled_from(["assistant", "event_msg", "token_usage_record", "session_meta"]), value=VALUES)
def test_no_line_or_export_raises(harness, kind, value):
    found = harness.transcript_reader().read({**WHEN, "type": kind, "message": value, "payload": value})
    assert all(each.at == 60 for each in found)
    assert harness.costs(export(value)) == harness.costs({"resourceMetrics": value}) == []
