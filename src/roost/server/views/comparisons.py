"""Comparisons as the API shows them."""

from collections.abc import Mapping

from roost.model.comparisons import Comparison, Contender
from roost.model.times import moment
from roost.server.views.records import Views
from roost.server.views.reports import check_run_view
from roost.server.views.review import changed_file_view
from roost.wire import comparisons as wire
from roost.workbench.compare.find import session_of
from roost.workbench.compare.results import Difference, Findings
from roost.workbench.compare.standing import state_of


def listed_view(view: Views, comparison: Comparison) -> wire.ListedComparison:
    task = view.bench.read.tasks.find(id=comparison.task_id)
    return {
        "id": comparison.id,
        "project": view.project_name(comparison.project_id),
        "owner": view.person(comparison.owner_id),
        "title": comparison.title,
        "task": task.key if task else None,
        "state": state_of(view.bench.read, comparison),
        "picked": comparison.choice.letter if comparison.choice else None,
        "agents": [each.agent for each in comparison.contenders],
        "created_at": moment(comparison.created_at),
    }


def comparison_view(view: Views, comparison: Comparison, findings: Mapping[str, Findings]) -> wire.Comparison:
    read, choice = view.bench.read, comparison.choice
    task = read.tasks.find(id=comparison.task_id)
    operation = read.operations.find(number=choice.operation, state="done") if choice else None
    return {
        **listed_view(view, comparison),
        "base": comparison.base,
        "commit": comparison.commit,
        "done_when": list(task.details.done_when) if task else [],
        "contenders": [
            _contender(view, each, findings.get(each.session_id or "", Findings()))
            for each in comparison.contenders
        ],
        "operation": operation.number if operation else None,
    }


async def difference_view(difference: Difference) -> wire.Difference:
    entries = await difference.trees.entries()
    return {
        "folder": difference.folder,
        "worktree_id": difference.worktree.id,
        "old": difference.trees.old,
        "new": difference.trees.new,
        "files": [changed_file_view(path, entry, [], viewed=False) for path, entry in entries.items()],
    }


def _contender(view: Views, contender: Contender, found: Findings) -> wire.Contender:
    session, size = session_of(view.bench.read, contender), found.size
    is_gone = contender.session_id and not session
    return {
        "letter": contender.letter,
        "agent": contender.agent,
        "problem": contender.problem or ("Its session is gone." if is_gone else None),
        "session": view.session(session) if session else None,
        "checks": found.checks,
        "check_run": check_run_view(view.bench, found.trial) if found.trial else None,
        "size": {"files": size.files, "added": size.added, "removed": size.removed} if size else None,
    }
