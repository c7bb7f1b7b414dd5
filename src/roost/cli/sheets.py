"""Reports, plans and usage, laid out to be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roost.cli import check_sheets, describe
from roost.cli.output import Style, styled
from roost.cli.tables import Cell, print_table
from roost.model.text import one_line

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from roost.wire.reports import Report, Step

VERDICTS: dict[str, tuple[str, Style]] = {
    "met": ("met", "green"),
    "partly": ("partly", "yellow"),
    "not_met": ("not met", "red"),
}


def print_facts(facts: Mapping[str, Cell | None]) -> None:
    print_table(None, [[(name, "dim"), value] for name, value in facts.items() if value], fit=None)


def print_section(heading: str, lines: Iterable[str]) -> None:
    """Nothing, if there are no lines. A line may itself have several."""
    split = [part for line in lines if line for part in line.expandtabs(4).splitlines()]
    if split:
        print(f"\n{styled(one_line(heading), 'bold')}")
    for line in split:
        print((" " * (2 + len(line) - len(line.lstrip(" "))) + one_line(line)).rstrip())


def print_steps(heading: str, steps: list[Step]) -> None:
    lines = (
        f"{number}. [{'x' if step['done'] else ' '}] {step['text']}" for number, step in enumerate(steps, 1)
    )
    print_section(f"{heading}: {describe.steps_done(steps)}", lines)


def print_report(report: Report) -> None:
    print_section(f"The agent's report: {report['outcome']}", [report["summary"]])
    for criterion in report["criteria"]:
        verdict, style = VERDICTS[criterion["verdict"]]
        number = f"{criterion['item']}. " if criterion["item"] else ""
        print(f"  {styled(f'{verdict:8}', style)}{one_line(number + criterion['text'])}")
        if criterion["note"]:
            print(f"  {'':8}{styled(one_line(criterion['note']), 'dim')}")
        for result in report["checks"]["results"] if report["checks"] else ():
            if result["item"] == criterion["text"]:
                state, style = check_sheets.verdict(result["state"])
                print(f"  {'':8}roost ran `{one_line(result['run'])}`: {styled(state, style)}")
    if report["checks"]:
        check_sheets.print_check_run(report["checks"])
    print_section("Questions for you", report["questions"])
    print_section("How to check", [report["verify"]])
    print_section("Details", [report["details"]])
    print_section("Images", (f"{image['path']}  {image['caption']}" for image in report["images"]))
    print_section("Links", (f"{link['url']}  {link['title']}" for link in report["links"]))
    print_section("Follow-up tasks", [", ".join(report["follow_ups"])])
    files = [
        f"{file['path']} "
        + ("(binary)" if file["added"] is None else f"(+{file['added']} -{file['removed']})")
        for file in report["files"]
    ]
    print_section(
        "Files changed", files or ["None." if report["files_known"] else "roost has nothing to compare."]
    )
    for feedback in report["feedback"]:
        if feedback["kind"] == "checks":
            print_section("It went back to the agent", ["Its checks had failed."])
        else:
            print_section(
                "You answered" if feedback["kind"] == "answer" else "You asked for changes",
                [feedback["text"]],
            )
