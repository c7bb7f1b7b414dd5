"""Ways in which a change weakens its own proof. They are for a reviewer to look at, and no verdict."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename

from roost.model.changes import FileChange
from roost.model.check_configuration import configures, configures_in_part, named_by
from roost.model.patch_text import Edit, edits_in
from roost.model.project_file import Check
from roost.model.text import counted, listed, one_line

_MOST_NAMED = 5
_LONGEST_LINE = 500  # the rest of a longer one is data
_CODE = re.compile(
    r"\.(py|[cm]?[jt]sx?|go|rs|java|kts?|scala|groovy|rb|php|cs|fs|swift|exs?|dart|c|cc|cpp|zig|lua|sh|bats)$"
)
_TEST_PATH = re.compile(
    r"(^|/)(tests?|specs?|__tests__|e2e|\w+[._]?Tests?)/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._-](tests?|spec|cy)\.\w+$|\w(Tests?|Spec|[a-z]IT)\.\w+$|\.bats$"
)
_TESTS_INSIDE = (".rs", ".zig")  # these languages keep tests beside the code
_CASE = re.compile(
    r"^[ \t]*(?:"
    r"(?:async |public |static )*(?:def|func|function|void) (?:\(\w+ \*?\w+\) )?(?P<function>[tT]est\w*)"
    r"|(?:[xf]?(?:it|test|specify|scenario)|@test|testWidgets|Deno\.test)(?:\.\w+)*[ (]+"
    r"(?P<quote>[\"'`])(?P<title>.{1,200}?)(?P=quote)"
    r"|[xf]?(?:it|test)(?:\.(?:each|only|skip|concurrent))*(?:\((?:\[|$)|`| do\b| \{)"
    r"|TEST(?:_[FP]|_CASE)?\((?P<macro>[^)\n]{1,200})"
    r"|(?:#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b)"
    r"(?:(?s:.{0,200}?)\b(?:fn|void|fun|func|Task) (?P<marked>\w+|`[^`\n]+`))?"
    r")",
    re.MULTILINE,
)
_COMMENT = re.compile(r"//|/?\*|#(?!\[)")
_QUOTED = re.compile(r"([\"'`]).*?\1")
_MARKS = {
    "skips tests": (
        r"\bmark\.skip|\bpytest\.(?:skip|importorskip)\(|@(?:unittest\.)?skip(?:If|Unless)?\b|\bSkipTest\b"
        r"|\.skipTest\(|\bcollect_ignore|\b__test__ = False"
        r"|\b(?:it|test|describe|context|suite|this|t)(?:\.concurrent)?\.(?:skip|skipIf|todo|fixme)\b"
        r"|(?<![\w.])x(?:it|test|describe|context|specify)[ (.]|[,{] ?skip: (?:true|[\"'])"
        r"|\b[tb]\.Skip(?:f|Now)?\(|#\[ignore\b|@(?:Disabled\w*|Ignore)\b|\[Ignore\b|\(Skip ?="
        r"|^(?:skip|pending)(?:$|[ (][\"'])|markTest(?:Skipped|Incomplete)"
        r"|@(?:module)?tag :skip|\bXCTSkip|\bGTEST_SKIP|\bDISABLED_|\berror\.SkipZigTest"
    ),
    "focuses on some tests, so that the others don't run,": (
        r"\b(?:it|test|describe|context|suite)(?:\.concurrent)?\.only\b"
        r"|(?<![\w.])f(?:it|describe|context)[ (][\"'`]|\bF(?:It|Describe|Context)\(|\bfocus: true"
    ),
    "expects tests to fail": (
        r"\b(?:mark|pytest)\.xfail|\bexpectedFailure\b|\b(?:it|test)\.(?:failing|fails|fail)\b"
        r"|#\[should_panic|\bXCTExpectFailure"
    ),
}
_MARKED = {what: re.compile(marks) for what, marks in _MARKS.items()}
# A cheap look first, since few lines have a mark.
_MAY_BE_MARKED = re.compile(
    r"skip|ignore|disabled|pending|todo|fixme|only|focus|fail|panic|incomplete|__test__"
    r"|[xf](?:it|test|describe|context|specify)"
)


def warnings_about(files: Sequence[FileChange], patch: str, checks: Sequence[Check]) -> list[str]:
    """`patch` is git's, of the same change as `files`."""
    named = named_by(checks)
    edits = edits_in(patch, lambda path: _may_have_tests(path) or configures_in_part(path))
    tests = {path: edit for path, edit in edits.items() if _may_have_tests(path)}
    warnings = [*_deletions(files, tests), *_marks(tests)]
    configuration = [
        file.path
        for file in files
        if any(configures(path, named, edits.get(file.path)) for path in {file.path, file.old_path} if path)
    ]
    if configuration:
        warnings.append(f"It edits the checks' configuration: {_some(configuration)}.")
    return [one_line(warning) for warning in warnings]


def _is_test(path: str) -> bool:
    return bool(_CODE.search(path) and _TEST_PATH.search(path))


def _may_have_tests(path: str) -> bool:
    return path.endswith(_TESTS_INSIDE) or _is_test(path)


def _is_named_a_test(path: str) -> bool:
    return _is_test(basename(path)) and basename(path) != "conftest.py"


def _cases(lines: str) -> list[str]:
    """Their names, with "" for one whose name is out of sight."""
    return [
        case["function"] or case["title"] or case["macro"] or case["marked"] or ""
        for case in _CASE.finditer(lines)
    ]


def _deletions(files: Sequence[FileChange], tests: dict[str, Edit]) -> Iterator[str]:
    removed = {path: _cases(edit.removed) for path, edit in tests.items()}
    added = {path: _cases(edit.added) for path, edit in tests.items()}
    came = {path: Counter(added[path]) - Counter(removed[path]) for path in tests}
    went = {path: Counter(removed[path]) - Counter(added[path]) for path in tests}
    homes: dict[str, list[str]] = {}
    for path, cases in came.items():
        for name in filter(None, cases.elements()):
            homes.setdefault(name, []).append(path)
    for cases in went.values():
        for name in list(cases.elements()):
            if homes.get(name):  # it has moved
                came[homes[name].pop()][name] -= 1
                cases[name] -= 1

    new_names = {basename(file.path) for file in files if file.status == "added"}
    whole, in_part, count = [], [], 0
    for file in files:
        path = file.path
        # As many as have come to the same file may be the same tests under new names.
        lost = went[path].total() - came[path].total() if path in tests else 0
        if file.status == "deleted" and _is_test(path):
            if lost if removed.get(path) else _is_named_a_test(path) and basename(path) not in new_names:
                whole.append(path)
        elif file.old_path and _is_named_a_test(file.old_path) and not _is_still_found(file.old_path, path):
            whole.append(f"{file.old_path} (now {path}, which is no test's name)")
        elif lost > 0:
            in_part.append(path)
            count += lost
    if whole:
        yield f"It deletes {counted(len(whole), 'test file')}: {_some(whole)}."
    if in_part:
        yield f"It deletes {counted(count, 'test')} from {_some(in_part)}."


def _is_still_found(old_path: str, path: str) -> bool:
    """pytest and Go find tests by a file's name alone; other runners also by its folder."""
    return _is_named_a_test(path) if old_path.endswith((".py", ".go")) else _is_test(path)


def _marks(tests: dict[str, Edit]) -> Iterator[str]:
    suspects = {path: _suspects(edit.added) for path, edit in tests.items()}
    if not any(suspects.values()):
        return
    removed = [line for edit in tests.values() for line in _suspects(edit.removed)]
    for what, marked in _MARKED.items():
        moved = Counter(line for line in removed if _has(marked, line))
        paths = []
        for path, lines in suspects.items():
            new = Counter(line for line in lines if _has(marked, line))
            new, moved = new - moved, moved - new if new else moved
            if new:
                paths.append(path)
        if paths:
            yield f"It {what} in {_some(paths)}."


def _has(mark: re.Pattern[str], line: str) -> bool:
    return not _COMMENT.match(line) and bool(mark.search(_QUOTED.sub('""', line)))


def _suspects(lines: str) -> list[str]:
    if not _MAY_BE_MARKED.search(lines.lower()):
        return []
    return [line.strip()[:_LONGEST_LINE] for line in lines.split("\n") if _MAY_BE_MARKED.search(line.lower())]


def _some(paths: Iterable[str]) -> str:
    return listed(paths, _MOST_NAMED)
