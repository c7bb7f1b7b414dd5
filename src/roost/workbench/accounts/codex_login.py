"""A person's Codex login. The server alone has its refresh token, and renews it with no Codex installed."""

import asyncio

from roost.agents.chatgpt import ChatGptLogin
from roost.model.account_settings import CODEX_TOKEN_URL, RENEW_MINUTES, RENEWAL_TIMEOUT
from roost.model.accounts import CODEX, Credential
from roost.workbench.accounts.keeping import mask
from roost.workbench.bench import Workbench, log

_REFUSALS = (400, 401)


def turn_to_change(bench: Workbench, user_id: str) -> asyncio.Lock:
    return bench.lock(f"Codex login of {user_id}")


async def fresh_login(bench: Workbench, user_id: str) -> ChatGptLogin | None:
    """None if there is none, or it has ended."""
    if not bench.read.credentials.find(owner_id=user_id, kind="provider", name=CODEX):
        return None
    # A launch that is called off must not drop the answer, which has the only refresh token that works.
    login = await asyncio.shield(bench.in_background(_renewed_if_due(bench, user_id)))
    return None if not login or 0 < login.ends_at < bench.now() else login


async def _renewed_if_due(bench: Workbench, user_id: str) -> ChatGptLogin | None:
    async with turn_to_change(bench, user_id):
        credential = bench.read.credentials.find(owner_id=user_id, kind="provider", name=CODEX)
        if not credential or not (
            login := ChatGptLogin.in_text(bench.key_file.decrypt(credential.stored) or "")
        ):
            return None
        is_due = 0 < login.ends_at < bench.now() + 60 * bench.settings.usable()[RENEW_MINUTES]
        return await _renew(bench, credential, login) if is_due and not credential.problem else login


async def _renew(bench: Workbench, credential: Credential, login: ChatGptLogin) -> ChatGptLogin:
    """If that fails, it serves until it ends."""
    import httpx

    settings = bench.settings.usable()
    try:
        async with await asyncio.to_thread(httpx.AsyncClient, timeout=settings[RENEWAL_TIMEOUT]) as client:
            answer = await client.post(settings[CODEX_TOKEN_URL], json=login.renewal())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("Can't renew the Codex login of %s: %r", credential.owner_id, error)
        return login
    renewed = login.renewed_by(answer.text, bench.now()) if answer.is_success else None
    async with bench.store.write() as db:
        if renewed:
            db.credentials.change(credential, stored=bench.key_file.encrypt(renewed.text))
            mask(bench, db, credential, renewed.lent_tokens)
        elif answer.status_code in _REFUSALS:
            db.credentials.change(credential, problem="OpenAI refused to renew it.")
        else:
            log.warning("Can't renew the Codex login of %s: %s", credential.owner_id, answer.status_code)
    bench.masks.refresh()
    return renewed or login
