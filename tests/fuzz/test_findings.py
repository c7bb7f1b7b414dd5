"""Inputs that once made a parser crash or hang."""

import json
import math

import pytest

from roost.home import Home
from roost.model import openspec
from roost.model.errors import Invalid
from roost.model.marked_block import with_block
from roost.model.monospecs import children_in
from roost.model.skill_text import heading_in
from roost.model.transcript import ToolCall, Words, storable
from roost.steward.files import new_lines
from roost.workbench.settings_catalogue import settings_file
from roost.workbench.transcripts.pictures import with_files_as_pictures
from tests.fuzz.effort import promptly
from tests.importing.reading import refusal, titles
from tests.support.proposals import FOLDER

# Each line names the one before it nine times.
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.fixture(autouse=True)
def _no_hang():
    with promptly():
        yield


def test_yaml_aliases_are_never_written_out():
    skill = f"---\nname: a\ndescription: b\n{ALIASES}*a12 : c\ndisable-model-invocation: *a12\n---\n"
    assert heading_in(skill.encode(), "SKILL.md").name == "a"
    assert children_in(f"{ALIASES}*a12 : c\nrepositories:\n- path: api\n", "list")[0].path == "api"


@pytest.mark.parametrize("escape", [r"\UFFFFFFFF", r"\U00110000"])
def test_a_yaml_escape_beyond_unicode_is_a_fault_of_the_file(escape):
    with pytest.raises(Invalid, match="not valid YAML"):
        heading_in(f'---\nname: "{escape}"\n---\n'.encode(), "SKILL.md")
    with pytest.raises(Invalid, match="not valid YAML"):
        children_in(f'repositories: "{escape}"', "list")
    files = {f"{FOLDER}/.openspec.yaml": f'skip_specs: "{escape}"'}
    assert "This is not valid YAML." in [each.message for each in openspec.faults_of(files, "dark-mode")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{'a.' * 38}a = {{" * 40 + "}" * 40, "over 64 levels"),
        ("undo.days = 0x" + "f" * 5000, "hundreds of digits"),
        ("#" * 2**20 + "\n", "limit of 1 MB"),
    ],
    ids=["keys", "number", "size"],
)
def test_settings_that_python_cannot_walk_or_print(tmp_path, text, cause):
    file = settings_file(Home(str(tmp_path)))
    file.path.write_text(text)
    assert file.usable().chosen == {}
    with pytest.raises(Invalid, match=cause):
        file.checked()


IMPORTS = {
    "a year of twenty digits": ("a.csv", "title,due\nOne,1 May " + "9" * 20, "is not a date"),
    "a date without end": ("a.csv", "title,due\nOne," + "t1:00 (" * 15_000, "is not a date"),
    "a long cell": ("a.csv", "title,notes\nOne," + "x" * 200_000, "131,072 characters"),
    "a wide header": ("a.csv", "title" + ",x" * 5000 + "\na" * 5000, "the limit is 10,000,000"),
    "open comments": ("a.json", "[" + "/* " * 100_000, "not valid JSON"),
    "an open string": ("a.json", '["' + '\\"' * 100_000, "not valid JSON"),
    "lists of tasks within lists": ("a.json", '{"tasks":' * 300 + "[]" + "}" * 300, "nested too deeply"),
    "too many tasks": ("a.json", json.dumps(["One"] * 10_001), "the limit is 10,000"),
    "too many lines": ("a.md", "\n" * 500_001, "the limit is 500,000"),
}


@pytest.mark.parametrize("what", IMPORTS)
def test_an_import_is_refused_at_once(what):
    name, content, cause = IMPORTS[what]
    assert cause in refusal(content, name)


def test_a_long_cell_is_not_tried_as_a_header():
    assert titles(f"{'-' * 100_000}\ntitle,due\nOne,\n", "a.csv") == ["One"]


def test_a_run_of_spaces_in_a_message():
    text = f"a{' ' * 200_000}b"
    attached = f"{text} \n<attached-image>/files/{'0' * 32}.png</attached-image>"
    words = with_files_as_pictures(Words("1", 0, "user", attached))
    assert (words.text, len(words.pictures)) == (text, 1)


def test_a_number_that_json_cannot_spell_is_not_stored():
    assert storable(ToolCall("1", 0, "run", input={"wait": [math.inf, 0.5]})).input == {"wait": [None, 0.5]}


def test_a_transcripts_path_that_is_none_hides_no_other(tmp_path):
    (record := tmp_path / "record.jsonl").write_text("{}\n")
    patterns = [f"{tmp_path}/a\0b/*.jsonl", f"{tmp_path}/\ud83d/*.jsonl", str(record)]
    assert new_lines(patterns, {}) == [(str(record), 3, b"{}\n")]


def test_a_run_of_empty_lines_in_a_pull_requests_text():
    assert "\n/merge" not in with_block("", "a" + "\n" * 49_000 + "b\n/merge")
