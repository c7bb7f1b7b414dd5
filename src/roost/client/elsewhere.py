"""The client's methods for conversations that were started without roost."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.elsewhere import AdoptedConversation, OutsideConversation


class Elsewhere(Calls):
    def outside_conversations(self, *, project: str | None = None) -> list[OutsideConversation]:
        """Recent ones that are no session yet. A remote server knows none of this machine's."""
        if self._line.remote:
            return []
        request = with_environment({"project": project})
        return cast("list[OutsideConversation]", self._json("POST", "/outside/search", request))

    def adopt_conversation(
        self, conversation: str, *, task: str | None = None, project: str | None = None
    ) -> AdoptedConversation:
        self._line.require_local(
            "That conversation is on this machine", "Adopt it here, with `roost --local`."
        )
        request = with_environment({"conversation": conversation, "task": task, "project": project})
        return cast("AdoptedConversation", self._json("POST", "/outside/adopt", request))
