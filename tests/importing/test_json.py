import json
from dataclasses import asdict

import pytest

from roost.model.tasks import Details, Draft, Step
from tests.importing.reading import read, refusal, sample, tasks

OBJECTS = json.loads(sample("tasks.json"))
VARIANTS = {
    "one line": json.dumps(OBJECTS),
    "lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "wrapped": json.dumps({"version": 1, "Tasks": OBJECTS}, indent=2),
    "comments and last commas": sample("tasks.json")
    .replace("]}", "], /* a, */ }")
    .replace("\n]", ", // b\n]"),
    "numbers as text": sample("tasks.json").replace("90", '"90"'),
    "camel case": sample("tasks.json").replace("done_when", "doneWhen"),
}


def test_what_task_list_prints_comes_back_without_a_notice():
    details = Details(
        "One // two",
        "Some *text*\n\n    code",
        ("- a, b",),
        (Step("c", done=True), Step("d")),
        "none",
        "2027-02-03",
        "2027-02-01",
        90,
        ("a, b",),
        "codex",
        "host",
        "/srv/app",
        ("github",),
    )
    derived = ["id", "project", "blocked", "waits_for", "before", "outcome", "created_by", "created_at"]
    listed = dict.fromkeys([*derived, "updated_at", "session", "usage"], "x") | asdict(details)
    imported = read(json.dumps([listed | {"key": "APP-2", "status": "in_review", "after": ["APP-1"]}]), "-")
    assert imported.drafts == [Draft(details, "in_review", "APP-2", ("APP-1",), "line 1")]
    assert imported.notices == []


@pytest.mark.parametrize("variant", VARIANTS)
def test_however_it_is_written(variant):
    assert tasks(VARIANTS[variant], "a.json") == tasks(sample("tasks.json"), "a.json")


def test_github_issues():
    issue = {
        "id": "I_kw",
        "number": 7,
        "title": "One",
        "body": "a\r\nb",
        "state": "CLOSED",
        "stateReason": "NOT_PLANNED",
        "labels": [{"id": "L_1", "name": "bug"}],
        "assignees": [{"login": "ann", "name": ""}],
    }
    details = Details("One", "a\nb", labels=("bug",), assignee="me")
    assert tasks(json.dumps([issue]), "a.json") == [Draft(details, "canceled", "7")]


def test_jiras_api():
    issue = {
        "key": "WEB-1",
        "fields": {"summary": "One", "status": {"name": "To Do"}, "timeoriginalestimate": 600},
    }
    assert tasks(json.dumps({"issues": [issue]}), "a.json") == [
        Draft(Details("One", estimate=10), name="WEB-1")
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n"One"\n"Two"]', "Line 3 is not valid JSON"),
        ('["One", 2]', 'Item 2 on line 1: "2" is no task'),
        ('["One",\n{"title": "Two", "due": "soon"}]', 'Line 2, due: "soon" is not a date'),
        ('{"title": "One", "title": "Two"}', "gives title twice"),
        ('{"title": "One", "description": {"type": "doc"}}', "is not text"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_refusals(content, cause):
    assert cause in refusal(content, "a.json")
