"""What each harness writes, with something wrong in it.

A line of `samples/HARNESS.MODE.jsonl` is one journal, as kinds and data, or the lines of one record.
"""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from roost.agents.documents import json_lines, parse_json
from roost.agents.registry import ARCHIVES, adapter_of
from roost.model.errors import Refusal
from roost.model.intents import Answer, Outgoing
from roost.model.journal import Entry
from roost.model.setting_types import Settings
from roost.model.transcript import PictureFile, Words, storable
from roost.workbench.elsewhere.disk import UsersDisk
from tests.fuzz.effort import fuzzed, promptly
from tests.fuzz.mutations import damaged, warped

SAMPLES = Path(__file__).with_name("samples")
JOURNALS = sorted(path.stem for mode in ("terminal", "chat") for path in SAMPLES.glob(f"*.{mode}.jsonl"))
RECORDS = sorted(path.stem for path in SAMPLES.glob("*.record.jsonl"))
# The part of an entry that its agent wrote.
THE_AGENTS = {"hook": "payload", "line": "text", "screen": "text"}
KEY, AT = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000", "2026-01-05T10:00:00.000Z"
# Where each keeps a conversation, and the line that it begins with.
FILED = {
    "claude": (f".claude/projects/app/{KEY}.jsonl", {"type": "system", "timestamp": AT, "cwd": "/app"}),
    "codex": (
        f".codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-{KEY}.jsonl",
        {"type": "session_meta", "timestamp": AT, "payload": {"id": KEY, "cwd": "/app", "source": "cli"}},
    ),
    "pi": (
        f".pi/agent/sessions/app/2026-01-05_{KEY}.jsonl",
        {"type": "session", "id": KEY, "timestamp": AT, "cwd": "/app"},
    ),
}

adapter_for = cache(TypeAdapter)


@cache
def samples(name):
    return [json.loads(line) for line in (SAMPLES / f"{name}.jsonl").read_text().split("\n") if line]


def require_storable(found):
    """As the database reads it back, and as the API then writes it."""
    for each in map(storable, found):
        if not isinstance(each, PictureFile):
            adapter = adapter_for(type(each))
            stored = json.dumps(adapter.dump_python(each, warnings="error"), allow_nan=False)
            adapter.dump_json(adapter.validate_python(json.loads(stored)))


def replayed(name, entries):
    """All that the server would learn, asking at each entry what it may ask."""
    harness, _, mode = name.partition(".")
    reader = adapter_of(harness).chat_reader() if mode == "chat" else adapter_of(harness).reader()
    found = []
    for entry in entries:
        found += reader.read(entry)
        assert isinstance(reader.explain(entry), str)
        assert all(isinstance(pattern, str) for pattern in reader.transcripts())
        reader.interrupt()
        for answer in (Answer(decision="allow"), Answer(text="1")):
            with suppress(Refusal):
                reader.answer(answer)
        if mode == "chat":
            reader.owed()
            reader.say(Outgoing("message", "Go on", now=True))
            found += reader.gleanings()
        else:
            reader.deliver("Go on", now=True)
            reader.leftovers()
    return found


def entries_of(sample):
    return [Entry(number, at, kind, data) for number, (kind, at, data) in enumerate(sample, 1)]


def wrong(text):
    torn = damaged(text.encode(errors="replace")).map(lambda data: data.decode(errors="replace"))
    if document := parse_json(text):
        odd = warped(document).map(json.dumps)
        return st.one_of(odd, warped(document).flatmap(warped).map(json.dumps), torn)
    return torn


@pytest.mark.parametrize("name", JOURNALS)
@fuzzed
@given(data=st.data())
def test_whatever_a_journal_holds_can_be_read_and_stored(name, data):
    entries = entries_of(data.draw(st.sampled_from(samples(name))))
    theirs = [each for each in entries if isinstance(each.data.get(THE_AGENTS.get(each.kind)), str)]
    for hit in data.draw(st.lists(st.sampled_from(theirs), min_size=1, max_size=3)):
        field = THE_AGENTS[hit.kind]
        changed = hit.data | {field: data.draw(wrong(hit.data[field]))}
        entries[hit.number - 1] = Entry(hit.number, hit.at, hit.kind, changed)
    with promptly():
        require_storable(replayed(name, entries))


@pytest.mark.parametrize("name", JOURNALS)
def test_what_is_no_message_changes_nothing_around_it(name):
    kind = "line" if name.endswith(".chat") else "hook"
    for entries in map(entries_of, samples(name)):
        noisy = []
        for entry, junk in zip(
            entries, ['{"type": "resu', "[]", "\0", "[" * 5000] * len(entries), strict=False
        ):
            noisy += [entry, Entry(10**6 + entry.number, entry.at, kind, {THE_AGENTS[kind]: junk})]
        assert replayed(name, noisy) == replayed(name, entries)


@pytest.mark.parametrize("name", RECORDS)
@fuzzed
@given(data=st.data())
def test_whatever_a_record_holds_can_be_read_and_stored(name, data):
    lines = [json.dumps(line) for line in data.draw(st.sampled_from(samples(name)))]
    for index in data.draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=3)):
        lines[index] = data.draw(wrong(lines[index]))
    reader = adapter_of(name.partition(".")[0]).transcript_reader()
    with promptly():
        require_storable(each for line in json_lines("\n".join(lines)) for each in reader.read(line))


def history_in(home, harness):
    archive, disk = ARCHIVES[harness], UsersDisk({"HOME": str(home)}, Settings({}))
    with promptly():
        [filed] = archive.filed(disk)
        if cover := archive.cover(disk, filed):
            require_storable([cover])
        require_storable(history := list(archive.history(disk, filed)))
    return history


@pytest.mark.parametrize("harness", FILED)
@fuzzed
@given(data=st.data())
def test_an_archive_skips_a_bad_line_and_keeps_the_rest(tmp_path, harness, data):
    name, header = FILED[harness]
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    lines = [json.dumps(each) for each in (header, *data.draw(st.sampled_from(samples(f"{harness}.record"))))]
    index = data.draw(st.integers(0, len(lines) - 1))

    def history_with(*instead):
        path.write_text("\n".join([*lines[:index], *instead, *lines[index + 1 :]]) + "\n", errors="replace")
        return history_in(tmp_path, harness)

    history_with(data.draw(wrong(lines[index])))
    assert history_with(lines[index][: data.draw(st.integers(0, len(lines[index]) - 1))]) == history_with()


ANSWER = {
    "content": [
        {"type": "reasoning", "text": "Look first."},
        {"type": "tool", "name": "bash", "state": {"status": "completed", "input": {"command": "ls"}}},
        {"type": "tool", "name": "edit", "state": {"status": "error", "error": {"message": "No file"}}},
        {"type": "tool", "name": "todowrite", "state": {"input": {"todos": [{"content": "Mend it"}]}}},
    ]
}


@fuzzed
@given(answer=wrong(json.dumps(ANSWER)), at=st.sampled_from([1700000000000, -1, 2**63 - 1, 1e300, "x", None]))
def test_opencodes_database_loses_only_its_bad_row(tmp_path, answer, at):
    shutil.rmtree(folder := tmp_path / ".local/share/opencode", ignore_errors=True)
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "opencode.db")) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE session_v2 (id, parent_id, time_archived, time_updated, directory, title)")
        db.execute("CREATE TABLE session_message (id, session_id, seq, time_created, type, data)")
        db.execute("INSERT INTO session_v2 VALUES ('ses_1', NULL, NULL, ?, '/app', 'A title')", [at])
        rows = [("user", '{"text": "Before"}'), ("assistant", answer), ("user", '{"text": "After"}')]
        for number, row in enumerate(rows):
            db.execute(
                "INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?, ?)",
                [f"m{number}", number, at, *row],
            )
    history = history_in(tmp_path, "opencode")
    assert [each.text for each in history if isinstance(each, Words) and each.kind == "user"] == [
        "Before",
        "After",
    ]
