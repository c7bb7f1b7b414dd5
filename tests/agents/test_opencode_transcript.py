import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.harness import Handover, Output
from roost.agents.opencode.harness import Opencode
from roost.model.errors import Refusal
from roost.model.options import Options
from roost.model.tasks import Step
from roost.model.transcript import Notice, Picture, PictureFile, Plan, Remark, Words
from tests.agents.test_opencode import FIRST, SECOND, USERS_FILE, around, both_versions

PNG = b"\x89PNG\r\n\x1a\n" + bytes(16)
HISTORY = (
    Remark("user", "The word is plum", 10.0),
    Remark("agent", "Noted", 10.0),
    Remark("user", "And pear", 12.0),
    Remark("agent", "A clock was set back", 11.0),
)


@pytest.fixture
def read():
    reader = Opencode().transcript_reader()
    return lambda kind, key, **fields: reader.read(
        {"kind": kind, "id": key, "at": "1970-01-01T00:00:01.000Z", **fields}
    )


def test_words_stream_and_the_users_have_their_pictures(read):
    picture = Picture.of(PNG, "image/png")
    images = [f"data:image/png;base64,{base64.b64encode(PNG).decode()}", "file:///elsewhere.png"]
    assert read("user", "u", text="Look", images=images) == [
        PictureFile(picture, 1.0, PNG),
        Words("u", 1.0, "user", "Look", (picture,)),
    ]
    assert read("reasoning", "r", text="") == []
    read("agent", "a", more="I ")
    assert read("agent", "a", more="see") == [Words("a", 1.0, "agent", "I see", streaming=True)]
    assert read("agent", "a", text="I see.") == [Words("a", 1.0, "agent", "I see.")]
    assert read("compacted", "c") == [Notice("c", 1.0, "The conversation was compacted.")]


@pytest.mark.parametrize("state", ["done", "failed", "refused", "interrupted"])
def test_a_call_ends_once(read, state):
    [running] = read("call", "c", name="shell", input={"command": "make"})
    assert (running.action, running.subject, running.state) == ("run", "make", "running")
    [ended] = read("result", "c", state=state, output="Printed")
    assert (ended.state, ended.output, ended.input) == (state, "Printed", {"command": "make"})
    assert read("result", "c", state="done", output="Pruned") == []


@pytest.mark.parametrize("order", [list, reversed])
def test_a_write_is_compared_with_what_it_replaces(read, order):
    lines = [
        ("replaces", {"text": "old\n"}),
        ("call", {"name": "write", "input": {"path": "a", "content": "new\n"}}),
    ]
    for kind, fields in order(lines):
        read(kind, "c", **fields)
    [call] = read("result", "c", state="done", patches=[None])
    assert call.diff == "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\n"


def test_opencodes_own_diff_wins_and_names_the_files_of_a_patch(read):
    [asked] = read("call", "e", name="edit", input={"filePath": "a", "oldString": "x", "newString": "y"})
    assert asked.diff.endswith("-x\n+y\n")
    diffs = [f"--- {name}\n+++ {name}\n@@ -7 +7 @@\n-x\n+y\n" for name in "ab"]
    patches = [f"Index: a\n{'=' * 67}\n{diff}" for diff in diffs]
    assert read("result", "e", state="done", patches=patches[:1])[0].diff == diffs[0]
    read("call", "p", name="patch", input={"patchText": "*** Begin Patch"})
    [patched] = read("result", "p", state="done", patches=patches)
    assert (patched.action, patched.subject, patched.diff) == ("edit", "a, b", "".join(diffs))


def test_a_plan_is_a_part_each_time_it_changes_and_no_call(read):
    todos = [{"content": status, "status": status} for status in ("completed", "pending", "cancelled")]
    assert read("plan", "p", todos=todos) == [Plan("p", 1.0, (Step("completed", True), Step("pending")))]
    assert read("plan", "q", todos=todos) == []
    for name in ("todowrite", "question"):
        assert read("call", name, name=name) + read("result", name, state="done") == []


_ANYTHING = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "write", "edit", "é,\ud800\n"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["path", "content"]), inner),
    max_leaves=4,
)
_FIELDS = ("text", "more", "images", "name", "input", "state", "patches", "todos", "tokens")
_KINDS = ("user", "agent", "call", "replaces", "result", "plan", "", "new")


@given(st.lists(st.tuples(st.sampled_from(_KINDS), st.dictionaries(st.sampled_from(_FIELDS), _ANYTHING))))
def test_lines_of_any_shape_are_read(lines):
    reader = Opencode().transcript_reader()
    for kind, fields in lines:
        gleaned = reader.read({"kind": kind, "id": "a", "at": "1970-01-01T00:00:01Z", **fields})
        assert all(each.at == 1.0 for each in gleaned)


async def imported(version, options=None, **more):
    def answer(argv, stdin):
        return f"Imported session: {json.loads(place.files[argv[-1]])['info']['id']}\n"

    place = around(version, {"import": answer}, **more)
    conversation = await Opencode().take_over(place, Handover(HISTORY, options or Options(), "/scratch"))
    document = json.loads(place.files[place.ran[-1][-1]])
    assert document["info"]["id"] == conversation
    return [message.get("info", message) for message in document["messages"]]


@both_versions
async def test_a_history_keeps_its_order_by_time_and_by_id(version):
    messages = await imported(version, Options(model="a/b"))
    ids = [message["id"] for message in messages]
    assert ids == sorted(set(ids))
    said = [message for message in messages if message.get("type") != "idle"]
    assert [message["time"]["created"] for message in said] == [10_000, 10_000, 12_000, 12_000]


@pytest.mark.parametrize(
    ("options", "files"),
    [
        (Options(model="a/b#high"), {USERS_FILE: {"model": "x/y"}}),
        (Options(model="x/y", arguments=("-m", "a/b")), {}),
        (Options(), {USERS_FILE: {"model": "x/y", "agent": {"build": {"model": "a/b"}}}}),
        (Options(), {USERS_FILE: {"model": "a/b"}}),
        (
            Options(),
            {"/home/ada/.local/state/opencode/model.json": {"recent": [{"providerID": "a", "modelID": "b"}]}},
        ),
    ],
)
async def test_version_1_goes_on_with_the_model_that_it_would_choose(options, files):
    messages = await imported(FIRST, options, files=files)
    assert messages[-2]["model"] == {"providerID": "a", "modelID": "b"}


async def test_a_history_that_cannot_be_imported_is_refused():
    with pytest.raises(Refusal, match="known model"):
        await imported(FIRST)
    place = around(SECOND, {"import": Output(1, "", "Error: unknown field")})
    with pytest.raises(Refusal, match="unknown field"):
        await Opencode().take_over(place, Handover(HISTORY, Options(), "/scratch"))
