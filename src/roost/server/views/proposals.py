"""Proposals as the API shows them."""

from roost.model import openspec
from roost.model.proposals import Annotation, Progress, lacking_parts
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.views.scope import scope_view
from roost.server.views.transcripts import picture_views
from roost.wire import proposals as wire
from roost.workbench.bench import Workbench
from roost.workbench.proposals.plans import Reading, reading_order
from roost.workbench.proposals.splitting import tasks_of
from roost.workbench.proposals.standing import Standing
from roost.workbench.repos.standing import has_all_landed


def progress_view(progress: Progress) -> wire.ProposalProgress:
    problem = progress.problem
    return {
        "stage": progress.stage,
        "problem": {"message": problem.message, "hint": problem.hint} if problem else None,
        "ticked": progress.ticked,
        "steps": progress.steps,
    }


def proposal_view(bench: Workbench, standing: Standing) -> wire.Proposal:
    db, session, proposal = bench.read, standing.session, standing.proposal
    archive = proposal.archiving if proposal.is_archived else None
    return {
        "id": session.id,
        "number": session.number,
        "name": proposal.name,
        **progress_view(standing.progress),
        "project": db.projects.get(id=session.project_id).name,
        "worktree": db.worktrees.get(id=session.worktree_id).name,
        "worktree_id": session.worktree_id,
        "folder": archive.folder if archive else openspec.folder_of(proposal.change),
        "request": proposal.request,
        "images": picture_views(session.id, proposal.pictures),
        "quick_requests": list(proposal.quick_requests),
        "scope": scope_view(session.scope),
        "agents": {
            "optimizing": proposal.agents["optimizing"],
            "generating": proposal.agents["generating"],
            "executing": proposal.agents["executing"],
        },
        "restatement": proposal.restatement,
        "lacks": lacking_parts(proposal.restatement) if proposal.restatement else [],
        "rounds": [
            {"number": number, "checkpoint": f"c{each.checkpoint}", "at": moment(each.at)}
            for number, each in enumerate(proposal.rounds, 1)
        ],
        "notes": [note_view(note) for note in db.annotations.of(session.id)],
        "caught": list(proposal.caught),
        "tasks": [
            {"key": task.key, "title": task.details.title, "status": task.status, "section": section}
            for section, task in tasks_of(db, standing).items()
        ],
        "landed": has_all_landed(bench, session.worktree_id),
        "moves": list(standing.moves),
        "since": moment(standing.progress.since),
        "created_at": moment(session.created_at),
    }


def note_view(note: Annotation) -> wire.PlanNote:
    return {
        "id": note.id,
        "file": note.file,
        "line": note.line,
        "quote": note.quote,
        "text": note.text,
        "round": note.round,
        "created_at": moment(note.created_at),
    }


def plan_view(reading: Reading) -> wire.ProposalPlan:
    plan, earlier = reading.plan, reading.earlier
    now = plan.files if plan else {}
    before = earlier.files if earlier else now
    return {
        "checkpoint": plan.checkpoint.id if plan else None,
        "since": earlier.checkpoint.id if earlier else None,
        "files": [
            _file(path, now.get(path), before.get(path))
            for path in sorted({*now, *before}, key=reading_order)
        ],
        "sections": [_section(each) for each in (plan.sections if plan else ())],
        "faults": [
            {
                "path": as_unicode(each.path),
                "line": each.line,
                "message": as_unicode(each.message),
                "hint": as_unicode(each.hint),
            }
            for each in reading.faults
        ],
    }


def _file(path: str, text: str | None, before: str | None) -> wire.PlanFile:
    shown: wire.PlanFile = {
        "path": as_unicode(path),
        "text": as_unicode(text or ""),
        "change": None,
        "before": None,
    }
    if text != before:
        shown["change"] = "added" if before is None else "removed" if text is None else "modified"
        shown["before"] = as_unicode(before or "")
    return shown


def _section(section: openspec.Section) -> wire.PlanSection:
    return {
        "number": section.number,
        "title": as_unicode(section.title),
        "after": list(section.after),
        "steps": [
            {"text": as_unicode(each.text), "done": each.done, "line": each.line} for each in section.steps
        ],
    }
