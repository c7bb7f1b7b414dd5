"""Reports and usage as the API shows them."""

from roost.model import changes, reports, tasks, usage
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.model.trials import Trial
from roost.wire import reports as wire
from roost.wire.checks import CheckRun
from roost.wire.worktrees import FileChange
from roost.workbench.bench import Workbench
from roost.workbench.checks.standing import as_one, tree_of


def report_view(bench: Workbench, report: reports.Report) -> wire.Report:
    claim, trials = report.claim, bench.read.trials.of(report_number=report.number)[::-1]
    images = bench.read.images.of(report.session_id, report_number=report.number)
    return {
        "number": report.number,
        "session": report.session_id,
        "outcome": claim.outcome,
        "summary": claim.summary,
        "criteria": [
            {"item": c.item, "text": c.text, "verdict": c.verdict, "note": c.note} for c in claim.criteria
        ],
        "images": [image_view(bench, image) for image in images],
        "verify": claim.verify,
        "questions": list(claim.questions),
        "details": claim.details,
        "links": [{"url": link.url, "title": link.title} for link in claim.links],
        "follow_ups": list(claim.follow_ups),
        "files": [file_view(file) for file in report.files or ()],
        "files_known": report.files is not None,
        "checkpoint": f"c{report.checkpoint}" if report.checkpoint else None,
        "checks": _checks_of_a_report(bench, trials) if trials else None,
        "feedback": [
            {"kind": each.kind, "text": each.text, "at": moment(each.at)} for each in report.feedback
        ],
        "created_at": moment(report.created_at),
    }


def _checks_of_a_report(bench: Workbench, trials: list[Trial]) -> CheckRun:
    """Its last run: one follows each move along a chain."""
    trials = [each for each in trials if each.created_at == trials[-1].created_at]
    is_stale = any(each.tree != tree_of(bench, each.worktree_id) for each in trials)
    return {**check_run_view(bench, as_one(bench.read, trials)), "stale": is_stale}


def image_view(bench: Workbench, image: reports.Image) -> wire.Image:
    path = bench.home.path("images", image.file_name)
    return {"id": image.id, "caption": image.caption, "media_type": image.media_type, "path": path}


def step_views(steps: tuple[tasks.Step, ...]) -> list[wire.Step]:
    return [{"text": step.text, "done": step.done} for step in steps]


def usage_view(used: usage.Usage) -> wire.Usage:
    return {
        "tokens": used.tokens,
        "input": used.input,
        "cached": used.cached,
        "output": used.output,
        "cost": used.dollars,
        "working_seconds": used.working_seconds and round(used.working_seconds, 3),
        "models": list(used.models),
    }


def file_view(change: changes.FileChange) -> FileChange:
    return {
        "path": as_unicode(change.path),
        "old_path": change.old_path and as_unicode(change.old_path),
        "status": change.status,
        "added": change.added,
        "removed": change.removed,
    }


def check_run_view(bench: Workbench, trial: Trial) -> CheckRun:
    return {
        "number": trial.number,
        "worktree": bench.read.worktrees.get(id=trial.worktree_id).name,
        "worktree_id": trial.worktree_id,
        "purpose": trial.purpose,
        "tree": trial.tree,
        "verdict": trial.verdict if trial.is_settled else "running",
        "stale": trial.purpose != "merge" and trial.tree != tree_of(bench, trial.worktree_id),
        "reason": trial.reason,
        "results": [
            {
                "name": each.check.name,
                "run": each.check.run,
                "dir": each.check.dir,
                "item": each.item,
                "state": each.state,
                "why": each.why,
                "seconds": each.seconds,
                "excerpt": each.excerpt,
                "process": each.process_id,
                "reused": each.reused,
            }
            for each in trial.results
        ],
        "warnings": list(map(as_unicode, trial.warnings)),
        "created_at": moment(trial.created_at),
    }
