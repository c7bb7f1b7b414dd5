"""Which Agents are at a usage limit, and how far the others are from one."""

from roost.model.errors import Refusal
from roost.model.minding_settings import LIMIT_PAUSE, fallback_names
from roost.model.profiles import DEFAULT
from roost.model.quotas import Quota
from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.profiles import agent_named


def list_quotas(bench: Workbench, actor: User) -> list[Quota]:
    """Without what has reset since it was told."""
    authorize(actor, "see", None)
    guess = bench.settings.usable()[LIMIT_PAUSE]
    current = (quota.as_of(bench.now(), guess) for quota in bench.read.quotas.of(actor.id))
    return [quota for quota in current if quota.windows or quota.limit]


def quota_named(bench: Workbench, owner_id: str, agent_name: str) -> Quota:
    """Raises a `Refusal` if the name is of no harness or Agent that can be used."""
    owner = bench.read.users.get(id=owner_id)
    harness, profile = agent_named(bench, owner, agent_name or DEFAULT)
    name = profile.name if profile else harness
    known = bench.read.quotas.find(owner_id=owner.id, agent=name, harness=harness)
    return known or Quota(owner.id, name, harness)


def limited_until(bench: Workbench, owner_id: str, project_id: str, agent_name: str) -> float | None:
    """None for a name that is wrong, too: starting that one gives the better error."""
    try:
        quota = quota_named(bench, owner_id, agent_name)
    except Refusal:
        return None
    return quota.limited_until(bench.now(), bench.settings_in_background(project_id)[LIMIT_PAUSE])


def agent_to_start(bench: Workbench, owner_id: str, project_id: str, agent_name: str) -> str | None:
    """That one, or by the project's choice its first fallback that is at no limit."""
    if not limited_until(bench, owner_id, project_id, agent_name):
        return agent_name
    for name in fallback_names(bench.settings_in_background(project_id)):
        try:
            quota_named(bench, owner_id, name)
        except Refusal:
            continue
        if not limited_until(bench, owner_id, project_id, name):
            return name
    return None
