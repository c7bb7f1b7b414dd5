"""Which of its owner's accounts an agent gets, and what is said when it has none."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from roost.agents.chatgpt import ChatGptLogin
from roost.agents.harness import HarnessFacts
from roost.model.access import is_machine_user
from roost.model.accounts import CODEX, PROVIDERS, provider_named
from roost.model.errors import Refusal
from roost.workbench.accounts.codex_login import fresh_login
from roost.workbench.accounts.keeping import secrets_of
from roost.workbench.bench import Workbench


@dataclass(frozen=True)
class Logins:
    keys: Mapping[str, str] = field(repr=False)  # by variable
    chatgpt: ChatGptLogin | None
    is_chosen: bool  # one of them is the account that the harness is to use, and no other


def accounts_for(
    bench: Workbench, user_id: str, facts: HarnessFacts, agents: Collection[str]
) -> dict[str, str]:
    """Their secrets, by provider. `agents` names an Agent's variables, which may hold a key of its own."""
    connected, use = secrets_of(bench, user_id, "provider"), facts.accounts
    if not use.one_of:
        return connected
    has_its_own = any(name in agents for name in use.variables)
    chosen = None if has_its_own else next((name for name in use.one_of if name in connected), None)
    return {name: secret for name, secret in connected.items() if name == chosen or name not in PROVIDERS}


async def logins_for(bench: Workbench, user_id: str, facts: HarnessFacts, agents: Collection[str]) -> Logins:
    accounts = accounts_for(bench, user_id, facts, agents)
    keys = {variable: key for name, key in accounts.items() if (variable := provider_named(name).variable)}
    chatgpt = await fresh_login(bench, user_id) if CODEX in accounts else None
    return Logins(keys, chatgpt, is_chosen=any(name in accounts for name in facts.accounts.one_of))


def require_account(bench: Workbench, user_id: str, facts: HarnessFacts, agents: Collection[str]) -> None:
    """Before a workspace is made for it. There the harness itself is asked."""
    if is_machine_user(user_id) or not facts.accounts.one_of:
        return
    if not accounts_for(bench, user_id, facts, agents) and set(agents).isdisjoint(facts.accounts.variables):
        raise no_account(facts)


def if_signed_out(user_id: str, facts: HarnessFacts, *, fenced: bool, is_idle: bool) -> Refusal | None:
    """None if it may start all the same. One that `is_idle` starts in a terminal, with no message."""
    if not is_machine_user(user_id):
        return None if is_idle and facts.accounts.signs_in_inside else no_account(facts)
    if fenced:
        return Refusal(f"{facts.title} has no login in the sandbox.", hint=facts.fenced_sign_in_hint)
    return Refusal(f"{facts.title} is not signed in.", hint=facts.sign_in_hint)


def no_account(facts: HarnessFacts) -> Refusal:
    commands = (f"`roost account connect {name}`" for name in facts.accounts.one_of or ["PROVIDER"])
    otherwise = (
        " Or launch it in a terminal with no prompt, and sign in there." * facts.accounts.signs_in_inside
    )
    return Refusal(
        f"{facts.title} runs on your own account, and you have connected none that works with it.",
        hint=f"Run {' or '.join(commands)}.{otherwise}",
    )
