"""Connecting and removing a person's accounts with model providers."""

from roost.agents.chatgpt import ChatGptLogin
from roost.model.accounts import LONGEST_SECRET, checked_secret, provider_named
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.accounts.codex_login import turn_to_change
from roost.workbench.accounts.keeping import discard, keep
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import locates_settings

_MOST_ACCOUNTS = 20


async def connect_provider(bench: Workbench, actor: User, name: str, secret: str) -> None:
    """Agents get it when they next start. A Codex login is handed over: only the server may renew it now."""
    authorize(actor, "change", None)
    provider = provider_named(name)
    connected = (each.name for each in bench.read.credentials.of(actor.id, "provider"))
    if len({provider.name, *connected}) > _MOST_ACCOUNTS:
        raise Refusal(f"You have {_MOST_ACCOUNTS} accounts.", hint="Remove one first.")
    if provider.variable:
        if provider.variable.startswith("ROOST_") or locates_settings(provider.variable):
            raise Invalid(
                f"{provider.variable} holds no key.", hint="Name the variable for your provider's key."
            )
        key = checked_secret(secret, provider.title)
        await keep(bench, actor, "provider", provider.name, key, masked=[key])
        return
    if len(secret) > LONGEST_SECRET or not (login := ChatGptLogin.in_text(secret)):
        raise Invalid(
            "That is no Codex login with a ChatGPT account.",
            hint="Run `roost account connect codex`. For an API key, connect openai.",
        )
    async with turn_to_change(bench, actor.id):
        await keep(bench, actor, "provider", provider.name, login.text, masked=login.lent_tokens)


async def remove_provider(bench: Workbench, actor: User, name: str) -> None:
    authorize(actor, "change", None)
    provider = provider_named(name)
    async with turn_to_change(bench, actor.id):
        if not await discard(bench, actor, "provider", provider.name):
            raise NotFound(f"You have connected no {provider.title}.", hint="`roost account` lists yours.")
