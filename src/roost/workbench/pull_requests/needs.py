"""The inbox's items for open pull requests. A push answers them."""

from collections.abc import Collection, Iterator
from zlib import crc32

from roost.model.inbox import Item, Need
from roost.model.inbox_items import item_for_pull_request
from roost.model.text import listed
from roost.workbench.bench import Workbench


def pull_request_items(bench: Workbench, projects: Collection[str]) -> Iterator[Item]:
    for found in bench.read.pull_requests.open():
        worktree = bench.read.worktrees.get(id=found.worktree_id)
        needs: list[tuple[Need, str, str]] = []
        if found.failures:
            needs.append(("ci_failed", f"{listed((job.name for job in found.failures), 5)} failed", ""))
        if found.review == "changes_requested" and found.reviewed_head == found.head:
            needs.append(("changes_requested", "A reviewer asks for changes", found.review_key or ""))
        for kind, reason, occasion in needs if worktree.project_id in projects else []:
            key = f"{found.id}-p{crc32(f'{kind}{found.head}{occasion}'.encode()):x}"
            since = found.changed_at or found.created_at
            yield item_for_pull_request(key, kind, worktree, f"{reason} in #{found.number}", since)
