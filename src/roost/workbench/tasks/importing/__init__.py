"""Reading tasks from a file, as people and their programs really save it. No I/O."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from roost.model.tasks import Details, Draft


@dataclass(frozen=True)
class Imported:
    drafts: list[Draft]
    notices: list[str]


def read_tasks(
    content: bytes, name: str, *, dates: Literal["dmy", "mdy"] | None = None, assignees: Collection[str]
) -> Imported:
    lines = content.decode(errors="replace").splitlines()
    return Imported([Draft(Details(line[6:])) for line in lines if line.startswith("- [ ] ")], [])
