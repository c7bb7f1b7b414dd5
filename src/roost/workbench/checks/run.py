"""Running the trials that are stored, a few at a time. One that a crash cut off goes on where it was."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from roost.git import scratch
from roost.model.errors import Refusal
from roost.model.project_file import Check
from roost.model.records import new_id
from roost.model.settings import CHECKS_AT_ONCE, FETCH_TIMEOUT, RETRY_DELAY
from roost.model.trials import SETUP, Result, Trial
from roost.store.queries import Queries
from roost.workbench.bench import Workbench, log
from roost.workbench.checks.settle import settle
from roost.workbench.events import announce
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.processes.errands import Errand, in_a_shell, see_through, start_errand
from roost.workbench.setup.copying import copy_in
from roost.workbench.trust.in_force import in_force
from roost.workbench.worktrees.workspace import open_workspace, workspace_of


async def keep_checking(bench: Workbench) -> None:
    busy: dict[str, asyncio.Task[None]] = {}  # by worktree id, since each has one scratch checkout
    while True:
        next_round = bench.rounds.next()
        busy = {key: task for key, task in busy.items() if not task.done()}
        for trial in reversed(bench.read.trials.of(is_settled=False)):
            if trial.worktree_id not in busy and len(busy) < bench.settings.usable()[CHECKS_AT_ONCE]:
                busy[trial.worktree_id] = bench.in_background(_see_to(bench, trial))
                busy[trial.worktree_id].add_done_callback(lambda _: bench.store.wake())
        await next_round.wait()


async def _see_to(bench: Workbench, trial: Trial) -> None:
    try:
        if trial.verdict == "running":
            trial = await _Running(bench, trial).to_its_verdict()
        await settle(bench, trial)
        bench.trial_environments.pop(trial.number, None)
    except Exception as error:
        log.error("The checks numbered %s: %s", trial.number, error, exc_info=not isinstance(error, Refusal))
        await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])


class _Running:
    def __init__(self, bench: Workbench, trial: Trial) -> None:
        self.bench = bench
        self.trial = trial
        self.workspace = workspace_of(bench, bench.read.worktrees.get(id=trial.worktree_id))
        self.checkout = self.workspace.only_checkout()
        self.folder = self.workspace.place.scratch_path(self.checkout.id)

    async def to_its_verdict(self) -> Trial:
        bench, reason = self.bench, None
        given = bench.trial_environments.get(self.trial.number) or bench.environments.get(
            self.trial.session_id or ""
        )
        try:
            environment = await environment_for_errands(bench, self.trial.worktree_id, given)
            if not any(each.process_id for each in self.trial.results):
                self._reuse_passes()
                if any(each.state == "waiting" for each in self.trial.results):
                    await self._check_out(environment)
            for index in range(len(self.trial.results)):
                if (
                    result := await self._run(index, environment)
                ).check.name == SETUP and result.state == "failed":
                    break
        except Refusal as refusal:
            reason = f"roost can't run them. {refusal}"
        except Exception as error:  # trying again would only keep the work waiting for ever
            log.exception("The checks numbered %s", self.trial.number)
            reason = f"roost can't run them, because of a bug of its own: {error!r}."
        results = tuple(
            replace(r, state="not_run") if r.state in ("waiting", "running") else r
            for r in self.trial.results
        )
        async with bench.store.write() as db:
            verdict = "failed" if reason or self.trial.failures else "passed"
            return db.trials.change(self.trial, results=results, verdict=verdict, reason=reason)

    def _reuse_passes(self) -> None:
        """Whoever asks for the checks outright wants them run."""
        trial = self.trial
        passes: dict[Check, Result] = {}
        for earlier in reversed(self.bench.read.trials.of(worktree_id=trial.worktree_id, tree=trial.tree)):
            if trial.purpose != "asked" and earlier.setup == trial.setup:
                passes |= {each.check: each for each in earlier.results if each.state in ("passed", "failed")}
        passes = {check: each for check, each in passes.items() if each.state == "passed"}
        waiting = [each.check for each in trial.results if each.state == "waiting"]
        if any(check not in passes for check in waiting):
            passes = {check: each for check, each in passes.items() if check.name != SETUP}
        results = (
            replace(passes[each.check], reused=True)
            if each.state == "waiting" and each.check in passes
            else each
            for each in trial.results
        )
        self.trial = replace(trial, results=tuple(results))

    async def _check_out(self, environment: Mapping[str, str]) -> None:
        await self.workspace.require_open()
        workspace, place = self.workspace, self.workspace.place
        git_dir, timeout = self.checkout.git_dir, workspace.settings[FETCH_TIMEOUT]
        await asyncio.to_thread(
            scratch.fetch_what_is_missing, git_dir, self.trial.commit, environment, timeout
        )
        lent = await place.lend(git_dir, [self.trial.commit], self.checkout.id)
        there = place.environment(environment)
        await workspace.steward.prepare_scratch(
            self.folder, lent, self.trial.commit, there, self.checkout.path
        )
        globs = in_force(self.bench, workspace.project).file.setup.copy
        await copy_in(self.bench, workspace, globs, self.folder, [])

    async def _run(self, index: int, environment: Mapping[str, str]) -> Result:
        bench, result = self.bench, self.trial.results[index]
        earlier = bench.read.processes.find(id=result.process_id) if result.state == "running" else None
        if result.state == "waiting" or (
            earlier and earlier.ended and earlier.ended.how in ("lost", "failed")
        ):
            result = await self._start(index, environment)
        if result.state == "running" and result.process_id:
            outcome = await see_through(bench, result.process_id, result.check.timeout)
            result = replace(result, state="failed" if outcome.why else "passed", **vars(outcome))
            async with bench.store.write() as db:
                self._store(db, index, result)
        return result

    async def _start(self, index: int, environment: Mapping[str, str]) -> Result:
        result = replace(self.trial.results[index], state="running", process_id=(key := new_id()))
        check, owner = result.check, self.bench.read.users.get(id=self.trial.owner_id)
        errand = Errand(
            id=key,
            kind="check",
            argv=in_a_shell(check.run, check.dir),
            folder=self.folder,
            environment=environment,
            variables={"ROOST_CHECK": check.name},
            with_start=lambda db: self._store(db, index, result),
        )
        async with open_workspace(self.bench, self.trial.worktree_id) as workspace:
            await start_errand(self.bench, owner, workspace, errand)
        return result

    def _store(self, db: Queries, index: int, result: Result) -> None:
        results = (*self.trial.results[:index], result, *self.trial.results[index + 1 :])
        self.trial = db.trials.change(self.trial, results=results)
        told = {"trial": self.trial.number, "check": result.check.name, "state": result.state}
        announce(db, self.bench.now(), "roost", "checks.progress", self.workspace.worktree, **told)
