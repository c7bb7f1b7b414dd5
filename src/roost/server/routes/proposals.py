"""Ideas, and the stages of their proposals."""

from typing import Annotated, cast

from fastapi import Query

from roost.model.options import Options
from roost.model.proposals import ProposalStage
from roost.model.records import Session
from roost.model.text import as_unicode
from roost.server.context import Actor, Bench, TheSession
from roost.server.routing import api_router
from roost.server.views.proposals import note_view, plan_view, proposal_view
from roost.server.views.scope import scope_of
from roost.wire import proposals as wire
from roost.workbench.bench import Workbench
from roost.workbench.proposals import archiving, moves, notes, plans, splitting, standing, start
from roost.workbench.references import find_session
from roost.workbench.transcripts.pictures import decoded
from roost.workbench.worktrees.wish import Wish

router = api_router("proposals")


@router.post("/ideas/preview")
async def preview_idea(bench: Bench, actor: Actor, body: wire.PreviewRequest) -> wire.Preview:
    text, folder = await start.preview(bench, actor, _idea(body))
    return {"text": text, "folder": folder}


@router.post("/proposals", status_code=201)
async def start_proposal(bench: Bench, actor: Actor, body: wire.IdeaRequest) -> wire.Proposed:
    setup = start.Setup(
        agent=body.get("harness"),
        agents=cast(dict[ProposalStage, str], body.get("agents", {})),
        options=Options(
            model=body.get("model"),
            effort=body.get("effort"),
            approvals=body.get("approvals"),
            arguments=tuple(body.get("arguments", ())),
        ),
        images=tuple(decoded(body.get("images", ()))),
        wish=Wish(
            worktree=body.get("worktree"),
            here=body.get("here", False),
            base=body.get("base"),
            place=body.get("place"),
        ),
        environment=body.get("environment"),
    )
    started, notices = await start.start_proposal(bench, actor, _idea(body), setup)
    return _proposed(bench, started.session, notices)


@router.get("/proposals")
async def list_proposals(
    bench: Bench,
    actor: Actor,
    project: str | None = None,
    archived_too: Annotated[bool, Query(alias="all")] = False,
) -> list[wire.Proposal]:
    found = standing.list_proposals(bench, actor, project, archived_too=archived_too)
    return [proposal_view(bench, each) for each in found]


@router.get("/lookup/proposal")
async def look_up_proposal(
    bench: Bench, actor: Actor, reference: str | None = None, folder: str | None = None
) -> wire.Proposal:
    """As a session is looked up."""
    session = find_session(bench, actor, reference, folder, proposal=True)
    return proposal_view(bench, standing.find_proposal(bench, actor, session))


@router.get("/proposals/{session_id}")
async def get_proposal(bench: Bench, actor: Actor, session: TheSession) -> wire.Proposal:
    return proposal_view(bench, standing.find_proposal(bench, actor, session))


@router.put("/proposals/{session_id}/restatement")
async def edit_restatement(
    bench: Bench, actor: Actor, session: TheSession, body: wire.RestatementEdit
) -> wire.Proposal:
    await moves.edit_restatement(bench, actor, session, body["text"])
    return _now(bench, session)


@router.post("/proposals/{session_id}/revise")
async def revise_proposal(
    bench: Bench, actor: Actor, session: TheSession, body: wire.MoveRequest
) -> wire.Proposed:
    """Has the restatement redone, submits the notes on the plan, or asks for adjustments to the result."""
    return _proposed(bench, session, await moves.revise(bench, actor, session, _wishes(body)))


@router.post("/proposals/{session_id}/plan")
async def generate_plan(
    bench: Bench, actor: Actor, session: TheSession, body: wire.MoveRequest
) -> wire.Proposed:
    return _proposed(bench, session, await moves.generate(bench, actor, session, _wishes(body)))


@router.get("/proposals/{session_id}/plan")
async def get_plan(
    bench: Bench, actor: Actor, session: TheSession, since: str | None = None
) -> wire.ProposalPlan:
    """It is compared with the checkpoint `since`, or else with what the user last read."""
    return plan_view(await plans.read_plan(bench, actor, session, since))


@router.post("/proposals/{session_id}/read")
async def mark_plan_read(
    bench: Bench, actor: Actor, session: TheSession, body: wire.PlanRead
) -> wire.Proposal:
    await plans.mark_read(bench, actor, session, body["checkpoint"])
    return _now(bench, session)


@router.post("/proposals/{session_id}/notes", status_code=201)
async def add_plan_note(
    bench: Bench, actor: Actor, session: TheSession, body: wire.PlanNoteRequest
) -> wire.PlanNote:
    where = body.get("file"), body.get("line"), body.get("quote")
    return note_view(await notes.add_note(bench, actor, session, body["text"], *where))


@router.patch("/proposals/{session_id}/notes/{note_id}")
async def edit_plan_note(
    bench: Bench, actor: Actor, session: TheSession, note_id: str, body: wire.PlanNoteEdit
) -> wire.PlanNote:
    return note_view(await notes.edit_note(bench, actor, session, note_id, body["text"]))


@router.delete("/proposals/{session_id}/notes/{note_id}")
async def remove_plan_note(bench: Bench, actor: Actor, session: TheSession, note_id: str) -> wire.PlanNote:
    """Returns it as it was."""
    return note_view(await notes.remove_note(bench, actor, session, note_id))


@router.post("/proposals/{session_id}/execute")
async def execute_proposal(
    bench: Bench, actor: Actor, session: TheSession, body: wire.MoveRequest
) -> wire.Proposed:
    return _proposed(bench, session, await moves.execute(bench, actor, session, _wishes(body)))


@router.post("/proposals/{session_id}/split")
async def split_proposal(
    bench: Bench, actor: Actor, session: TheSession, body: wire.SplitRequest
) -> wire.Proposal:
    """Makes a task of each section of tasks.md that has open steps."""
    after = {each["number"]: each["after"] for each in body.get("sections", ())}
    await splitting.split(bench, actor, session, after, force=body.get("force", False))
    return _now(bench, session)


@router.post("/proposals/{session_id}/retry")
async def retry_proposal(
    bench: Bench, actor: Actor, session: TheSession, body: wire.MoveRequest
) -> wire.Proposed:
    return _proposed(bench, session, await moves.retry(bench, actor, session, _wishes(body)))


@router.post("/proposals/{session_id}/archive")
async def archive_proposal(
    bench: Bench, actor: Actor, session: TheSession, body: wire.ArchiveRequest
) -> wire.Proposal:
    await archiving.archive(bench, actor, session, force=body.get("force", False))
    return _now(bench, session)


def _idea(body: wire.PreviewRequest | wire.IdeaRequest) -> start.Idea:
    where = body.get("project"), body.get("folder")
    quick_requests, scope = tuple(body.get("quick_requests", ())), scope_of(body.get("scope"))
    return start.Idea(body["name"], body["request"], *where, quick_requests, scope)


def _wishes(body: wire.MoveRequest) -> moves.Wishes:
    return moves.Wishes(
        body.get("text"), body.get("agent"), body.get("force", False), body.get("environment")
    )


def _now(bench: Workbench, session: Session) -> wire.Proposal:
    return proposal_view(bench, standing.standing_of(bench.read, session.id))


def _proposed(bench: Workbench, session: Session, notices: list[str]) -> wire.Proposed:
    return {"proposal": _now(bench, session), "notices": [as_unicode(each) for each in notices]}
