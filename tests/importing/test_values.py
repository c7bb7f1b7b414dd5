import pytest

from roost.model.durations import minutes_in
from roost.model.errors import Invalid
from tests.importing.reading import read, refusal


def column(name, *values):
    return "\n".join([f"title;{name}", *(f"Task {number};{value}" for number, value in enumerate(values))])


def details(name, *values, **options):
    return [draft.details for draft in read(column(name, *values), "a.csv", **options).drafts]


@pytest.mark.parametrize(
    ("minutes", "spellings"),
    [
        (90, ["90m", "1.5h", "1,5 h", "1h 30m", "1h30", "1:30", "01:30:00", "1 Hour and 30 mins."]),
        (45, ["45 minutes", ".75h"]),
        (960, ["2d", "2 days"]),
        (2400, ["1w"]),
    ],
)
def test_durations(minutes, spellings):
    assert {minutes_in(text) for text in spellings} == {minutes}


@pytest.mark.parametrize(
    "text", ["", "90", "1.5", "-1h", "1:75", "1-2h", "1h 2h", "1,500m", "1.500m", "2 months", "999999d"]
)
def test_what_is_no_duration(text):
    with pytest.raises(Invalid, match=r"has no unit|is not a length of time"):
        minutes_in(text)


@pytest.mark.parametrize(("name", "value"), [("Estimate (h)", 2), ("estimate_minutes", 120), ("Days", 0.25)])
def test_a_header_gives_the_unit(name, value):
    assert details(name, value)[0].estimate == 120


def test_an_estimate_needs_a_unit():
    assert 'Line 2, Estimate: "2" has no unit' in refusal(column("Estimate", 2), "a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "2027/2/3",
        "20270203",
        "2027-02-03T23:30:00-08:00",
        "3 Feb 2027",
        "Wednesday, February 3rd, 2027",
        "03-Feb-27",
        "03.02.2027",
        "46421",
    ],
)
def test_dates(text):
    assert details("due", text)[0].due == "2027-02-03"


def test_the_order_of_day_and_month():
    assert details("due", "01/02/2027", dates="dmy")[0].due == "2027-02-01"
    assert details("due", "01/02/2027", dates="mdy")[0].due == "2027-01-02"
    assert details("due", "01/02/2027", "25/02/2027")[0].due == "2027-02-01"
    assert details("due", "01/02/2027", "2/25/27 9:00 AM")[0].due == "2027-01-02"
    assert details("due", "02/02/2027")[0].due == "2027-02-02"
    assert refusal(column("due", "01/02/2027"), "a.csv") == (
        'Can\'t import a.csv. Line 2, due: "01/02/2027" may have the day or the month first. '
        "Pass --dates dmy or --dates mdy, or write it as YYYY-MM-DD."
    )
    assert "the day or the year first" in refusal(column("due", "27-01-15"), "a.csv")
    assert "has the day first" in refusal(column("due", "25/02/2027", "02/25/2027"), "a.csv")
    assert "as --dates says" in refusal(column("due", "25/02/2027"), "a.csv", dates="mdy")


@pytest.mark.parametrize("text", ["2027-02-30", "Feb 3", "Feb 2027", "tomorrow", "13/13/2027", "7"])
def test_what_is_no_date(text):
    assert f'"{text}" is not a date' in refusal(column("due", text), "a.csv")


def test_priorities():
    read_as = [task.priority for task in details("Prio", "P0", "🔴 High priority", "3 - Normal", "4", "")]
    assert read_as == ["urgent", "high", "medium", "low", "none"]
    assert '"0" is not a priority' in refusal(column("priority", 0), "a.csv")


def test_statuses():
    imported = read(column("State", "To-Do", "WIP", "Won\u2019t fix", "✅ Done", "On hold"), "a.csv")
    assert [draft.status for draft in imported.drafts] == [
        "todo",
        "in_progress",
        "canceled",
        "done",
        "backlog",
    ]
    assert imported.notices == ['Read the status "On hold" as backlog (line 6).']
    assert '"Simmering" is not a status' in refusal(column("status", "Simmering"), "a.csv")


def test_a_persons_task_never_becomes_an_agents():
    people = details("Owner", "Claude Code", "Claude Martin", "codex, Ann", "Unassigned")
    assert [task.assignee for task in people] == ["claude", "me", "me", None]
