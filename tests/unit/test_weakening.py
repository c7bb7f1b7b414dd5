"""Warnings about a change that weakens its own proof, from the patches of real git."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from roost.git import diffs
from roost.git.program import Git
from roost.model.project_file import Check
from roost.model.weakening import warnings_about

Files = dict[str, str | None]
Warn = Callable[..., list[str]]

ONE = "def test_one():\n    assert add(1, 1) == 2\n"
TWO = "def test_two():\n    assert parse('some long text') == ['some', 'long', 'text']\n"


@pytest.fixture(scope="module")
def warn(tmp_path_factory: pytest.TempPathFactory) -> Warn:
    folder = tmp_path_factory.mktemp("weakening")
    subprocess.run(["git", "init", "-q", folder], check=True)
    git, git_dir = Git(str(folder)), str(folder / ".git")

    def tree(files: Files) -> str:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        git.run("add", "--all")
        return git.line("write-tree")

    def warnings(before: Files, changes: Files, *checks: Check) -> list[str]:
        old, new = tree(before), tree(changes)
        git.run("rm", "-rfq", "--ignore-unmatch", ".")
        patch = diffs.patch(git_dir, old, new).decode()
        return warnings_about(diffs.changed_files(git_dir, old, new), patch, checks)

    return warnings


def test_deleted_tests_are_counted_in_each_language(warn: Warn) -> None:
    cases = {
        'tests/test_"é x".py': ONE,
        "a.test.ts": "it('adds', () => {})\n",
        "a_test.go": "func TestAdd(t *testing.T) {}\n",
        "src/lib.rs": "#[test]\nfn adds() {}\n",
        "src/test/ATest.java": "  @Test\n  void sums() {}\n",
        "spec/a_spec.rb": '  it "totals" do\n  end\n',
    }
    (warning,) = warn({name: f"kept\n{case}" for name, case in cases.items()}, dict.fromkeys(cases, "kept\n"))
    assert warning.startswith("It deletes 6 tests from a.test.ts, a_test.go, spec/a_spec.rb, src/lib.rs")


def test_a_deleted_file_is_named_and_new_tests_elsewhere_do_not_excuse_it(warn: Warn) -> None:
    before: Files = {"tests/test_a.py": ONE, "tests/helpers.py": "x = 1\n", "tests/data.json": "{}\n"}
    assert warn(before, {**dict.fromkeys(before), "tests/test_b.py": TWO}) == [
        "It deletes 1 test file: tests/test_a.py."
    ]


def test_moving_and_renaming_are_no_deletion(warn: Warn) -> None:
    skipped = f"@pytest.mark.skip\n{TWO}"
    before: Files = {"tests/test_a.py": ONE + skipped}
    assert warn(before, {"tests/test_a.py": None, "tests/unit/test_b.py": ONE + skipped}) == []
    assert warn(before, {"tests/test_a.py": ONE, "tests/test_b.py": skipped}) == []
    assert warn(before, {"tests/test_a.py": ONE.replace("test_one", "test_adding") + skipped}) == []


def test_a_name_that_no_runner_finds_is_a_deletion(warn: Warn) -> None:
    before: Files = {"tests/test_a.py": ONE}
    assert warn(before, {"tests/test_a.py": None, "tests/old_a.py": ONE}) == [
        "It deletes 1 test file: tests/test_a.py (now tests/old_a.py, which is no test's name)."
    ]
    for hidden in (ONE.replace("test_one", "_test_one"), f"# {ONE}"):
        assert warn(before, {"tests/test_a.py": hidden}) == ["It deletes 1 test from tests/test_a.py."]


@pytest.mark.parametrize(
    ("path", "line", "verb"),
    [
        ("test_a.py", "@pytest.mark.skipif(True, reason='')", "skips"),
        ("test_a.py", "    self.skipTest('later')", "skips"),
        ("test_a.py", "@pytest.mark.xfail", "expects"),
        ("a.spec.js", "  it.skip('adds', () => {", "skips"),
        ("a.spec.js", "xdescribe('adds', () => {", "skips"),
        ("a.spec.js", "describe.only('adds', () => {", "focuses"),
        ("a.spec.js", "test('adds', { skip: true }, () => {", "skips"),
        ("a_test.go", '\tt.Skip("flaky")', "skips"),
        ("src/lib.rs", "    #[ignore]", "skips"),
        ("ATest.java", "  @Disabled", "skips"),
        ("a_spec.rb", "    skip 'later'", "skips"),
        ("a_spec.rb", "  fit 'adds' do", "focuses"),
        ("a_spec.rb", "  it 'adds', focus: true do", "focuses"),
        ("test_a.py", "# never use pytest.mark.skip here", None),
        ("test_a.py", "    assert 'pytest.mark.skip' in text", None),
        ("test_a.py", "    model.fit('data'); exit(1)", None),
        ("test_a.py", "    assert state is pending", None),
        ("src/lib.rs", "    items.iter().skip(1)", None),
        ("src/app.js", "it.skip('adds')", None),
    ],
)
def test_marks(warn: Warn, path: str, line: str, verb: str | None) -> None:
    warnings = warn({path: "kept\n"}, {path: f"kept\n{line}\n"})
    assert [warning.split()[1] for warning in warnings] == ([verb] if verb else [])


def test_what_a_command_runs_is_configuration_and_what_it_is_pointed_at_is_not(warn: Warn) -> None:
    checks = Check("a", "CI=1 ./scripts/test && ruff check app.py"), Check("b", "make test", dir="api")
    names = ("scripts/test", "app.py", "api/Makefile", "Makefile", "roost.toml", ".ci/run")
    assert warn(dict.fromkeys(names, "a\n"), dict.fromkeys(names, "b\n"), *checks) == [
        "It edits the checks' configuration: .ci/run, api/Makefile, roost.toml, scripts/test."
    ]


PYPROJECT = '[project]\ndependencies = [\n  "a",\n]\n\n[tool.pytest.ini_options]\nmarkers = ["slow"]\n'
PACKAGE = '{\n  "version": "1",\n  "scripts": {\n    "verify": "tsc",\n    "test": "jest"\n  }\n}\n'


@pytest.mark.parametrize(
    ("path", "old", "new", "counts"),
    [
        ("pyproject.toml", '"a",', '"a",\n  "pytest",', False),
        ("pyproject.toml", '"slow"', '"fast"', True),
        ("package.json", '"1"', '"2"', False),
        ("package.json", '"jest"', '"jest",\n    "dev": "vite"', False),
        ("package.json", '"jest"', '"true"', True),
        ("package.json", '"tsc"', '"true"', True),
    ],
)
def test_only_parts_of_a_manifest_count(warn: Warn, path: str, old: str, new: str, counts: bool) -> None:
    text = PACKAGE if path == "package.json" else PYPROJECT
    assert bool(warn({path: text}, {path: text.replace(old, new)}, Check("a", "npm run verify"))) == counts
