"""What a landing writes: its commit's message, and its part of a pull request."""

import re

from roost.model.reports import Claim
from roost.model.text import fenced, one_line
from roost.model.trials import SETUP, Trial

_MARKUP = re.compile(r"[\\`*_\[\]<>|#!~&]")
_VERDICTS = {"met": "met", "partly": "partly met", "not_met": "not met"}


def commit_message(title: str, claim: Claim | None) -> str:
    return (
        "\n\n".join(filter(None, [title, claim.summary.strip() if claim else None])).replace("\0", "") + "\n"
    )


def description(claim: Claim | None, trial: Trial) -> str:
    """Markdown. A check's output is left out, since it may hold what isn't for everyone."""
    sections = _report(claim) if claim else []
    rows = [
        f"| {_plain(each.check.name)} | {_plain(each.item or each.check.run)} | "
        f"{'**failed**' if each.state == 'failed' else each.state.replace('_', ' ')} |"
        for each in trial.results
        if each.check.name != SETUP or each.state == "failed"
    ]
    table = "\n".join(["| Check | Of | Result |", "| --- | --- | --- |", *rows])
    ran = f"roost ran these on the tree `{trial.tree[:12]}`.\n\n{table}" if rows else "roost ran none."
    sections.append(f"### Checks\n\n{ran}")
    if trial.warnings:
        sections.append("### Look closely\n\n" + "\n".join(f"- {_plain(text)}" for text in trial.warnings))
    return "\n\n".join(sections)


def _report(claim: Claim) -> list[str]:
    summary = "  \n".join(_plain(line) for line in claim.summary.splitlines())
    criteria = (
        f"- {_plain(each.text)}: {_VERDICTS[each.verdict]}. {_plain(each.note)}" for each in claim.criteria
    )
    sections = [f"### The agent's report: {claim.outcome}", summary, "\n".join(criteria)]
    return list(filter(None, [*sections, claim.verify and f"How to check:\n\n{fenced(claim.verify)}"]))


def _plain(text: str) -> str:
    """An agent's text is no markup, mentions nobody and closes no issue."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], one_line(text))
    return re.sub(r"([@#])(?=\w)", "\\1\N{WORD JOINER}", escaped)
