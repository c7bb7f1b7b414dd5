"""Which files decide what the checks do, as opposed to being what they check."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from roost.model.patch_text import Edit
from roost.model.project_file import Check

_WHOLE_FILES = re.compile(
    r"^(roost\.toml|\.gitlab-ci\.yml|\.travis\.yml|Jenkinsfile|azure-pipelines\.yml|\.pre-commit-config\.yaml)$"
    r"|^\.((github|gitea|forgejo)/workflows|circleci|buildkite|ci)/"
    r"|(^|/)(\.?(pytest|mypy|tox)\.(ini|toml)|\.?(ruff|clippy|rustfmt|nextest)\.toml|noxfile\.py|\.coveragerc"
    r"|\.flake8|\.?pylintrc|pyrightconfig\.json|(jest|vitest|playwright|cypress|eslint|karma)\.conf(ig)?\.\w+"
    r"|\.(eslintrc|mocharc|nycrc)(\.\w+)?|\.eslintignore|biome\.jsonc?|tsconfig(\.\w+)?\.json|\.golangci\.\w+"
    r"|\.rspec|\.rubocop(_todo)?\.yml|phpunit\.xml(\.dist)?)$"
)
_TOOLS = r"pytest|ruff|mypy|pyright|coverage|tox|flake8|pylint|black|isort|importlinter"
# Files that also do other things. For each: the sections that count, and lines that count anywhere.
_PYTHON = (
    rf"\[+(tool[.:])?({_TOOLS})\b",
    r"\s*(addopts|testpaths|norecursedirs|python_files|filterwarnings|xfail_strict|fail_under|ignore_errors"
    r"|(extend-)?(select|ignore)|disable_error_code|strict)\s*=|.*--(ignore|deselect)\b",
)
_PARTS = {
    "pyproject.toml": _PYTHON,
    "setup.cfg": _PYTHON,
    "Cargo.toml": (r"\[+((workspace\.)?lints|test)\b", r"\s*(test|doctest|autotests|harness)\s*="),
    "package.json": (
        r'\s*"(jest|mocha|ava|eslintConfig|c8|nyc)"\s*:\s*\{',
        r'\s*"((pre|post)?(test|lint|check|type-?check)(:[^"]*)?"\s*:\s*"|test(Match|Regex|PathIgnorePatterns)")',
    ),
    "conftest.py": ("(?!)", r"\s*(def pytest_(collect|ignore|runtest|sessionfinish)|collect_ignore)"),
    "pom.xml": ("(?!)", r".*<(skipTests|maven\.test\.skip|testFailureIgnore|skip)>"),
    **dict.fromkeys(
        ("build.gradle", "build.gradle.kts"),
        ("(?!)", r".*\b(ignoreFailures|excludeTestsMatching|test\.enabled)"),
    ),
}
_SECTION = re.compile(r"\[+[\w.:\"' -]+\]+\s*(#|$)|(\t| {2}| {4})\"[\w-]+\"\s*:\s*\{|(\t| {2})\}")
_READ_BY = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
}
_RUNS_A_SCRIPT = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|tsx|ruby|perl|source|\.|-f|-c|--config|run|exec")
_PACKAGE_SCRIPT = re.compile(r"\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?([\w:-]+)")


def named_by(checks: Sequence[Check]) -> set[str]:
    """The scripts that the commands run. One of a package's is `package.json#NAME`."""
    return {
        posixpath.normpath(posixpath.join(folder, name))
        for check in checks
        for folder in (
            check.dir,
            *(f"{check.dir or '.'}/{to}" for to in re.findall(r"(?:\bcd|-C) ([\w./-]+)", check.run)),
        )
        for name in _scripts(check.run)
    }


def _scripts(command: str) -> Iterator[str]:
    """Not every path in it: what a linter is pointed at is the work itself."""
    for simple in re.split(r"[;&|()\n]", command):
        words = [word for word in re.findall(r"[^\s\"']+", simple) if not re.match(r"\w+=", word)]
        is_run = True
        for word in words:
            yield from _READ_BY.get(word, ())
            if is_run or word.endswith(".sh"):
                yield word
            is_run = bool(_RUNS_A_SCRIPT.fullmatch(word)) or (
                is_run and word.startswith("-") and word != "-m"
            )
    yield from (f"package.json#{name}" for name in _PACKAGE_SCRIPT.findall(command))


def configures_in_part(path: str) -> bool:
    return posixpath.basename(path) in _PARTS


def configures(path: str, named: Collection[str], edit: Edit | None) -> bool:
    """Only a file that `configures_in_part` needs its `edit`."""
    if path in named or _WHOLE_FILES.search(path):
        return True
    if not edit or not (parts := _PARTS.get(posixpath.basename(path))):
        return False
    sections, lines = parts
    scripts = [re.escape(name.partition("#")[2]) for name in named if name.startswith(f"{path}#")]
    counts = re.compile("|".join([lines, *(rf'\s*"{script}"\s*:' for script in scripts)]))
    # A line that only gained a comma, because another came after it, has not changed.
    added, removed = ({line.rstrip(", ") for line in side.split("\n")} for side in (edit.added, edit.removed))
    same, is_inside = (added & removed) | {""}, False
    for line in edit.hunks.split("\n"):
        sign, text = line[:1], line[1:]
        if sign == "@":
            is_inside = False
        elif _SECTION.match(text):
            is_inside = bool(re.match(sections, text))
        if sign in ("+", "-") and text.rstrip(", \r") not in same and (is_inside or counts.match(text)):
            return True
    return False
