"""`roost doctor` for a client that has no shell: it sees what the login shell would."""

from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.doctor import Fact, examine
from roost.workbench.processes.environment import login_environment
from roost.workbench.vaults.find import sight, vaults_of


async def check_up(bench: Workbench, actor: User) -> list[Fact]:
    authorize(actor, "operate", None)
    facts = await examine(bench.home, "/", await login_environment(bench))
    return facts + await check_vaults(bench, actor)


async def check_vaults(bench: Workbench, actor: User) -> list[Fact]:
    """A broken one is only a warning: it holds up no launch that doesn't ask for it."""
    facts = []
    for vault in (each for each in vaults_of(bench, actor) if not each.is_own):
        name = f"vault {vault.name}"
        if problem := (await sight(bench.home, vault)).problem:
            facts.append(Fact(name, "warning", problem.message, problem.hint))
        elif failure := vault.refresh_failure:
            facts.append(Fact(name, "warning", failure, f"Then run `roost vault refresh {vault.name}`."))
        else:
            facts.append(Fact(name, "ok", vault.url or vault.path))
    return facts
