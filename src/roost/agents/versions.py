"""Which version of a harness is installed."""

import re
from collections.abc import Sequence

from roost.agents.harness import Surroundings

_VERSION = re.compile(r"\d+\.\d+\.\d+(?:-[\w.]+)?")


async def installed_version(around: Surroundings, program: Sequence[str]) -> str | None:
    output = await around.run([*program, "--version"])
    found = _VERSION.search(output.stdout) if output.status == 0 else None
    return found[0] if found else None


def is_older(version: str, than: str) -> bool:
    return _numbers(version) < _numbers(than)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.partition("-")[0].split(".")]
