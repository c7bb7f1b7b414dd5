"""The client's methods for proposals. One is given as its session is."""

from __future__ import annotations

import time
from contextlib import closing
from typing import TYPE_CHECKING, Unpack, cast

from roost.client.following import TimedOut, follow_events
from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from collections.abc import Generator

    from roost.wire.proposals import (
        IdeaRequest,
        MoveRequest,
        PlanNote,
        PlanNoteRequest,
        Preview,
        PreviewRequest,
        Proposal,
        ProposalPlan,
        Proposed,
        SplitRequest,
    )


def is_at_rest(proposal: Proposal) -> bool:
    """Whether nothing more happens to it until the user makes a move. A note can be written meanwhile."""
    return proposal["stage"] == "archived" or any(move != "note" for move in proposal["moves"])


class Proposals(Calls):
    def preview_idea(self, **request: Unpack[PreviewRequest]) -> Preview:
        return cast("Preview", self._json("POST", "/ideas/preview", request))

    def start_proposal(self, **request: Unpack[IdeaRequest]) -> Proposed:
        return cast("Proposed", self._line.launch("/proposals", request))

    def proposals(self, *, project: str | None = None, archived_too: bool = False) -> list[Proposal]:
        return cast("list[Proposal]", self._json("GET", "/proposals", project=project, all=archived_too))

    def proposal(self, proposal: str | None, *, folder: str | None = None) -> Proposal:
        """With None, the one in the worktree around `folder`."""
        return cast("Proposal", self._json("GET", "/lookup/proposal", reference=proposal, folder=folder))

    def follow_proposal(self, proposal: str, *, timeout: float | None = None) -> Generator[Proposal]:
        """As it is now, and again after each event of its session."""
        deadline = None if timeout is None else time.monotonic() + timeout
        response = self._line.request("GET", _path(proposal))
        now: Proposal = response.json()
        yield now
        key, after = now["id"], int(response.headers["roost-event"])
        try:
            with closing(follow_events(self._line, after, key, deadline)) as events:
                for event in events:
                    if event["number"] > after:  # or the last answer had it already
                        response = self._line.request("GET", _path(key))
                        now, after = response.json(), int(response.headers["roost-event"])
                        yield now
        except TimeoutError:
            raise TimedOut(
                f"The proposal {key} is still {now['stage'].replace('_', ' ')} after {timeout:g} s.",
                hint=f"See what it does with `roost transcript {key}`, or give a longer --timeout.",
            ) from None

    def wait_for_proposal(self, proposal: str, *, timeout: float | None = None) -> Proposal:
        """Until its stage is over, or has stopped short with a `problem`."""
        with closing(self.follow_proposal(proposal, timeout=timeout)) as states:
            return next(filter(is_at_rest, states))

    def edit_restatement(self, proposal: str, text: str) -> Proposal:
        return cast("Proposal", self._json("PUT", _path(proposal, "/restatement"), {"text": text}))

    def generate_plan(self, proposal: str, **request: Unpack[MoveRequest]) -> Proposed:
        return self._move(proposal, "/plan", request)

    def revise_proposal(self, proposal: str, **request: Unpack[MoveRequest]) -> Proposed:
        """Has the restatement redone, submits the notes on the plan, or asks for adjustments."""
        return self._move(proposal, "/revise", request)

    def execute_proposal(self, proposal: str, **request: Unpack[MoveRequest]) -> Proposed:
        return self._move(proposal, "/execute", request)

    def retry_proposal(self, proposal: str, **request: Unpack[MoveRequest]) -> Proposed:
        return self._move(proposal, "/retry", request)

    def split_proposal(self, proposal: str, **request: Unpack[SplitRequest]) -> Proposal:
        return cast("Proposal", self._json("POST", _path(proposal, "/split"), request))

    def archive_proposal(self, proposal: str, *, force: bool = False) -> Proposal:
        return cast("Proposal", self._json("POST", _path(proposal, "/archive"), {"force": force}))

    def plan(self, proposal: str, *, since: str | None = None) -> ProposalPlan:
        """Compared with the checkpoint `since`, or else with the last that was marked read."""
        return cast("ProposalPlan", self._json("GET", _path(proposal, "/plan"), since=since))

    def mark_plan_read(self, proposal: str, checkpoint: str) -> Proposal:
        return cast("Proposal", self._json("POST", _path(proposal, "/read"), {"checkpoint": checkpoint}))

    def add_plan_note(self, proposal: str, **request: Unpack[PlanNoteRequest]) -> PlanNote:
        return cast("PlanNote", self._json("POST", _path(proposal, "/notes"), request))

    def edit_plan_note(self, proposal: str, note: str, text: str) -> PlanNote:
        path = _path(proposal, f"/notes/{quoted(note)}")
        return cast("PlanNote", self._json("PATCH", path, {"text": text}))

    def remove_plan_note(self, proposal: str, note: str) -> PlanNote:
        return cast("PlanNote", self._json("DELETE", _path(proposal, f"/notes/{quoted(note)}")))

    def _move(self, proposal: str, move: str, request: MoveRequest) -> Proposed:
        return cast("Proposed", self._json("POST", _path(proposal, move), with_environment(request)))


def _path(proposal: str, rest: str = "") -> str:
    return f"/proposals/{quoted(proposal)}{rest}"
