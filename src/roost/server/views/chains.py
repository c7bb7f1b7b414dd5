"""Chains as the API shows them."""

from roost.model.text import as_unicode
from roost.wire import chains as wire
from roost.workbench.bench import Workbench
from roost.workbench.chains.standing import chain_of, is_tended, layers_under, stands_on


def chain_view(bench: Workbench, worktree_id: str) -> wire.Chained:
    if not (chain := chain_of(bench, worktree_id)):
        return {"stands_on": [], "chain_problem": None}
    tasks = {layer.worktree_id: layer.task_id for layer in layers_under(bench, worktree_id)}
    snag = chain.snag if is_tended(bench, worktree_id, chain) else None
    return {
        "stands_on": [
            {"id": each.id, "name": each.name, "task": bench.read.tasks.get(id=tasks[each.id]).key}
            for each in stands_on(bench, worktree_id)
        ],
        "chain_problem": as_unicode(f"{snag.message} {snag.hint}") if snag else None,
    }
