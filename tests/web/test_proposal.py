"""A proposal in a browser, from its restatement to its archive."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import proposals
from tests.support.browser import HOSTILE, HOSTILE_MARKDOWN, assert_accessible, assert_fits
from tests.support.proposals import FOLDER, PLAN, REQUEST, TICK_ALL, call, proposed, worktree_of
from tests.support.repos import write

full = pytest.mark.full

# As a finger does: a selection, with no mouse event.
_SELECT = """(block, words) => {
    const text = [...block.childNodes].find((node) => node.textContent.includes(words));
    const start = text.data.lastIndexOf(words);
    getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""
_HIGHLIGHTED = "() => [...(CSS.highlights.get('plan-note') ?? [])].map(String)"


def opened(page, proposal):
    page.goto(f"/sessions/{proposal['id']}")
    return page.get_by_role("region", name="Session", exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def show(pane, view):
    pane.get_by_role("group", name="View").get_by_role("radio", name=view).click()


def expect_stage(pane, words):
    expect(pane.get_by_role("list", name="Stages").locator("[aria-current]")).to_contain_text(words)


def add_note(pane, text):
    expect(field := pane.get_by_label("Your note")).to_be_focused()
    field.fill(text)
    field.press("Control+Enter")
    expect(field).to_be_hidden()


def notes_of(roost, proposal):
    notes = call(roost, "GET", f"/proposals/{proposal['id']}")["notes"]
    return [(each["file"], each["line"], each["quote"], each["text"]) for each in notes]


@pytest.mark.full
def test_a_plan_is_annotated_and_its_revision_shows_what_changed(roost, page):
    proposal = proposed(roost)
    pane = opened(page, proposal)
    why = pane.get_by_role("region", name="proposal.md")
    expect(why.get_by_role("img", name="Diagram: flowchart")).to_be_visible()

    why.get_by_text("Drop the sepia theme.").click(click_count=3)
    press(pane, "Annotate")
    pane.get_by_label("Your note").fill(HOSTILE)
    page.reload()
    press(pane, "Add note")
    expect(why.get_by_role("article", name="Note")).to_contain_text(HOSTILE)
    assert page.evaluate(_HIGHLIGHTED) == ["Drop the sepia theme."]
    pane.get_by_role("heading", name="Scenario: Night").focus()
    page.keyboard.press("]")
    page.keyboard.press("c")
    add_note(pane, "By whom?")
    press(pane, "Note on tasks.md")
    add_note(pane, "Too few")
    assert notes_of(roost, proposal) == [
        ("proposal.md", 6, "Drop the sepia theme.", HOSTILE),
        ("specs/theme/spec.md", 7, "WHEN dark is chosen", "By whom?"),
        ("tasks.md", None, None, "Too few"),
    ]

    press(pane, "Submit notes")
    expect(why.get_by_role("insertion")).to_have_text(", after a month's warning")
    expect(pane.get_by_text("Changed", exact=True)).to_have_count(2)  # in the list of files, and on the file
    show(pane, "Diff")
    expect(why.locator("[data-line=removed]")).to_have_text("- Drop the sepia theme.")
    press(pane, "Mark as read")
    expect(pane.get_by_text("Nothing has changed")).to_be_visible()
    pane.get_by_label("Show changes").select_option(label="Since round 1")
    expect(why.locator("[data-line=added]")).to_contain_text("after a month's warning")


@full
def test_a_restatement_is_edited_and_the_plan_carried_out_archived_and_brought_back(roost, page):
    ticks_one = (
        f"edit {FOLDER}/tasks.md\n| -- [ ] 1.1 Add the dark colours\n| +- [x] 1.1 Add the dark colours"
    )
    proposal = proposed(
        roost,
        "drafted",
        carry_out=f"{ticks_one}\nask Drop sepia?\nsay That is all.",
        retry=f"run {TICK_ALL}\nsay Done.",
    )
    pane = opened(page, proposal)
    expect(pane.get_by_role("region", name="Original idea")).to_contain_text(REQUEST)
    press(pane, "Redo")
    page.get_by_label("What should be different").fill("Shorter")
    press(page.get_by_role("dialog"), "Redo")
    expect(page.get_by_role("dialog")).to_be_hidden()
    roost.event(proposal, lambda event: "Shorter" in event["data"].get("text", ""))
    press(pane, "Edit")
    pane.get_by_label("The restatement, in Markdown").fill(f"## Context\n{HOSTILE_MARKDOWN}")
    page.reload()
    press(pane, "Save")
    expect(pane.get_by_role("region", name="Restatement")).to_contain_text("Problem, Solution, or Impact")
    assert_accessible(page)
    press(pane, "Edit")
    pane.get_by_label("The restatement, in Markdown").fill("Only at night")
    press(pane, "Generate Plan")
    press(page, "Save and generate")
    expect_stage(pane, "Reviewing: waits for you")
    assert call(roost, "GET", f"/proposals/{proposal['id']}")["restatement"] == "Only at night"

    press(pane, "Execute")
    press(page.get_by_role("dialog"), "Execute")
    expect(pane.get_by_role("heading", name="1 of 3 steps done")).to_be_visible()
    expect(pane.get_by_role("region", name="Colours")).to_contain_text("Done:")
    board = page.get_by_role("region", name="Board", exact=True)
    expect(board.get_by_role("progressbar", name="Steps done")).to_have_attribute("value", "1")
    press(pane, "Allow")
    expect_stage(pane, "Executing: stopped short")
    expect(pane.get_by_role("alert")).to_contain_text("2 of 3 steps unticked")
    assert_accessible(page)

    press(pane, "Archive proposal")
    press(page.get_by_role("dialog"), "Archive")
    press(page, "Archive anyway")
    expect(pane.get_by_role("region", name="Standing")).to_contain_text("openspec/changes/archive/")
    expect(pane.get_by_role("button", name="Land")).to_be_visible()
    press(page, "Undo")
    press(board, "Retry")
    expect(pane.get_by_role("heading", name="3 of 3 steps done")).to_be_visible()
    press(pane, "Ask for adjustments")
    page.get_by_label("What should change").fill("Darker")
    press(page.get_by_role("dialog"), "Send")
    roost.event(proposal, lambda event: event["type"] == "session.reported")
    proposals.at_rest(roost, proposal)
    assert "darker" in (worktree_of(roost, proposal) / "theme.css").read_text()
    expect(board.get_by_role("button", name="Archive proposal")).to_be_visible()
    press(pane, "Put away")
    expect(page.get_by_text("Put away #1")).to_be_visible()
    assert (worktree_of(roost, proposal) / FOLDER).is_dir()


@full
def test_caught_code_is_called_out_and_another_agent_retries_from_the_inbox_on(roost, page):
    strays = f"{proposals.WRITE_THE_PLAN}\nwrite early.css dark\nsay Written."
    proposal = proposed(roost, "drafted", write_the_plan=strays)
    proposals.with_planner(roost, "tidier", retry="run rm early.css\nsay Taken back.")
    page.goto("/inbox")
    press(page.get_by_role("article"), "Generate Plan")
    stopped = page.get_by_role("article").filter(has_text="Stopped short")
    expect(stopped.get_by_role("button", name="Retry")).to_be_visible()
    assert_accessible(page)
    stopped.get_by_role("link", name=proposals.NAME).click()

    pane = page.get_by_role("region", name="Session", exact=True)
    expect(pane.get_by_role("region", name="Standing")).to_contain_text("early.css")
    expect(pane.get_by_role("button", name="Keep the code and retry")).to_be_visible()
    pane.get_by_role("combobox", name="Agent").select_option("tidier")
    press(pane, "Retry")
    expect_stage(pane, "Reviewing")

    press(pane, "Turn into tasks")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("group", name="Switch waits for").get_by_label("Colours").check()
    assert_accessible(page)
    press(dialog, "Create 3 tasks")
    pane.get_by_role("region", name="Switch").get_by_role("link").wait_for()
    tasks = call(roost, "GET", f"/proposals/{proposal['id']}")["tasks"]
    assert roost.client.task(tasks[1]["key"])["after"] == [tasks[0]["key"]]


@full
def test_on_a_phone_a_hostile_plan_is_inert_its_faults_are_placed_and_a_touch_annotates(roost, phone):
    proposal = proposed(roost)
    hostile = (
        '%%{init: {"securityLevel": "loose", "themeCSS": "@import url(https://elsewhere.invalid/a.css);"}}%%\n'
        'flowchart LR\n  A["<img src=x onerror=alert(1)>"] --> B@{ img: "https://elsewhere.invalid/b.png" }\n'
        '  click A "javascript:alert(2)"'
    )
    diagrams = "".join(f"```mermaid\n{each}\n```\n\n" for each in (hostile, "flowchart LR\n  A[ --> B"))
    write(
        worktree_of(roost, proposal) / FOLDER,
        {
            "design.md": f"Light first.\nLight is *kept*.\n\n{diagrams}{HOSTILE_MARKDOWN}\n",
            "specs/theme/spec.md": PLAN["specs/theme/spec.md"].replace("#### Scenario: Night\n", ""),
        },
    )
    pane = opened(phone, proposal)
    design = pane.get_by_role("region", name="design.md")
    expect(image := design.get_by_role("img", name="Diagram: flowchart")).to_be_visible()
    assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
    expect(design.get_by_role("figure").last).to_contain_text("line 2")
    expect(design.get_by_role("figure").last).to_contain_text("A[ --> B")
    expect(design).to_contain_text("<script>alert(2)</script>")
    pane.get_by_role("list", name="Faults").get_by_role("link", name="specs/theme/spec.md:3").tap()
    expect(pane.get_by_role("heading", name="Requirement: Dark theme")).to_be_focused()

    design.get_by_text("Light first").evaluate(_SELECT, "Light")
    pane.get_by_role("button", name="Annotate").tap()
    add_note(pane, "Why?")
    assert notes_of(roost, proposal) == [("design.md", 2, "Light", "Why?")]
    expect(design.get_by_role("article", name="Note")).to_be_visible()
    assert phone.evaluate("[...CSS.highlights.get('plan-note')][0].startOffset") > 0
    assert_fits(phone)
    assert_accessible(phone)

    show(pane, "Notes")
    press(pane, "Edit the note")
    add_note(pane, "Why keep it?")
    press(pane, "Delete the note")
    expect(pane.get_by_role("article", name="Note")).to_have_count(0)
    press(phone, "Undo")
    expect(pane.get_by_role("article", name="Note")).to_contain_text("Why keep it?")
    assert notes_of(roost, proposal) == [("design.md", 2, "Light", "Why keep it?")]


@full
def test_notes_follow_their_passages_and_none_that_is_being_written_is_passed_over(roost, page):
    proposal = proposed(roost)
    folder = worktree_of(roost, proposal) / FOLDER
    write(folder, {"design.md": "- See [the guide](https://a.test) first.\n- Go on.\n- Stop.\n"})
    pane = opened(page, proposal)
    design = pane.get_by_role("region", name="design.md")
    design.get_by_role("listitem").first.focus()
    page.keyboard.press("c")
    pane.get_by_label("Your note").fill("Which?")
    expect(pane.get_by_role("button", name="Submit notes")).to_be_enabled()
    press(pane, "Add note")
    expect(design.get_by_role("article", name="Note")).to_be_visible()
    design.get_by_role("listitem").last.focus()
    page.keyboard.press("c")
    pane.get_by_label("Your note").fill("Why stop?")

    write(folder, {"design.md": "- Begin.\n- See [the guide](https://a.test) first."})
    page.reload()
    moved = design.get_by_role("listitem").last
    expect(moved.get_by_role("article", name="Note")).to_contain_text("Which?")
    expect(design.get_by_text("no longer in the plan")).to_have_count(1)
    press(moved, "Edit the note")
    moved.get_by_label("Your note").fill("Which guide?")
    press(pane, "Execute")
    expect(page.get_by_role("dialog")).to_contain_text("still writing 2 notes")
    page.keyboard.press("Escape")
    press(pane, "Submit notes")
    press(page, "Submit all")
    roost.event(proposal, lambda event: event["type"] == "proposal.notes_sent")
    assert [note[3] for note in notes_of(roost, proposal)] == ["Which guide?", "> Stop.\n\nWhy stop?"]

    proposals.at_rest(roost, proposal)
    write(folder, {"tasks.md": PLAN["tasks.md"].replace("[ ] 1.1", "[x] 1.1")})
    roost.ok("proposal", "note", proposal["id"], "Unsent")
    page.reload()
    press(pane, "Turn into tasks")
    expect(page.get_by_role("button", name="Create 2 tasks")).to_be_visible()
    page.keyboard.press("Escape")
    press(pane, "Execute")
    press(page.get_by_role("dialog"), "Execute")
    press(page, "Execute anyway")
    expect_stage(pane, "Execution Complete")


@full
def test_an_edit_of_the_restatement_does_not_hide_a_newer_one(roost, page):
    proposal = proposed(roost, "drafted")
    pane = opened(page, proposal)
    restatement = pane.get_by_role("region", name="Restatement")
    press(pane, "Edit")
    roost.ok("proposal", "edit", proposal["id"], "The second")
    expect(restatement.get_by_role("paragraph").first).to_have_text("The second")
    press(pane, "Edit")
    pane.get_by_label("The restatement, in Markdown").fill("Mine")
    roost.ok("proposal", "edit", proposal["id"], "The third")
    expect(restatement).to_contain_text("The third")
    expect(pane.get_by_label("The restatement, in Markdown")).to_have_value("Mine")
    press(pane, "Generate Plan")
    expect(page.get_by_role("dialog")).to_contain_text("replaces the newer one")

    page.keyboard.press("Escape")
    press(pane, "Redo")
    expect(page).to_have_url(re.compile("dialog=redo"))
    roost.ok("proposal", "plan", proposal["id"])
    expect(page).not_to_have_url(re.compile("dialog="))
