"""Which files an agent may edit, and a hook that holds Claude Code and Codex to that.

It runs from a copy, in any place, so it imports nothing of roost's. `guard.js` is the same for plugins.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

_IN_A_PATCH = re.compile(r"^[^\S\n]*+\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", re.MULTILINE)


def zone_of(folders: Iterable[str], path: str) -> str | None:
    """The innermost of the folders that holds the file."""
    return max(filter(PurePosixPath(path).is_relative_to, folders), key=len, default=None)


def objection(zones: Mapping[str, bool], path: str) -> str | None:
    """Why the file can't be edited, in words for the model. `zones` says of each folder whether it can."""
    zone = zone_of(zones, os.path.realpath(os.path.expanduser(path)))
    return None if zone is None or zones[zone] else f"{path} is read-only in this session."


def main() -> None:
    zones, call = json.loads(sys.argv[1]), json.load(sys.stdin.buffer)
    given = call["tool_input"]
    paths = [given[key] for key in ("file_path", "notebook_path") if key in given]
    os.chdir(call["cwd"])
    for path in (*paths, *_IN_A_PATCH.findall(given.get("command", ""))):
        if reason := objection(zones, path):
            denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
            print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}}))
            return


if __name__ == "__main__":
    main()
