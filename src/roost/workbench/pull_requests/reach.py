"""Reaching a remote, and its forge, as the user."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from roost.git.pushing import Remote
from roost.model.settings import Settings

T = TypeVar("T")


async def with_credentials(remote: Remote, settings: Settings, work: Callable[[Remote], T]) -> T:
    return await asyncio.to_thread(work, remote)
