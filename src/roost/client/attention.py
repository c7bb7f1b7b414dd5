"""The client's methods for the inbox, usage, and agents that roost didn't launch."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.model.intents import Decision
    from roost.model.usage import Grouping, Measure
    from roost.wire.harnesses import Connection
    from roost.wire.inbox import Answered, ConfigEdit, IssuedToken, Item, Revoked, TokenRequest, ToolRequest
    from roost.wire.reports import Total
    from roost.wire.usage import Quota, UsageReport


class Attention(Calls):
    def inbox(self, *, project: str | None = None, hidden: bool = False) -> list[Item]:
        """Most urgent first. `hidden` adds what is dismissed or snoozed."""
        return cast("list[Item]", self._json("GET", "/inbox", project=project, hidden=hidden))

    def put_aside(
        self, reference: str, *, seconds: float | None = None, folder: str | None = None
    ) -> list[Item]:
        """Dismiss an item, or all of a session's. With `seconds`, snooze them."""
        request = {"reference": reference, "seconds": seconds, "folder": folder}
        return cast("list[Item]", self._json("POST", "/inbox/put-aside", request))

    def restore_items(self, reference: str, *, folder: str | None = None) -> list[Item]:
        """Take back `put_aside`."""
        request = {"reference": reference, "folder": folder}
        return cast("list[Item]", self._json("POST", "/inbox/restore", request))

    def answer(
        self,
        reference: str | None,
        text: str | None = None,
        *,
        decision: Decision | None = None,
        folder: str | None = None,
    ) -> Answered:
        """With an item's id in place of a session's, nothing is answered that has come since."""
        request = {"reference": reference, "text": text, "decision": decision, "folder": folder}
        return cast("Answered", self._json("POST", "/answer", with_environment(request)))

    def usage(
        self, by: Grouping = "session", *, project: str | None = None, days: int | None = None
    ) -> list[Total]:
        """`days` keeps to so many calendar days, today among them."""
        return cast("list[Total]", self._json("GET", "/usage", by=by, project=project, days=days))

    def usage_report(
        self, *, project: str | None = None, days: int = 30, rank: Measure = "cost"
    ) -> UsageReport:
        return cast("UsageReport", self._json("GET", "/usage/report", project=project, days=days, rank=rank))

    def quotas(self) -> list[Quota]:
        return cast("list[Quota]", self._json("GET", "/usage/quotas"))

    def connections(self) -> list[Connection]:
        return cast("list[Connection]", self._json("GET", "/harnesses/connections"))

    def connect_harness(self, harness: str, *, undo: bool = False) -> list[ConfigEdit]:
        self._line.require_local(
            f"The settings of {harness} are on this machine",
            f"Run `roost --local connect {harness}`. The tools that it adds use your login.",
        )
        bridge = {
            "command": [sys.executable, "-P", "-m", "roost", "mcp"],
            "variables": self._line.home.variables(),
        }
        edits = self._json(
            "POST", f"/harnesses/{quoted(harness)}/connect", with_environment(bridge | {"undo": undo})
        )
        return cast("list[ConfigEdit]", edits)

    def tool_catalogue(self) -> dict[str, Any]:
        return cast(dict[str, Any], self._json("GET", "/mcp/catalogue"))

    def call_tool(self, **request: Unpack[ToolRequest]) -> dict[str, Any]:
        """Returns MCP's result."""
        if request["name"] == "attach_image" or request["arguments"].get("images"):
            self._line.require_local("An image's file is on this machine", "Go on without images.")
        return cast(dict[str, Any], self._json("POST", "/mcp/calls", request))

    def issue_mcp_token(self, **request: Unpack[TokenRequest]) -> IssuedToken:
        self._line.require_local(
            "MCP over HTTP is only for the server's own machine", "Use `roost mcp`, on stdio."
        )
        return cast("IssuedToken", self._json("POST", "/mcp/tokens", request))

    def revoke_mcp_tokens(self, **request: Unpack[TokenRequest]) -> Revoked:
        return cast("Revoked", self._json("POST", "/mcp/tokens/revoke", request))
