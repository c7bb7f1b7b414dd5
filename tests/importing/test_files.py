"""What holds for every format: encodings, line endings, and telling the format from the content."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost.model.errors import Invalid
from tests.importing.reading import read, refusal, sample, tasks, titles

NAMES = ["tasks.md", "tasks.csv", "tasks.json"]
SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-16, big-endian": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "ctrl-z": lambda text: text + "\x1a",
    "no last line break": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "no-break spaces": lambda text: text.replace("Fix the", "Fix\u00a0the"),
    "separate accents": lambda text: text.replace("é", "e\u0301"),
    "colours": lambda text: text.replace("Fix the", "\x1b[32mFix\x1b[0m the"),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("saved", SAVED)
def test_however_it_is_saved(name, saved):
    content = SAVED[saved](sample(name))
    assert tasks(content, name) == tasks(content, "-") == tasks(sample(name), name)
    assert titles(content, name)[0] == "Fix the café's login, again"


def test_a_guessed_encoding_is_named_and_an_unknown_one_refused():
    assert read("- café".encode("cp1252"), "a.md").notices == [
        "Read text that is not UTF-8 as Windows-1252; check its accents (line 1)."
    ]
    assert "Line 2 is not UTF-8" in refusal("- a\n- Задача".encode("cp1251"), "a.md")


@pytest.mark.parametrize(
    "content",
    [
        "[ ] One\n[x] Two",
        "Tasks\n- One\n- Two",
        "title\nOne\nTwo",
        'title,subtasks\nOne,"- [ ] a\n- [ ] b"\nTwo,',
        '"One"\n"Two"',
        '```json\n["One", "Two"]\n```',
        "One\nTwo",
    ],
)
def test_the_format_of_stdin(content):
    assert titles(content, "-") == ["One", "Two"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"PK\x03\x04", "a.xlsx", "Save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png", "not a text file"),
        ("- title: One", "a.yaml", "doesn't read .yaml"),
        ("One,todo\nTwo,done", "-", "No row names a title column"),
        *(("", name, "no tasks") for name in [*NAMES, "-"]),
    ],
)
def test_what_is_no_list_of_tasks(content, name, cause):
    assert cause in refusal(content, name)


def has_titles_or_is_refused(content, name):
    try:
        return all(titles(content, name))
    except Invalid as error:
        return error.hint and "\n" not in str(error)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.sampled_from(NAMES),
    st.integers(0, 600),
    st.integers(0, 30),
    st.text('\n\t ",;-[]{}:x1/`é', max_size=6),
)
def test_a_damaged_file_is_read_or_refused(name, start, length, junk):
    damaged = sample(name)[:start] + junk + sample(name)[start + length :]
    assert has_titles_or_is_refused(damaged, name)
    assert has_titles_or_is_refused(damaged, "-")


FIELDS = st.sampled_from([*json.loads(sample("tasks.json"))[0], "done", "text", "name", "fields"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(FIELDS, VALUES)
def test_any_value_in_any_field_is_read_or_refused(field, value):
    assert has_titles_or_is_refused(json.dumps([{"title": "One", field: value}]), "a.json")
