"""`roost login`: a stranger asks for a token, which is worth nothing until a person approves."""

import asyncio
from typing import Literal

from roost.model.devices import Device, new_code, plain_code
from roost.model.errors import NotFound, TooOften
from roost.model.records import User, new_id
from roost.model.settings import PAIRING_LIFE, WAITING_LOGINS
from roost.model.text import one_line, short_time, title_from
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.doorway import WaitingLogin
from roost.workbench.tokens import digest_of, new_secret


def ask_to_log_in(bench: Workbench, name: str) -> tuple[WaitingLogin, str]:
    """Returns the token too. Nothing that a stranger sends reaches the disk."""
    settings, now, waiting = bench.settings.usable(), bench.now(), _unexpired(bench)
    if len(waiting) >= settings[WAITING_LOGINS]:
        wait = short_time(min(each.expires_at for each in waiting) - now + 1)
        raise TooOften("Too many logins are waiting for approval.", hint=f"Try again in {wait}.")
    token, name = new_secret(), one_line(title_from(name, 60)) if name.strip() else "A command line"
    login = WaitingLogin(new_code(), digest_of(token), name, now, now + settings[PAIRING_LIFE])
    waiting.append(login)
    return login, token


async def await_verdict(bench: Workbench, token: str) -> Device | Literal["waiting", "denied", "expired"]:
    """A later call for the same token ends this one, so a login holds one connection at most."""
    digest = digest_of(token)

    def unanswered() -> WaitingLogin | None:
        return next((each for each in _unexpired(bench) if each.digest == digest), None)

    if (login := unanswered()) and not login.is_denied:
        login.news.set()
        login.news = asyncio.Event()
        waits = [asyncio.create_task(each.wait()) for each in (login.news, bench.closing)]
        try:
            await asyncio.wait(waits, timeout=login.expires_at - bench.now(), return_when="FIRST_COMPLETED")
        finally:
            for each in waits:
                each.cancel()
    if device := bench.read.devices.find(digest=digest):
        return device
    if not (login := unanswered()):
        return "expired"
    return "denied" if login.is_denied else "waiting"


def find_login(bench: Workbench, actor: User, code: str) -> WaitingLogin:
    authorize(actor, "see", None)
    for login in _unexpired(bench):
        if plain_code(login.code) == plain_code(code) and not login.is_denied:
            return login
    raise NotFound(
        "No login is waiting with that code. It may have expired, or been answered.",
        hint="Check the code, or run `roost login` again.",
    )


async def approve(bench: Workbench, actor: User, code: str) -> Device:
    authorize(actor, "change", None)
    async with bench.store.write() as db:
        login, now = find_login(bench, actor, code), bench.now()
        device = Device(new_id(), actor.id, login.name, "cli", login.digest, now, now)
        db.devices.add(device)
        audit(db, now, actor, "device.added", actor, f"Approved the login of {device.name}")
    bench.doorway.logins[:] = (each for each in bench.doorway.logins if each is not login)
    login.news.set()
    log.info("Device %s signed in", device.id)
    return device


def deny(bench: Workbench, actor: User, code: str) -> None:
    authorize(actor, "change", None)
    login = find_login(bench, actor, code)
    login.is_denied = True
    login.news.set()


def _unexpired(bench: Workbench) -> list[WaitingLogin]:
    logins, now = bench.doorway.logins, bench.now()
    logins[:] = (each for each in logins if each.expires_at > now)
    return logins
