"""roost's approval modes and Readonly, as far as a mode and the answers to requests can give them."""

import posixpath
from pathlib import PurePosixPath

from roost.agents.acp.calls import paths_of
from roost.agents.acp.choices import Choice
from roost.agents.documents import Document, list_at, text_at
from roost.model.intents import Decision

_KINDS: dict[Decision, str] = {"allow": "allow_once", "always": "allow_always", "deny": "reject_once"}
_MAY_WRITE = ("edit", "delete", "move", "execute", "switch_mode")
_ONLY_READ = ("read", "search", "fetch", "think")

# The protocol gives modes no meaning, so these are the names that agents have given them.
_MODES_THAT_READ = ("read-only", "readonly", "plan")
_MODES_THAT_ASK = ("default", "approve", "agent", "code", "build")

CANCELLED: Document = {"outcome": {"outcome": "cancelled"}}


def mode_for(setup: Document, modes: Choice) -> str | None:
    """None leaves the agent in the mode that it has."""
    was_readonly = setup.get("conversation") and modes.current in _MODES_THAT_READ
    must_ask = setup.get("readonly") or setup.get("approvals") in ("ask", "edits")
    wanted = [
        *(_MODES_THAT_READ if setup.get("readonly") else ()),
        *(_MODES_THAT_ASK if must_ask or was_readonly else ()),
    ]
    return next((mode for mode in wanted if mode in modes.offered), None)


def standing_decision(setup: Document, call: Document) -> Decision | None:
    """None if the user must be asked."""
    kind, approvals = text_at(call, "kind"), text_at(setup, "approvals")
    if setup.get("readonly") and kind not in _ONLY_READ:
        return "deny" if kind in _MAY_WRITE else None
    if approvals == "none" or (approvals == "edits" and kind == "edit" and _stays_inside(setup, call)):
        return "allow"
    return None


def outcome_of(decision: Decision, request: Document) -> Document | None:
    """None if it offers no such option. A denial is always possible."""
    for option in list_at(request, "params", "options"):
        if text_at(option, "kind") == _KINDS[decision]:
            return {"outcome": {"outcome": "selected", "optionId": text_at(option, "optionId")}}
    return CANCELLED if decision == "deny" else None


def is_denial(result: Document, request: Document) -> bool:
    return result.get("outcome") == (outcome_of("deny", request) or {}).get("outcome")


def _stays_inside(setup: Document, call: Document) -> bool:
    folder, worktree = text_at(setup, "folder"), text_at(setup, "worktree")
    paths = [PurePosixPath(posixpath.normpath(posixpath.join(folder, path))) for path in paths_of(call)]
    return bool(paths) and all(
        path.is_relative_to(worktree) and ".git" not in path.relative_to(worktree).parts for path in paths
    )
