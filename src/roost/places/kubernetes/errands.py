"""Short commands in a pod. What they are given goes over the connection, never in an exec's arguments."""

import asyncio
import contextlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from roost.holder.multiplex import Declined
from roost.model.errors import Refusal, Unreachable
from roost.model.kubernetes_settings import CLUSTER_TIMEOUT
from roost.model.processes import ProcessSpec
from roost.model.setting_types import Settings
from roost.places.kubernetes.layout import PYTHON, RUNTIME
from roost.places.kubernetes.link import Link

_LONGEST_REPLY = 2**20  # bytes
_STARTS = 3  # a holder may be running though its word was lost, and a repeat starts nothing
_NOT_THE_IMAGES = ("KUBERNETES_", "LC_CTYPE", "PWD")
_SURVEY = """\
import glob, json, os, shutil, sys
print(json.dumps({
    "variables": {"SHELL": shutil.which("bash") or "/bin/sh", **os.environ},
    "library": "".join(glob.glob(sys.argv[1] + "/lib/libghostty-vt*")[:1]),
    "lacks_git": not shutil.which("git"),
}))
"""


async def survey(link: Link, settings: Settings) -> dict[str, Any]:
    """The fields of a `Ledger` that the pod's images decide."""
    match await _reply_of(link, [PYTHON, "-I", "-S", "-c", _SURVEY, RUNTIME], b"", settings):
        case {"variables": dict(variables), "library": str(library), "lacks_git": bool(lacks_git)}:
            own = {k: str(v) for k, v in variables.items() if not k.startswith(_NOT_THE_IMAGES)}
            return {"variables": own, "library": library, "lacks_git": lacks_git}
    raise Unreachable("The workspace's pod did not say what its image holds.", hint="Try again.")


async def start_holder(link: Link, argv: Sequence[str], spec: ProcessSpec, settings: Settings) -> None:
    for unanswered in range(_STARTS):
        try:
            reply = await _reply_of(link, argv, json.dumps(asdict(spec)).encode(), settings)
        except Unreachable:
            if unanswered:  # it may be at work, so it must not read as failed
                return
            raise
        match reply:
            case {"code": str(code), "message": str(message), "hint": str(hint)}:
                raise Refusal.from_a_workspace({"code": code, "message": message, "hint": hint})
            case {}:
                return
    raise Unreachable(
        "The holder did not start in the workspace's pod.",
        hint="Try again. If it goes on, the pod may be out of memory or disk space.",
    )


async def _reply_of(link: Link, argv: Sequence[str], stdin: bytes, settings: Settings) -> object:
    """The JSON that it prints, or None."""
    with contextlib.suppress(Declined, OSError, ValueError, RecursionError):
        reader, writer = await link.call("run", argv)
        with contextlib.closing(writer):
            writer.write(stdin)
            writer.write_eof()
            try:
                async with asyncio.timeout(settings[CLUSTER_TIMEOUT]):
                    await reader.readexactly(_LONGEST_REPLY)
            except asyncio.IncompleteReadError as ended:
                return json.loads(ended.partial)
    return None
