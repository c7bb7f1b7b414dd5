"""Codex in a terminal: its rollout as a transcript, a history written as one, and an interrupt."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.codex.harness import Codex
from roost.agents.harness import Handover
from roost.model.activity import Blocked
from roost.model.options import Options
from roost.model.tasks import Step
from roost.model.transcript import Remark
from roost.model.usage import Finding
from tests.agents import screens
from tests.agents.stand_ins import Around


def line(kind, /, **payload):
    return {"timestamp": "1970-01-01T00:01:00.000Z", "type": kind, "payload": payload}


def item(kind, /, **fields):
    return line("event_msg", type="item_completed", item={"type": kind, "id": "c", **fields})


def script(text, key="s"):
    return line("response_item", type="custom_tool_call", call_id=key, name="exec", input=text)


def told(text, key="c"):
    return line("response_item", type="function_call_output", call_id=key, output=text)


MAKE = line(
    "response_item", type="function_call", call_id="c", name="exec_command", arguments='{"cmd":"make"}'
)
MADE = item(
    "CommandExecution", command=["/bin/sh", "-lc", "make"], status="completed", aggregated_output="ok"
)


def parts(*lines):
    rollout = Codex().transcript_reader()
    found = {each.id: each for line in lines for each in rollout.read(line) if not isinstance(each, Finding)}
    return list(found.values())


@pytest.mark.parametrize(
    ("after", "state", "output"),
    [
        ([told("Process running with session ID 1\nOutput:\nso far")], "running", "so far"),
        ([told("Process running with session ID 1\nOutput:\n"), MADE], "done", "ok"),
        ([told("Process exited with code 1\nOutput:\nrejected")], "failed", "rejected"),
        ([told("reject command")], "refused", "reject command"),
        ([told("aborted by user"), MADE], "interrupted", "ok"),
    ],
)
def test_how_a_command_ends(after, state, output):
    assert [(call.subject, call.state, call.output) for call in parts(MAKE, *after)] == [
        ("make", state, output)
    ]


def test_a_patch_that_was_aborted_was_refused():
    patch = "*** Begin Patch\n*** Delete File: a\n*** End Patch"
    call = line("response_item", type="custom_tool_call", call_id="c", name="apply_patch", input=patch)
    assert [(edit.subject, edit.state) for edit in parts(call, told("aborted by user"))] == [("a", "refused")]


def test_a_script_is_shown_only_if_none_of_its_calls_is():
    done = told("Script completed\nOutput:\n2", "s")
    assert [call.name for call in parts(script("make()"), MADE, done)] == ["Bash"]
    assert [(call.subject, call.output) for call in parts(script("1 + 1"), done)] == [("1 + 1", "2")]


def test_a_plan_in_a_script_is_a_part_each_time_it_changes():
    steps = r"""{step: "Say \"hi\"", status: "%s"}, {"step":'Go',"status":"pending"}"""
    plan = "await tools.update_plan({plan: [" + steps + "]})"
    found = parts(*(script(plan % status, str(n)) for n, status in enumerate(["x", "x", "completed"])))
    assert [part.steps for part in found] == [(Step('Say "hi"', done), Step("Go")) for done in (False, True)]


def test_a_moved_file_has_both_names_in_its_diff():
    change = {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "new"}
    [edit] = parts(item("FileChange", changes={"old": change}, status="completed"))
    assert edit.diff == "--- old\n+++ new\n@@ -1 +1 @@\n-a\n+b\n"


def test_only_what_the_user_and_the_main_agent_said_are_words():
    injected = line("response_item", type="message", role="user", content=[{"text": "# AGENTS.md"}])
    older = [line("event_msg", type=kind, message="Hi") for kind in ("user_message", "agent_message")]
    assert [(words.kind, words.text) for words in parts(injected, *older)] == [
        ("user", "Hi"),
        ("agent", "Hi"),
    ]
    assert parts(line("session_meta", id="sub", source={"subagent": {}}), *older) == []


async def test_a_history_is_written_to_codexs_folder_with_its_own_times():
    settings = json.dumps({"id": "roost-question", "result": {"config": {"model_provider": "mine"}}})
    around = Around(["codex"], {"app-server": settings}, environment={"CODEX_HOME": "/codex"})
    history = [Remark("user", "Count", 60), Remark("agent", "One\u2028two", 90)]
    thread = await Codex().take_over(around, Handover(history, Options(), "/scratch"))
    [(path, text)] = around.files.items()
    assert path == f"/codex/sessions/1970/01/01/rollout-1970-01-01T00-01-00-{thread}.jsonl"
    assert json.loads(text.splitlines()[0])["payload"]["model_provider"] == "mine"
    assert [Remark(w.kind, w.text, w.at) for w in parts(*map(json.loads, text.splitlines()))] == history


def test_a_conversation_that_codex_cannot_resume_is_an_error(codex):
    shown = "› Count\n\n  🔒  Model provider unavailable\n\n  c continue in new chat"  # noqa: RUF001
    assert codex.screen(("app", shown)) == [Blocked("error", "Model provider unavailable")]


def test_an_interrupt_is_typed_only_into_a_turn(codex):
    codex.screen(screens.CODEX_IDLE)
    assert codex.reader.interrupt() is None
    codex.hook("UserPromptSubmit")
    when = codex.reader.interrupt().when
    shown = (screens.CODEX_IDLE, screens.CODEX_BUSY, screens.CODEX_PERMISSION)
    assert [bool(re.search(when, "\n".join(screen))) for screen in shown] == [False, True, True]
    codex.hook("Stop")
    assert codex.reader.interrupt() is None


KEYS = st.sampled_from(["type", "text", "path", "command", "changes", "content", "result", "data", "plan"])
VALUES = st.recursive(
    st.sampled_from([None, 1, "", "add", "é", "'"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
KINDS = st.sampled_from(["UserMessage", "CommandExecution", "FileChange", "McpToolCall", "ImageView"])


@given(kind=KINDS, fields=st.dictionaries(KEYS, VALUES), value=VALUES)
def test_no_item_raises(kind, fields, value):
    found = parts(MAKE, script(value), item(kind, **fields), told(value), told(value, "s"))
    assert all(part.at == 60 for part in found)
