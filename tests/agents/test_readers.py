import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.claude.harness import ClaudeCode
from roost.agents.claude.reader import events_of
from roost.agents.codex.harness import Codex
from roost.agents.codex.reader import EVENTS
from roost.model.activity import Blocked, ConversationChanged, ModelReported, Ready, TurnEnded, Worked
from roost.model.journal import Entry
from tests.agents import screens
from tests.agents.stand_ins import Journal

MAKE = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "call"}
MAY_I_MAKE = Blocked("permission", "Bash: make")


def test_a_turn_with_a_permission(journal, show):
    assert show("idle") == [Ready()]
    assert journal.hook("UserPromptSubmit") == [ConversationChanged("one"), Worked()]
    assert journal.hook("PreToolUse", **MAKE) == []
    assert journal.hook("PermissionRequest", **MAKE) == [MAY_I_MAKE]
    assert show("permission") == []
    assert journal.hook("PostToolUse", **MAKE) == [Worked()]
    assert journal.hook("Stop", last_assistant_message="Built.") == [TurnEnded("Built.")]
    assert show("idle") == []


def test_there_is_nothing_to_resume_before_the_first_message(journal):
    assert journal.hook("SessionStart", source="startup") == []


def test_a_granted_permission_shows_on_the_screen_before_the_command_ends(journal, show):
    journal.hook("UserPromptSubmit")
    journal.hook("PermissionRequest", **MAKE)
    assert show("busy") == []  # the dialog has yet to open
    show("permission")
    assert show("busy") == [Worked()]


def test_another_tool_does_not_settle_a_permission(journal):
    journal.hook("UserPromptSubmit")
    journal.hook("PermissionRequest", **MAKE)
    assert journal.hook("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}) == []


def test_escape_at_a_permission_ends_the_turn(journal):
    journal.hook("UserPromptSubmit")
    journal.hook("PermissionRequest", **MAKE)
    assert journal.hook("Interrupt") == [TurnEnded("", interrupted=True)]


def test_a_screen_that_lags_behind_a_hook_ends_no_turn(journal, show):
    journal.hook("UserPromptSubmit")
    assert show("idle") == []


def test_a_turn_that_breaks_off_without_a_hook_ends_by_the_screen(journal, show):
    journal.hook("UserPromptSubmit")
    journal.now += 10
    assert show("idle") == [TurnEnded("")]
    assert show("busy") == [Worked()]


def test_the_screen_alone_tells_a_turn_when_hooks_are_off(show):
    assert [show("idle"), show("busy"), show("idle")] == [[Ready()], [Worked()], [TurnEnded("")]]


def test_the_question_of_trust_fires_no_hook_and_is_waiting(show):
    [blocked] = show("trust")
    assert blocked.kind == "trust"
    assert show("idle") == [Ready()]


def test_an_agent_that_quotes_a_dialog_shows_none(show):
    assert show("quoting") == [Ready()]


def test_a_subagent_asks_but_neither_starts_nor_ends_a_turn(journal):
    journal.hook("UserPromptSubmit")
    journal.hook("Stop", last_assistant_message="Done.")
    assert journal.hook("PreToolUse", agent_id="sub", model="small", **MAKE) == []
    assert journal.hook("PermissionRequest", agent_id="sub", **MAKE) == [MAY_I_MAKE]
    assert journal.hook("SubagentStop", agent_id="sub") == [TurnEnded("Done.")]


def test_a_reason_is_one_harmless_line(journal):
    events = journal.hook("PermissionRequest", tool_name="Bash", tool_input={"command": "\necho \x1b[2J\nls"})
    assert events == [Blocked("permission", "Bash: echo  [2J \N{RETURN SYMBOL} ls")]


def test_claude_reports_its_model_and_effort_once(claude):
    claude.hook("UserPromptSubmit")
    fields = {"model": "opus", "effort": {"level": "high"}, **MAKE}
    assert claude.hook("PreToolUse", **fields) == [ModelReported("opus", "high")]
    assert claude.hook("PreToolUse", **fields) == []


def test_claude_works_on_while_a_background_task_runs(claude):
    claude.hook("UserPromptSubmit")
    assert claude.hook("Stop", background_tasks=[{"id": "b1", "status": "running"}]) == []
    assert claude.screen(screens.CLAUDE_IDLE) == []
    claude.hook("UserPromptSubmit")
    assert claude.hook("Stop", background_tasks=[], last_assistant_message="Now.") == [TurnEnded("Now.")]


def test_claude_follows_clear_and_resume(claude):
    claude.hook("UserPromptSubmit")
    claude.hook("Stop")
    assert claude.hook("SessionStart", source="clear", session_id="two") == [
        ConversationChanged(None),
        Ready(),
    ]
    assert claude.hook("SessionStart", source="resume", session_id="old") == [ConversationChanged("old")]


def test_claude_tells_a_question_from_a_permission(claude):
    question = {"tool_name": "AskUserQuestion", "tool_input": {"questions": [{"question": "Which?"}]}}
    assert claude.hook("PermissionRequest", **question) == [Blocked("question", "Which?")]


def test_claude_waits_after_a_failed_turn(claude):
    claude.hook("UserPromptSubmit")
    assert claude.hook("StopFailure", last_assistant_message="API Error") == [Blocked("error", "API Error")]


def test_codex_is_not_ready_at_its_first_message_box(codex):
    assert codex.screen(screens.CODEX_STARTING) == []
    assert codex.screen(screens.CODEX_OFFER) == [Blocked("startup", "Meet GPT-6 Sol")]


def test_codex_has_its_effort_read_from_the_screen(codex):
    assert ModelReported("gpt", None) in codex.hook("UserPromptSubmit", model="gpt")
    assert codex.screen(screens.CODEX_BUSY) == [ModelReported("gpt", "high")]


def test_codex_names_the_files_of_a_patch(codex):
    patch = {"command": "*** Begin Patch\n*** Add File: a.py\n+x\n*** Delete File: b.py\n*** End Patch"}
    events = codex.hook("PermissionRequest", tool_name="apply_patch", tool_input=patch)
    assert events == [Blocked("permission", "apply_patch: a.py, b.py")]


def test_codex_has_failed_only_once_it_stops_trying(codex):
    failure = {"kind": "sampling", "status": "failed", "error": '{"error": {"message": "boom"}}'}
    codex.hook("UserPromptSubmit")
    assert codex.hook("PostModelRequest", **failure) == []
    assert codex.hook("PreModelRequest", kind="sampling") == []
    assert codex.hook("PostModelRequest", **failure) == []
    assert codex.screen(screens.CODEX_IDLE) == [Blocked("error", "boom")]


def test_codex_works_on_while_a_command_runs_in_the_background(codex):
    codex.hook("UserPromptSubmit")
    codex.hook("PreToolUse", **MAKE)
    assert codex.hook("Stop", last_assistant_message="Started.") == []
    assert codex.screen(screens.CODEX_BACKGROUND) == []
    assert codex.screen(screens.CODEX_IDLE) == [TurnEnded("Started.")]


def test_codex_works_on_while_a_subagent_does(codex):
    codex.hook("UserPromptSubmit")
    codex.hook("SubagentStart", agent_id="sub")
    assert codex.hook("Stop", last_assistant_message="Sent.") == []
    assert codex.hook("PreModelRequest", kind="sampling", thread_id="sub") == []
    assert codex.hook("SubagentStop", agent_id="sub") == [TurnEnded("Sent.")]


FIELDS = st.sampled_from(
    [
        *MAKE,
        "agent_id",
        "background_tasks",
        "effort",
        "error",
        "kind",
        "model",
        "questions",
        "source",
        "status",
    ]
)
VALUES = st.recursive(
    st.sampled_from([None, 1, "", "Bash", "AskUserQuestion", "apply_patch", "sampling", "failed", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=2),
    max_leaves=4,
)
PAYLOADS = st.builds(
    lambda event, fields: json.dumps({"hook_event_name": event, **fields}),
    st.sampled_from([*events_of(None), *EVENTS]),
    st.dictionaries(FIELDS, VALUES, max_size=4),
)
LINES = st.sampled_from([*screens.CLAUDE_PERMISSION[1].split("\n"), *screens.CODEX_PERMISSION[1].split("\n")])
ENTRIES = st.tuples(
    st.sampled_from(["hook", "screen", "finding", "answered", "typed", "sent", "of a later holder"]),
    st.fixed_dictionaries(
        {},
        optional={
            "finding": VALUES,
            "request": VALUES,
            "payload": PAYLOADS | VALUES,
            "text": st.lists(LINES).map("\n".join) | VALUES,
        },
    ),
)


@pytest.mark.parametrize("harness", [ClaudeCode(), Codex()], ids=["claude", "codex"])
@given(entries=st.lists(ENTRIES, max_size=6))
def test_any_journal_reads_the_same_twice(harness, entries):
    def events():
        journal = Journal(harness)
        reader = journal.reader
        return [
            (
                journal.add(kind, **data),
                reader.explain(Entry(1, 0, kind, data)),
                reader.deliver("Hi", now=True),
            )
            for kind, data in entries
        ]

    assert events() == events()
