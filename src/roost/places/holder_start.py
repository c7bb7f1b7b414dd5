"""Runs the command that starts a holder, wherever that command leads."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import asdict
from subprocess import PIPE

from roost.model.errors import Refusal
from roost.model.processes import ProcessSpec


async def start_holder(argv: Sequence[str], spec: ProcessSpec) -> None:
    starter = await asyncio.create_subprocess_exec(*argv, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    reply, complaint = await starter.communicate(json.dumps(asdict(spec)).encode())
    if starter.returncode == 0:
        return
    try:
        refusal = Refusal.from_json(json.loads(reply))
    except ValueError:
        last_words = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        refusal = Refusal(
            f"The holder did not start: {last_words or f'status {starter.returncode}'}.",
            hint="Run `roost doctor`, then `roost server restart`.",
        )
    raise refusal
