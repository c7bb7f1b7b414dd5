"""Where a proposal stands, and moving it on."""

import asyncio
from dataclasses import dataclass, replace

from roost.model.errors import InATurn, NotFound, Refusal
from roost.model.proposals import Move, Problem, Progress, Proposal, ProposalStage, moves_of, stage_name
from roost.model.records import Session, User
from roost.store.queries import Queries
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.messages.states import next_to_go
from roost.workbench.projects.find import project_ids

_DEEDS: dict[Move, str] = {
    "edit": "edit its restatement",
    "revise": "have it revised",
    "plan": "ask for its plan",
    "note": "put notes on its plan",
    "execute": "have it carried out",
    "split": "turn it into tasks",
    "archive": "archive it",
    "retry": "retry its stage",
}


@dataclass(frozen=True)
class Standing:
    session: Session
    proposal: Proposal
    progress: Progress
    is_busy: bool  # its agent is in a turn, or a message for it is on its way

    @property
    def moves(self) -> tuple[Move, ...]:
        return moves_of(self.progress, self.proposal, is_busy=self.is_busy)


def proposal_lock(bench: Workbench, session_id: str) -> asyncio.Lock:
    """It is taken before all others."""
    return bench.lock(f"proposal {session_id}")


def standing_of(db: Queries, session_id: str) -> Standing:
    session = db.sessions.get(id=session_id)
    if not session.proposal:
        raise NotFound(
            f"The session {session_id} is not a proposal.",
            hint="`roost proposal list` shows those that are, and `roost idea` starts one.",
        )
    is_busy = session.is_in_turn or next_to_go(db, session_id) is not None
    return Standing(session, db.proposals.get(session_id=session_id), session.proposal, is_busy)


def find_proposal(bench: Workbench, actor: User, session: Session) -> Standing:
    authorize_in(bench, actor, "see", session.project_id)
    return standing_of(bench.read, session.id)


def list_proposals(
    bench: Workbench, actor: User, project: str | None, *, archived_too: bool
) -> list[Standing]:
    found = bench.read.proposals.of(project_ids(bench, actor, project), archived_too=archived_too)
    return [standing_of(bench.read, each.session_id) for each in found]


def ready_for(bench: Workbench, actor: User, session: Session, move: Move) -> Standing:
    """Refuses a move that the proposal doesn't offer now."""
    authorize_in(bench, actor, "change", session.project_id)
    if move != "note":
        authorize_steering(bench, actor, session)
    standing = standing_of(bench.read, session.id)
    if move in standing.moves:
        return standing
    key, stage = session.id, stage_name(standing.progress.stage)
    if move in replace(standing, is_busy=False).moves:
        raise InATurn(f"The agent of {key} is in the middle of a turn.", hint="Try again once that is over.")
    if standing.moves:
        hint = f"Next, {_DEEDS[standing.moves[0]]}: `roost proposal {standing.moves[0]} {key}`."
    elif standing.progress.stage == "archived":
        hint = "`roost undo` takes an archiving back."
    else:
        hint = f"`roost proposal wait {key}` waits until the stage is over."
    raise Refusal(f"The proposal {key} is at {stage}, so you can't {_DEEDS[move]} now.", hint)


def move_to(
    db: Queries, at: float, doer: Doer, session_id: str, stage: ProposalStage, problem: Problem | None = None
) -> None:
    standing = standing_of(db, session_id)
    was = standing.progress
    if (was.stage, was.problem) == (stage, problem):
        return
    progress = replace(was, stage=stage, problem=problem, since=at, spell=was.spell + 1)
    db.sessions.change(standing.session, proposal=progress, updated_at=at)
    db.proposals.change(standing.proposal, is_archived=stage == "archived")
    announce(
        db, at, doer, "proposal.stage", standing.session, stage=stage, problem=problem and problem.message
    )


async def stop_short(bench: Workbench, session_id: str, problem: Problem) -> None:
    async with bench.store.write() as db:
        move_to(db, bench.now(), "roost", session_id, standing_of(db, session_id).progress.stage, problem)


def last_run(db: Queries, session_id: str) -> int:
    """The number of the latest summary in its transcript."""
    return next((each.number for each in db.passages.last_of_kind(session_id, "summary", 1)), 0)
