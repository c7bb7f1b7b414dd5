"""`roost.model.processes.ProcessSpec` as a holder has it: the same fields, without importing dataclasses."""

from __future__ import annotations

import json
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from roost.model.processes import ProcessSpec


def read_spec(text: bytes) -> ProcessSpec:
    return SimpleNamespace(**json.loads(text))  # type: ignore[return-value]
