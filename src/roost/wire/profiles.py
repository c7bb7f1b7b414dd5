"""Agents: named ways to launch a harness."""

from typing_extensions import TypedDict

from roost.model.options import Approvals, Effort
from roost.wire.shapes import request


class Agent(TypedDict):
    name: str
    harness: str
    model: str | None
    effort: Effort | None
    fast: bool
    approvals: Approvals | None
    readonly: bool
    arguments: list[str]
    variables: list[str]  # their names; the values can't be read back
    instructions: str
    avatar: str
    enabled: bool
    default: bool


@request
class AgentRequest(TypedDict, total=False):
    """What is left out stays as it is."""

    harness: str
    model: str | None
    effort: Effort | None
    fast: bool
    approvals: Approvals | None
    readonly: bool
    arguments: list[str]
    variables: dict[str, str | None]  # added to those that it has; None removes one
    instructions: str
    avatar: str
    enabled: bool
    default: bool
