"""A run of the checks, laid out to be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roost.cli import describe
from roost.cli.output import Style, styled
from roost.model.text import as_lines, one_line

if TYPE_CHECKING:
    from roost.wire.checks import CheckResult, CheckRun

_STYLES: dict[str, Style] = {"passed": "green", "failed": "red", "running": "cyan", "stale": "yellow"}
_LAST_LINES = 20


def verdict(state: str) -> tuple[str, Style]:
    return state.replace("_", " "), _STYLES.get(state, "dim")


def print_result(result: CheckResult, *, output: str | None = None) -> None:
    """Without `output`, the end of a failure's."""
    state, style = verdict(result["state"])
    took = describe.duration(result["seconds"]) if result["seconds"] is not None else None
    details = ", ".join(filter(None, [result["why"], "as before" if result["reused"] else took]))
    name, details = one_line(result["name"]), styled(one_line(details), "dim")
    print(f"  {styled(f'{state:8}', style)}{name}  {details}".rstrip(), flush=True)
    lines = as_lines(result["excerpt"] if output is None else output).splitlines()
    for line in lines[-_LAST_LINES:] if output is None else lines:
        print(f"  {'':8}{line}".rstrip(), flush=True)


def print_remarks(run: CheckRun) -> None:
    if run["reason"]:
        print(f"  {one_line(run['reason'])}")
    for warning in run["warnings"]:
        print(f"  {styled('look', 'yellow')}    {one_line(warning)}")


def print_check_run(run: CheckRun) -> None:
    since = ", on files that have changed since" * (run["stale"] and run["verdict"] != "none")
    print("\n" + styled(f"roost's checks: {run['verdict']}{since}", "bold"))
    for result in run["results"]:
        print_result(result)
    print_remarks(run)
