import re
import textwrap

import pytest

from roost.model.tasks import Details, Draft, Step
from tests.importing.reading import read, refusal, sample, tasks, titles

LOGIN = Details(
    "Fix the café's login, again",
    'It fails on "remember me".\n\nSee the log.',
    done_when=("The test passes", "No cookie is left"),
    subtasks=(Step("Reproduce it", done=True), Step("Add a test")),
)
TYPED = {
    "tabs": lambda text: text.replace("\n  ", "\n\t"),
    "eight spaces": lambda text: text.replace("\n  ", "\n        "),
    "all indented": lambda text: textwrap.indent(text, "    "),
    "stars": lambda text: re.sub(r"- (?!\[ \] no)", "* ", text),
    "numbers": lambda text: text.replace("\n- ", "\n1. "),
    "tight boxes": lambda text: text.replace("\n- [ ] ", "\n-[]").replace("[x]", "[X]"),
    "symbols": lambda text: text.replace("\n- [ ]", "\n☐").replace("- [x]", "✅"),
    "bold label": lambda text: text.replace("Done when:", "**Done When:**"),
    "heading as label": lambda text: text.replace("Done when:", "### Acceptance criteria"),
    "front matter": lambda text: f"---\ntags:\n- [ ] no task\n---\n{text}",
    "comment": lambda text: f"<!--\n- [ ] no task\n-->\n{text}",
    "code": lambda text: f"~~~\n- [ ] no task\n~~~\n{text}",
}


def test_the_sample():
    imported = read(sample("tasks.md"), "tasks.md")
    assert imported.drafts == [
        Draft(LOGIN, where="line 3"),
        Draft(Details("Write the changelog"), "done", where="line 13"),
        Draft(Details("Update the docs", "```sh\n- [ ] no task\n```"), where="line 14"),
    ]
    assert imported.notices == ["Left out headings and text that are under no task (line 1)."]


@pytest.mark.parametrize("typed", TYPED)
def test_however_it_is_typed(typed):
    assert tasks(TYPED[typed](sample("tasks.md")), "a.md") == tasks(sample("tasks.md"), "a.md")


@pytest.mark.parametrize(
    "body",
    [
        "  - Done when:\n    - It is fast\n  - Profile",
        "  Done when: It is fast\n  - [ ] Profile",
        "  Done when\n  - It is\n    fast\n  - [ ] Profile",
        "  Done when:\n\n  - [ ] It is fast\n\n  Sub-tasks:\n  - [ ] Profile",
        "  - [ ] Profile\n\nDone when:\n- It is fast",
    ],
)
def test_where_done_when_ends(body):
    assert [task.details for task in tasks(f"- [ ] One\n{body}\n- [ ] Two", "a.md")] == [
        Details("One", done_when=("It is fast",), subtasks=(Step("Profile"),)),
        Details("Two"),
    ]


def test_what_is_left_out_or_guessed_is_told():
    imported = read("- [-] One\n  - a\n    - b\n- A note\n- [ ]\n- Group\n  - [ ] c", "a.md")
    assert [(draft.details.title, draft.status) for draft in imported.drafts] == [
        ("One", "canceled"),
        ("Group", "todo"),
    ]
    assert imported.notices == [
        "Put a sub-task's own items beside it, as sub-tasks don't nest (line 3).",
        "Read [-] as canceled (line 1).",
        'Left out "A note", which has no checkbox (line 4).',
        "Left out an empty item (line 5).",
    ]


def test_links_and_rules_are_no_checkboxes_or_items():
    assert titles("---\n- [x](docs/x.md) is stale\n* * *\n---", "a.md") == ["[x](docs/x.md) is stale"]


def test_an_open_fence_does_not_swallow_tasks():
    assert 'Line 2: "```" is never closed' in refusal("- [ ] One\n  ```\n- [ ] Two", "a.md")
