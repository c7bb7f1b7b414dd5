"""One landing on its way, and the steps that both kinds share. Each is safe to repeat."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from roost.git import committing, diffs, hazards, repository
from roost.model.changes import Snapshot
from roost.model.errors import Guarded, Refusal
from roost.model.landing_words import commit_message
from roost.model.landings import Landing
from roost.model.records import Session, new_id
from roost.model.reports import Claim
from roost.model.settings import COMMIT_TIMEOUT, LARGE_FILE_MB
from roost.model.text import listed, title_from
from roost.model.trials import Purpose, Trial
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_point_now
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.checks.plan import begin_trial, plan_trial
from roost.workbench.events import announce, until
from roost.workbench.processes.errands import Errand, see_through, start_errand
from roost.workbench.pull_requests.claims import require_its_own
from roost.workbench.repos.trespass import require_outside_children
from roost.workbench.review.recipients import authors_in
from roost.workbench.setup.ready import make_ready_anew
from roost.workbench.variables.values import git_identity
from roost.workbench.worktrees.workspace import Workspace, open_workspace, workspace_of

_NOBODY = {
    f"GIT_{role}_{k}": v
    for role in ("AUTHOR", "COMMITTER")
    for k, v in (("NAME", "roost"), ("EMAIL", "roost@localhost"))
}
_LONGEST_SUBJECT = 72


def move(bench: Workbench, db: Queries, landing: Landing, **changes: Any) -> Landing:
    landing = db.landings.change(landing, **changes)
    if "state" in changes:
        doer, worktree = db.users.get(id=landing.owner_id), db.worktrees.get(id=landing.worktree_id)
        told = {"landing": landing.number, "state": landing.state, "reason": landing.reason}
        announce(db, bench.now(), "roost" if landing.automatic else doer, "landing.changed", worktree, **told)
    return landing


class CalledOff(Exception):
    """What a landing was begun for no longer holds."""


class Attempt:
    def __init__(
        self,
        bench: Workbench,
        landing: Landing,
        environment: Mapping[str, str],
        is_wanted: Callable[[], bool] | None = None,
    ) -> None:
        self.bench = bench
        self.landing = landing
        self.environment = environment
        self.actor = bench.read.users.get(id=landing.owner_id)
        self.worktree = bench.read.worktrees.get(id=landing.worktree_id)
        self.checkout = self.workspace.only_checkout()
        self.git_dir = self.checkout.git_dir
        self.timeout = self.workspace.settings[COMMIT_TIMEOUT]
        self.notices: list[str] = []
        self._is_wanted = is_wanted

    async def note(self, **changes: Any) -> None:
        async with self.bench.store.write() as db:
            self.store(db, **changes)

    def store(self, db: Queries, **changes: Any) -> None:
        self.landing = move(
            self.bench, db, self.landing, notices=tuple(dict.fromkeys(self.notices)), **changes
        )

    @property
    def workspace(self) -> Workspace:
        """Looked up each time, since a pod may be replaced while the landing goes on."""
        return workspace_of(self.bench, self.worktree)

    @property
    def title(self) -> str:
        session = self._session
        task = self.bench.read.tasks.find(id=session.task_id) if session else None
        usual = task.details.title if task else session.title if session else self.worktree.name
        terms = self.landing.terms
        return terms.title or title_from(terms.message or usual, _LONGEST_SUBJECT)

    @property
    def claim(self) -> Claim | None:
        report = self.bench.read.reports.latest(session_id=self._session.id) if self._session else None
        return report.claim if report else None

    async def look(self) -> tuple[Snapshot, str]:
        """The worktree's files and its branch, once it is fit to be landed."""
        for process in self.bench.read.processes.live(worktree_id=self.worktree.id, kind="commit"):
            await see_through(self.bench, process.id, self.timeout)  # of a landing that was cut off
        await make_ready_anew(self.bench, self.actor, self.worktree, self.environment)  # for its hooks
        name, now = self.worktree.name, await self._files()
        self.require_no_agent_at_work()
        await self._require_nothing_under_way()
        if not now.branch or not now.head:
            raise Refusal(f"{name} is on no branch with a commit.", hint="Run `git switch -c NAME` there.")
        if not self.workspace.place.local and now.branch != self.checkout.branch:
            await self._require_nobody_elses(now.branch)
        if now.left_out:
            self.notices.append(
                f"Left out: {listed(f'{each.path} ({each.reason})' for each in now.left_out)}."
            )
        return now, now.branch

    def require_still_wanted(self) -> None:
        """The queue and the checks take a while."""
        if self._is_wanted and not self._is_wanted():
            raise CalledOff

    def require_no_agent_at_work(self) -> None:
        working = [
            s for s in self.bench.read.sessions.of(self.worktree.id) if s.is_in_a_run and not s.course.reviews
        ]
        if working and not self.landing.terms.force:
            raise Guarded(
                f"The session {working[0].id} is still working in {self.worktree.name}.",
                hint="Wait for its turn to end, or land the files as they are with --force.",
            )

    async def require_harmless_change(self, now: Snapshot) -> str:
        """Returns where the change starts."""
        since = await fork_point_now(self.checkout, now)
        if not (changes := await asyncio.to_thread(diffs.changed_files, self.git_dir, since, now.tree)):
            raise Refusal(
                f"{self.worktree.name} has no change to land.", hint="`roost diff` shows a worktree's."
            )
        if not self.landing.terms.force:
            await require_outside_children(self.bench, self.actor, self.workspace, changes)
        gone_out = self.bench.read.landings.of(worktree_id=self.worktree.id)
        known = [
            since,
            *(
                each.commit
                for each in gone_out
                if each.commit and each.state in ("landed", "proposed", "pushed")
            ),
        ]
        largest = self.workspace.settings[LARGE_FILE_MB] * 2**20

        def find() -> list[str]:
            present = [commit for commit in known if repository.resolve(self.git_dir, commit)]
            return hazards.among_new_files(self.git_dir, present, now.commit, largest)

        if found := await asyncio.to_thread(find):
            if not self.landing.terms.force:
                raise Guarded(
                    f"{self.worktree.name} adds files that may not belong in the history: {listed(found)}.",
                    hint="Remove or ignore them, in its commits too, or land them with --force.",
                )
            self.notices.append(f"It adds {listed(found)}.")
        return since

    async def check(self, purpose: Purpose, since: str, commit: str, tree: str) -> Trial:
        bench = self.bench
        trial = await plan_trial(bench, self.actor, self.worktree, purpose, since, commit, tree)
        async with bench.store.write() as db:
            number = begin_trial(bench, db, self.actor, trial, self.environment).number
            self.store(db, state="checking", trial_number=number)
        await until(bench, lambda: bench.read.trials.get(number=number).is_settled)
        trial = bench.read.trials.get(number=number)
        self.notices += trial.warnings
        where = f" once it is merged into {self.landing.base}" * (purpose == "merge")
        if trial.verdict == "failed" and not self.landing.terms.force:
            raise Guarded(
                f"The checks of {self.worktree.name} fail{where}: {trial.account.removesuffix('.')}.",
                hint=f"See `roost check --show {number}`. Mend it, or land it all the same with --force.",
            )
        if trial.verdict != "passed":
            self.notices.append(
                f"{'Its checks fail' if trial.verdict == 'failed' else 'No check was run'}: {trial.account}"
            )
        return trial

    async def commit(self, now: Snapshot) -> tuple[str, str]:
        """Returns the commit and its tree, which a hook may have changed."""
        head = await self._signed(now)
        if await asyncio.to_thread(committing.tree_of, self.git_dir, head) != now.tree:
            await self._commit_in_its_place(head, now)
            head = await self._signed(await self._files())
            await self._files()
        tree = await asyncio.to_thread(committing.tree_of, self.git_dir, head)
        await self.note(commit=head, tree=tree)
        if tree != now.tree:  # a hook may have added files
            await self.require_harmless_change(replace(now, commit=head, tree=tree, head=head))
        return head, tree

    async def identity(self) -> dict[str, str]:
        if not (
            found := await git_identity(self.bench, self.worktree.project_id, self.git_dir, self.environment)
        ):
            self.notices.append("You have set no user.name and user.email, so the commit is in roost's name.")
        return found or _NOBODY

    @property
    def _session(self) -> Session | None:
        """The one whose work it is."""
        agents = authors_in(self.bench, self.worktree)
        return next((each for each in agents if each.course.hand_backs), agents[-1] if agents else None)

    async def _files(self) -> Snapshot:
        async with open_workspace(self.bench, self.worktree.id) as workspace:
            await workspace.require_folder()
            return (await take_checkpoint(self.bench, workspace, "change")).snapshots[self.checkout.id]

    async def _require_nobody_elses(self, branch: str) -> None:
        known = await asyncio.to_thread(repository.branches, self.git_dir)
        remote = await asyncio.to_thread(repository.remote_branch, self.git_dir, branch)
        if branch in known or remote:
            await require_its_own(self.bench, self.worktree, self.checkout, branch)

    async def _require_nothing_under_way(self) -> None:
        if what := await self.workspace.steward.under_way(self.checkout.path):
            raise Refusal(
                f"{self.worktree.name} is in the middle of a {what}.",
                hint="Finish or abort it, then land again.",
            )

    async def _commit_in_its_place(self, head: str, seen: Snapshot) -> None:
        """Its hooks are code that an agent may have written, and they may outlast the server."""
        key, message = new_id(), self.landing.terms.message or commit_message(self.title, self.claim)
        file = f"{self.workspace.place.address(key).private_folder}/message"
        errand = Errand(
            id=key,
            kind="commit",
            argv=("/bin/sh", "-c", committing.COMMIT_SCRIPT, "sh", head, seen.tree, file),
            folder=self.checkout.path,
            environment=self.environment,
            variables=await self.identity(),
            files={"message": message},
            with_start=lambda db: self.store(db, state="committing", committer=key, parent=head),
        )
        async with open_workspace(self.bench, self.worktree.id) as workspace:
            # The checks took a while. A commit would end a merge that began since, without what it brings.
            await self._require_nothing_under_way()
            now = (await take_checkpoint(self.bench, workspace, "change")).snapshots[self.checkout.id]
            if now.branch != seen.branch:
                raise Refusal(f"{self.worktree.name} has left {seen.branch} meanwhile.", hint="Land again.")
            await start_errand(self.bench, self.actor, workspace, errand)
        if (outcome := await see_through(self.bench, key, self.timeout)).why:
            raise Refusal(
                f"`git commit` {outcome.why}: {outcome.last_words}",
                hint=f"Mend what its hooks name, or commit by hand in `roost shell {self.worktree.name}`; "
                "then land again.",
            )

    async def _signed(self, now: Snapshot) -> str:
        """HEAD, signed if a landing made it. That is done here, since no place may have the user's key."""
        assert now.head
        last = next(
            (e for e in self.bench.read.landings.of(worktree_id=self.worktree.id) if e.committer), None
        )
        ended = self.bench.read.processes.get(id=last.committer).ended if last else None
        if not (last and last.parent and not last.commit and ended and ended.code == 0):
            return now.head
        twin = await asyncio.to_thread(
            committing.signed, self.git_dir, now.head, last.parent, self.environment, self.timeout
        )
        if twin:
            await self.workspace.place.lend(self.git_dir, [twin], self.checkout.id)
            await self.workspace.steward.replace_head(self.checkout.path, now.head, twin)
        return twin or now.head
