"""Projects, worktrees and checkpoints as the API shows them."""

from roost.model import changes, records
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.problems import problem_view
from roost.server.views.chains import chain_view
from roost.server.views.conflicts import conflict_view
from roost.server.views.lookups import Lookups
from roost.server.views.pull_requests import pull_request_view
from roost.server.views.repos import repo_view
from roost.wire import worktrees
from roost.workbench.checks.standing import standing_of
from roost.workbench.conflicts.standing import forecast_of
from roost.workbench.projects.absences import absence_of, missing_folder
from roost.workbench.repos.members import members_of
from roost.workbench.repos.standing import has_all_landed


class WorktreeViews(Lookups):
    def project(self, project: records.Project) -> worktrees.Project:
        first = next(iter(self._read.repositories.of(project.id)), None)
        return {
            "id": project.id,
            "name": project.name,
            "owner": self.person(project.owner_id),
            "shared": project.shared_with is not None,
            "path": project.path,
            "kind": "folder" if not first else "checkout" if first.user_checkout else "clone",
            "origin": first.origin if first else None,
            "ssh_key": first.ssh_key if first else None,
            "created_at": moment(project.created_at),
            "absence": problem_view(missing_folder(project)),
        }

    def worktree(self, worktree: records.Worktree) -> worktrees.Worktree:
        branch, base = self._branch_and_base(worktree.id)
        its_sessions, found = self._read.sessions.ids_in(worktree.top_id), self._in_force(worktree.project_id)
        checks, trial = standing_of(self.bench, worktree.id, found)
        pull_request, members = (
            self._read.pull_requests.latest(worktree.id),
            members_of(self._read, worktree.id),
        )
        return {
            "id": worktree.id,
            "name": worktree.name,
            "project": self._project(worktree.project_id).name,
            "owner": self.person(worktree.owner_id),
            "place": worktree.place,
            "path": worktree.path,
            "branch": branch,
            "base": base,
            **chain_view(self.bench, worktree.id),
            "borrowed": worktree.borrowed,
            "plain": worktree.borrowed and not self._read.checkouts.of(worktree.id),
            "checks": checks,
            "checks_reason": (trial.account or None)
            if trial and checks != "stale"
            else found.reason
            if checks == "none"
            else None,
            "check_run": trial.number if trial else None,
            "landed": has_all_landed(self.bench, worktree.id),
            "parent": worktree.parent_id,
            "repos": list(map(self.repo, (worktree, *members))) if members else [],
            "conflicts": [
                conflict_view(each, self.project_name(worktree.project_id))
                for each in self._standing(worktree.project_id)
                if worktree.id in each.conflict.parties
            ],
            "forecast_problem": forecast_of(self.bench, worktree.project_id).unknown.get(worktree.id),
            "pull_request": pull_request_view(self._read, pull_request) if pull_request else None,
            "sessions": [key for key, _ in its_sessions],
            "live": sum(is_live for _, is_live in its_sessions),
            "created_at": moment(worktree.created_at),
            "absence": problem_view(absence_of(self.bench, self._project(worktree.project_id), worktree)),
        }

    def repo(self, worktree: records.Worktree) -> worktrees.Repo:
        return repo_view(
            self.bench, worktree, self._in_force(worktree.project_id), *self._branch_and_base(worktree.id)
        )

    def checkpoint(self, checkpoint: records.Checkpoint) -> worktrees.Checkpoint:
        snapshot = next(iter(checkpoint.snapshots.values()))
        return {
            "id": checkpoint.id,
            "commit": snapshot.commit,
            "tree": snapshot.tree,
            "head": snapshot.head,
            "reason": checkpoint.reason,
            "session": checkpoint.session_id,
            "left_out": left_out_of(snapshot),
            "created_at": moment(checkpoint.created_at),
        }


def left_out_of(snapshot: changes.Snapshot) -> list[worktrees.LeftOut]:
    return [{"path": as_unicode(left.path), "reason": left.reason} for left in snapshot.left_out]
