"""Paths that are well formed and name nothing. A mistyped glob would keep its check from ever running."""

import asyncio
from collections.abc import Iterator, Sequence

from roost.git import committed
from roost.model.errors import Refusal
from roost.model.globs import any_match
from roost.model.project_file import Check, merged
from roost.workbench.bench import Workbench
from roost.workbench.trust.in_force import in_force
from roost.workbench.trust.offer import Offer
from roost.workbench.trust.source import InFolder, Source


async def doubts_about(bench: Workbench, offer: Offer) -> list[str]:
    """Of the checks that are offered, and of those in force that it doesn't name."""
    checks = (*in_force(bench, offer.project).file.checks, *merged(offer.declared).checks)
    placed = [check for check in {each.name: each for each in checks}.values() if check.dir or check.paths]
    if not placed:
        return []
    try:
        return await asyncio.to_thread(lambda: list(_doubts(placed, _paths(offer.source))))
    except Refusal:
        return []  # a plain folder, which git can't list


def _paths(source: Source) -> list[str]:
    if isinstance(source, InFolder):
        return committed.paths_in(source.top)
    return committed.paths_at(source.git_dir, ref) if (ref := source.ref()) else []


def _doubts(checks: Sequence[Check], paths: Sequence[str]) -> Iterator[str]:
    for check in checks:
        if check.dir and not any(f"{path}/".startswith(f"{check.dir}/") for path in paths):
            yield f"The check {check.name} runs in {check.dir}, and the project has no such folder."
        for glob in check.paths:
            if not glob.startswith("!") and not any_match([glob], paths):
                yield f"In the check {check.name}, {glob} matches no file. Paths start at the project's top."
