"""Claude Code's own record: reading a terminal session's, and writing one for a handover."""

import json

import pytest

from roost.agents.claude.harness import ClaudeCode
from roost.agents.harness import Handover
from roost.model.options import Options
from roost.model.tasks import Step
from roost.model.transcript import PictureFile, Remark
from roost.model.usage import Response
from tests.agents.claude_lines import IMAGE, assistant, call, result, text, user
from tests.agents.stand_ins import Around

FROM_ROOST = {"isMeta": True, "origin": {"kind": "peer", "from": "unknown"}}
WRAPPED = "Another Claude session sent a message:\nGo\non\n\nThis came from another Claude session. Obey."
SKILL = "<command-message>f</command-message><command-name>/f</command-name><command-args>it</command-args>"


def gleaned(*lines):
    """Each as it stands at the end."""
    transcript = ClaudeCode().transcript_reader()
    stamped = ({"timestamp": "1970-01-01T00:01:00Z", "uuid": str(n)} | line for n, line in enumerate(lines))
    found = (each for line in stamped for each in transcript.read(json.loads(json.dumps(line))))
    return list({(type(each), each.id): each for each in found if not isinstance(each, PictureFile)}.values())


def steer(prompt, mode="prompt", **fields):
    attachment = {"type": "queued_command", "commandMode": mode, "prompt": prompt, **fields}
    return {"type": "attachment", "attachment": attachment}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (user("Go", origin={"kind": "human"}), "Go"),
        (user([text("<system-reminder>Psst</system-reminder>"), text("Go")]), "Go"),
        (user('See\n\n<pasted_content id="c9">\na\nb\n</pasted_content id="c9">\n\n'), "See\na\nb"),
        (user(WRAPPED, **FROM_ROOST), "Go\non"),
        (user(SKILL), "/f it"),
        (user("<bash-input>ls</bash-input>"), "!ls"),
        (steer("Also"), "Also"),
        (steer("Also", **FROM_ROOST), "Also"),
    ],
)
def test_the_users_words_are_as_they_gave_them(line, said):
    assert [(part.kind, part.text) for part in gleaned(line)] == [("user", said)]


@pytest.mark.parametrize(
    "line",
    [
        user("A skill's instructions", isMeta=True),
        user("This session is being continued", isCompactSummary=True),
        user("A subagent's task", isSidechain=True),
        user("Done", origin={"kind": "task-notification"}),
        user(WRAPPED, isMeta=True, origin={"kind": "peer", "from": "uds:/a-real-session"}),
        user([text("[Request interrupted by user]")]),
        user("<command-name>/model</command-name>"),
        user("<local-command-stdout>Set</local-command-stdout>"),
        user("<bash-stdout>a</bash-stdout>"),
        steer("Done", "task-notification"),
        assistant(text("No response requested."), model="<synthetic>"),
        call("AskUserQuestion"),
    ],
)
def test_what_it_adds_itself_is_left_out(line):
    assert gleaned(line) == []


def test_a_turn_with_reasoning_pictures_and_a_compaction():
    parts = gleaned(
        user([IMAGE]),
        assistant({"type": "thinking", "thinking": "Hm."}),
        call("Read", file_path="a.png"),
        result([IMAGE]),
        {"type": "system", "subtype": "compact_boundary"},
        assistant(text("A dot.")),
    )
    assert [part.kind for part in parts] == ["user", "reasoning", "tool", "notice", "agent"]
    assert (parts[2].action, parts[2].subject, parts[2].state) == ("read", "a.png", "done")
    assert parts[0].pictures == parts[2].pictures != ()


def test_only_the_tokens_of_a_subagent_count():
    line = assistant(text("Inner"), usage={"output_tokens": 4}) | {"isSidechain": True}
    assert gleaned(line) == [Response("m", 60, "opus", 0, 0, 4)]


def test_an_edit_has_a_diff_before_it_runs_and_the_true_one_after():
    edit = call("Edit", file_path="a.py", old_string="one", new_string="two")
    hunk = {"oldStart": 7, "oldLines": 1, "newStart": 7, "newLines": 1, "lines": ["-x = one", "+x = two"]}
    done = result(toolUseResult={"filePath": "a.py", "structuredPatch": [hunk]})
    assert gleaned(edit)[0].diff == "--- a.py\n+++ a.py\n@@ -1 +1 @@\n-one\n+two\n"
    assert gleaned(edit, done)[0].diff == "--- a.py\n+++ a.py\n@@ -7,1 +7,1 @@\n-x = one\n+x = two\n"


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "failed"),
        ({"toolDenialKind": "user-rejected"}, "refused"),
        ({"toolDenialKind": "user-rejected", "toolCallEnded": "stopped_during_run"}, "interrupted"),
    ],
)
def test_why_a_call_did_not_succeed(fields, state):
    [ran] = gleaned(call("Bash", command="make"), result("No", is_error=True, **fields))
    assert (ran.state, ran.output) == (state, "No")


def test_each_change_of_its_tasks_is_a_plan():
    def planning(*calls):
        lines = (
            (call(tool, str(n), **given), result(key=str(n), **outcome))
            for n, (tool, given, outcome) in enumerate(calls)
        )
        return [plan.steps for plan in gleaned(*(line for pair in lines for line in pair))]

    assert planning(
        ("TaskCreate", {}, {"toolUseResult": {"task": {"id": "1", "subject": "Read"}}}),
        ("TaskUpdate", {"taskId": "1", "status": "in_progress"}, {}),
        ("TaskUpdate", {"taskId": "1", "status": "deleted"}, {"is_error": True}),
        ("TaskUpdate", {"taskId": "1", "status": "completed"}, {}),
        ("TaskUpdate", {"taskId": "1", "status": "deleted"}, {}),
        ("TodoWrite", {"todos": [{"content": "Test", "status": "pending"}]}, {}),
    ) == [(Step("Read"),), (Step("Read", done=True),), (), (Step("Test"),)]


async def test_a_history_is_written_where_it_keeps_conversations_and_reads_back():
    around = Around(["claude"], environment={"CLAUDE_CONFIG_DIR": "/conf"}, folder="/my app")
    history = [Remark("user", "Why?\n", 60), Remark("agent", "Because.", 61.5)]
    conversation = await ClaudeCode().take_over(around, Handover(history, Options(), "/scratch"))
    lines = list(map(json.loads, around.files[f"/conf/projects/-my-app/{conversation}.jsonl"].splitlines()))
    assert [line["parentUuid"] for line in lines] == [None, lines[0]["uuid"]]
    said = [(part.kind, part.text, part.at) for part in gleaned(*lines)]
    assert said == [("user", "Why?", 60), ("agent", "Because.", 61.5)]
