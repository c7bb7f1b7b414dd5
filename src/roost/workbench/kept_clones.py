"""Clones that roost keeps to read. Each has a folder of its own, for the clone and its address."""

import asyncio
import os

from roost.git import copies, folders
from roost.model.errors import refusal_for
from roost.model.records import new_id
from roost.model.settings import CLONE_TIMEOUT
from roost.workbench.bench import Workbench


async def make_clone(bench: Workbench, path: str, source: copies.Source) -> None:
    """It appears whole or not at all. What a crash leaves in `clones`, the next start clears away."""
    draft, timeout = bench.home.path("clones", new_id()), bench.settings.usable()[CLONE_TIMEOUT]

    def make() -> None:
        try:
            copies.clone(source, clone := os.path.join(draft, os.path.basename(path)), timeout)
            folders.write_whole(address_file(path), os.fsencode(source.url), 0o600)
            os.rename(clone, path)
        except OSError as error:
            raise refusal_for(error, path) from error
        finally:
            folders.remove(draft)

    await asyncio.to_thread(make)


def address_file(path: str) -> str:
    """It has the credentials, so it is outside what agents are granted."""
    return os.path.join(os.path.dirname(path), ".address")
