"""What the views of one request look up again and again."""

from functools import cache

from roost.model.text import as_unicode
from roost.wire.persons import Person
from roost.workbench.bench import Workbench
from roost.workbench.conflicts.standing import standing_in
from roost.workbench.trust.in_force import in_force


class Lookups:
    """Lives for one request, so a listing looks each project and worktree up once."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self._read = read = bench.read
        self._project = cache(lambda key: read.projects.get(id=key))
        self._user = cache(lambda key: read.users.find(id=key))
        self._in_force = cache(lambda key: in_force(bench, self._project(key)))
        self._worktree = cache(lambda key: read.worktrees.get(id=key))
        self._standing = cache(lambda key: standing_in(bench, key))
        self._branch_and_base = cache(self._find_branch_and_base)

    def project_name(self, project_id: str) -> str:
        return self._project(project_id).name

    def person(self, user_id: str) -> Person:
        user = self._user(user_id)
        return {"id": user_id, "name": user.name if user else user_id}

    def _find_branch_and_base(self, worktree_id: str) -> tuple[str | None, str | None]:
        """The branch that it was last seen on: an agent or the user may have switched."""
        checkout = next(iter(self._read.checkouts.of(worktree_id)), None)
        if not checkout:
            return None, None
        latest = self._read.checkpoints.latest(worktree_id)
        branch = (latest and latest.snapshots[checkout.id].branch) or checkout.branch
        return branch and as_unicode(branch), checkout.base
