"""The files that people write. Each is read, or refused with a cause and a remedy."""

import json
import re
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.home import Home
from roost.model import openspec
from roost.model.dotenv import read_dotenv
from roost.model.errors import Refusal
from roost.model.monospecs import children_in
from roost.model.presets.form import values_for
from roost.model.presets.reading import preset_in
from roost.model.project_file import merged
from roost.model.project_text import text_of
from roost.model.service_text import wholly_declared_in
from roost.model.settings import UNDO_DAYS
from roost.model.skill_text import description_in, heading_in
from roost.workbench.settings_catalogue import settings_file
from tests.fuzz.effort import fuzzed, promptly
from tests.fuzz.mutations import damaged, warped
from tests.importing.reading import read, sample
from tests.support.proposals import FOLDER, PLAN, SPEC

DOCS = Path(__file__).parents[2] / "docs"
SAMPLES = Path(__file__).with_name("samples")
PRESETS = sorted((resources.files("roost") / "prompts/presets").iterdir(), key=lambda folder: folder.name)
CHANGE = FOLDER.rpartition("/")[2]
OPENSPEC = {
    "openspec/specs/theme/spec.md": SPEC,
    f"{FOLDER}/.openspec.yaml": "schema: spec-driven\ncreated: 2030-01-02\nretire_capabilities: true\n",
    **{f"{FOLDER}/{path}": text for path, text in PLAN.items()},
}


def sample_file(name):
    return (SAMPLES / name).read_bytes()


def project_files():
    """The manual's examples."""
    pages = ("roost-toml.md", "services.md", "checks.md", "repositories.md", "setup.md")
    text = "".join((DOCS / page).read_text() for page in pages)
    return re.findall(r"```toml\n(.*?)```", text, re.DOTALL)


@contextmanager
def read_or_refused():
    try:
        with promptly():
            yield
    except Refusal as refusal:
        if not (refusal.message and refusal.hint):
            raise


@fuzzed
@given(st.sampled_from(project_files()).flatmap(damaged))
def test_roost_toml(data):
    with read_or_refused():
        project = merged(wholly_declared_in(text_of(data, "roost.toml"), "roost.toml"))
        assert all(check.run and "\0" not in check.run for check in project.checks)


@fuzzed
@given(data=damaged(sample_file("settings.toml")))
def test_settings(tmp_path, data):
    file = settings_file(Home(str(tmp_path)))
    file.path.write_bytes(data)
    with promptly():
        assert UNDO_DAYS.least <= file.usable("app")[UNDO_DAYS] <= UNDO_DAYS.most
    with read_or_refused():
        file.checked()
        file.set(UNDO_DAYS.key, 3)
        assert file.checked()[UNDO_DAYS] == 3


@pytest.mark.parametrize("name", ["preset.toml", "prompt.md"])
@fuzzed
@given(folder=st.sampled_from(PRESETS), data=st.data())
def test_presets(name, folder, data):
    files = {each: (folder / each).read_bytes() for each in ("preset.toml", "prompt.md")}
    files[name] = data.draw(damaged(files[name]))
    with read_or_refused():
        preset = preset_in(files["preset.toml"], "preset.toml", files["prompt.md"], "prompt.md")
        assert preset.title
        given_values = {field.name: "x" for field in preset.fields if field.type in ("text", "long-text")}
        paths = {f"{field.name}.path": "/" for field in preset.fields}
        preset.prompt.filled(paths | values_for(preset, given_values) | {"project": "app"})


@fuzzed
@given(damaged(sample_file("dotenv")))
def test_dotenv(data):
    with read_or_refused():
        found = read_dotenv(b"FIRST=kept\n" + data, ".env", {"HOST": "localhost"}).assignments
        assert found["FIRST"].value == "kept"
        assert all(b"\0" not in each.value.encode() for each in found.values())


@fuzzed
@given(damaged(sample_file("SKILL.md")))
def test_skills(data):
    with read_or_refused():
        description_in(data, "SKILL.md").encode()
        assert "\x1b" not in heading_in(data, "SKILL.md").description


@fuzzed
@given(damaged(sample_file("monospecs.yaml")))
def test_a_list_of_repositories(data):
    with read_or_refused():
        for child in children_in(text_of(data, "monospecs.yaml"), "monospecs.yaml"):
            assert not child.path.startswith("/")
            assert ".." not in child.path.split("/")


@pytest.mark.parametrize("path", OPENSPEC)
@fuzzed
@given(data=st.data())
def test_openspec(path, data):
    text = data.draw(damaged(OPENSPEC[path])).decode(errors="replace")
    files = OPENSPEC | {path: text}
    with promptly():
        faults = openspec.faults_of(files, CHANGE)
        assert all(fault.path.startswith("openspec/") and fault.hint for fault in faults)
        if not faults:
            assert openspec.merged_specs(files, CHANGE)
        steps = [step for section in openspec.sections_of(text) for step in section.steps]
        ticked = openspec.sections_of(openspec.with_ticks(text, steps))
        assert all(step.done for section in ticked for step in section.steps)


@pytest.mark.parametrize("name", ["tasks.md", "tasks.csv", "tasks.json"])
@fuzzed
@given(data=st.data(), is_piped=st.booleans())
def test_imports(name, data, is_piped):
    content = data.draw(damaged(sample(name)))
    with read_or_refused():
        assert all(draft.details.title.encode() for draft in read(content, "-" if is_piped else name).drafts)


@fuzzed
@given(data=st.data())
def test_an_import_with_one_odd_task_is_refused_whole_or_keeps_the_others(data):
    first, odd, *rest = json.loads(sample("tasks.json"))
    tasks = [first, data.draw(warped(odd)), *rest]
    with read_or_refused():
        titles = {draft.details.title for draft in read(json.dumps(tasks), "tasks.json").drafts}
        assert titles >= {task["title"] for task in (first, *rest)}
