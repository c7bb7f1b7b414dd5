"""Keeping the logins of fenced agents fresh. They have no refresh token, so they can't do it themselves.

The login file can't be shared instead. Both harnesses replace it by a rename, so a mount of the file would go
stale, and a mount of its folder would let an agent plant hooks that run outside.
"""

import asyncio
from collections.abc import Mapping

from roost.agents.registry import adapter_of
from roost.model.errors import Refusal
from roost.model.records import Process
from roost.model.workspace_settings import SANDBOX_LOGIN
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench, log
from roost.workbench.homes.lodger import Lodger
from roost.workbench.processes.environment import login_environment
from roost.workbench.worktrees.workspace import workspace_of


async def keep_logins_fresh(bench: Workbench) -> None:
    of_the_shell: Mapping[str, str] = {}
    while True:
        for process in bench.read.processes.live():
            try:
                if not _has_a_lent_login(bench, process):
                    continue
                session = bench.read.sessions.get(id=process.session_id)
                if not (callers := callers_of(bench, session.owner_id, bench.environments.get(session.id))):
                    of_the_shell = of_the_shell or await login_environment(bench)
                    callers = {**of_the_shell, **session.environment.values}
                workspace = workspace_of(bench, bench.read.worktrees.get(id=process.worktree_id))
                harness = adapter_of(process.harness or "")
                await Lodger.of(bench, workspace, harness, session, callers).renew_login()
            except Exception as error:
                log.error("The login of %s: %s", process.id, error, exc_info=not isinstance(error, Refusal))
        await asyncio.sleep(bench.settings.usable()[SANDBOX_LOGIN])


def _has_a_lent_login(bench: Workbench, process: Process) -> bool:
    has_login = process.harness and adapter_of(process.harness).facts.login_files
    return bool(has_login) and bench.can_reach(process) and not bench.place_of(process).local
