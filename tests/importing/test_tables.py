import csv
import io

import pytest

from roost.model.tasks import Details, Draft, Step
from tests.importing.reading import read, refusal, sample, tasks, titles


def written(change=lambda rows: rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(change(list(csv.reader(io.StringIO(sample("tasks.csv"))))))
    return text.getvalue()


VARIANTS = {
    "semicolons and decimal commas": written(delimiter=";").replace("1.5", "1,5"),
    "tabs": written(delimiter="\t"),
    "sep=": "sep=|\r\n" + written(delimiter="|"),
    "all quoted and padded": written(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "title rows": "Tasks,,\nExported on Monday\n\n" + written(),
    "empty rows": written(lambda rows: [rows[0], [], [""] * 10, *rows[1:], [" "]]),
    "empty columns": written(lambda rows: [["", *row, ""] for row in rows]),
    "reversed columns": written(lambda rows: [row[::-1] for row in rows]),
    "upper-case header": written(lambda rows: [[name.upper() for name in rows[0]], *rows[1:]]),
    "repeated header": written(lambda rows: [*rows[:2], rows[0], *rows[2:]]),
    "total": written() + "Total,,,,,,13.75\n",
    "numbers": written().replace("1.5", "1.5E+00").replace("12", "\uff11\uff12"),
}


def test_the_sample():
    imported = read(sample("tasks.csv"), "tasks.csv")
    assert imported.notices == []
    assert imported.drafts[1] == Draft(
        Details(
            "Write the changelog",
            "Keep it short",
            priority="low",
            due="2027-02-03",
            estimate=15,
            labels=("docs",),
            assignee="me",
        ),
        "done",
        name="2",
        after=("1",),
        where="line 4",
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_however_it_is_written(variant):
    assert tasks(VARIANTS[variant], "a.csv") == tasks(sample("tasks.csv"), "a.csv")


def test_jira():
    imported = read(
        "Summary,Issue key,Issue id,Issue Type,Status,Resolution,Priority,Assignee,Due date,Labels,Labels,"
        "Original estimate,Inward issue link (Blocks),Custom field (Acceptance Criteria)\n"
        "One,WEB-2,1002,Task,Done,Won't Do,Highest,Ann Lee,03/Feb/27 12:00 AM,a,b,5400,WEB-1,It works\n",
        "Jira.csv",
    )
    details = Details("One", "", ("It works",), (), "urgent", "2027-02-03", None, 90, ("a", "b"), "me")
    assert imported.drafts == [Draft(details, "canceled", "WEB-2", ("WEB-1",), "line 2")]
    assert imported.notices == [
        'Left out what roost has no field for: "Issue Type", "Issue id".',
        "Read the 27 that ends a date as the year 2027 (line 2).",
        "Read Jira's estimate as seconds (line 2).",
        'Left out the assignee "Ann Lee", and assigned the task to me so that no agent takes it (line 2).',
    ]


def test_linear():
    imported = read(
        "ID,Team,Title,Status,Estimate,Priority,Completed,Due Date\n"
        "ENG-1,Eng,One,Done,3,No priority,2027-01-05T10:00:00.000Z,"
        "Wed Feb 03 2027 00:00:00 GMT+0000 (Coordinated Universal Time)\n",
        "linear.csv",
    )
    assert imported.drafts == [Draft(Details("One", due="2027-02-03"), "done", "ENG-1", where="line 2")]
    assert "Left out an estimate in points, which is no length of time (line 2)." in imported.notices


def test_lists_in_cells():
    _, task = tasks('title,checklist,depends on\n"A, B",,\nC,"- [x] a, b\n- [ ] c","A, B"', "a.csv")
    assert task.details.subtasks == (Step("a, b", done=True), Step("c"))
    assert task.after == ("A, B",)


def test_a_list_on_one_line():
    imported = read("title,done when\nOne,It is fast; it is small", "a.csv")
    assert imported.drafts[0].details.done_when == ("It is fast", "it is small")
    assert imported.notices == ["Split a list that is on one line at its semicolons or bars (line 2)."]


def test_a_markdown_table():
    table = "# Plan\n\n| # | Task |\n|---|---|\n| 1 | One, two |"
    assert tasks(table, "a.md") == [Draft(Details("One, two"), name="1")]


def test_checkboxes_below_the_last_task_are_no_tasks():
    assert titles("Task,Done?\nOne,TRUE\n,FALSE", "a.csv") == ["One"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("title,labels\nOne, two,bug", 'Line 2 has more cells than the header: "bug"'),
        ('title\nOne\n"Two\nThree', "Line 3"),
        ("title,notes\n,Something", 'Line 2 has "Something" but no title'),
        ("title,due\n#NAME?,", "a spreadsheet's error"),
        ("title,Title\nOne,Two", "gives Title twice"),
        ("id,type,status,due\n1,Task,Done,", "No row names a title column"),
    ],
)
def test_refusals(content, cause):
    assert cause in refusal(content, "a.csv")
