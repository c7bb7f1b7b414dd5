"""Keeping the terminal output of all ended processes within one limit. The oldest goes first."""

import asyncio
from contextlib import suppress

from roost.holder import shedding
from roost.holder.record import Record
from roost.workbench.bench import Workbench, log


async def trim_records(bench: Workbench, limit: int) -> int:
    """Returns how many bytes of output went. Sizes are stored last, so this frees space on a full disk."""
    stored = await bench.store.read_apart(lambda db: db.holdings.kept_output())
    sizes = {}
    for key, known in stored.items():
        if (size := await _take_stock(bench, key) if known is None else known) is not None:
            sizes[key] = size
    before = total = sum(sizes.values())
    for key, size in sizes.items():
        if total <= limit:
            break
        try:
            room = max(size - (total - limit), 0)
            sizes[key] = await asyncio.to_thread(shedding.shed_output, _record(bench, key), room)
        except OSError as error:
            log.warning("Can't trim the output of %s: %s", key, error)
        total -= size - sizes[key]
    if changed := {key: size for key, size in sizes.items() if size != stored[key]}:
        async with bench.store.write(quietly=True) as db:
            db.holdings.note_output(changed)
    return before - total


async def _take_stock(bench: Workbench, process_id: str) -> int | None:
    """Once for each record. None while it may still be written to."""
    process, record = bench.read.processes.find(id=process_id), _record(bench, process_id)
    if not process or (process.incarnation is not None and bench.can_reach(process)):
        return None  # the copy follows the workspace's own

    def take_stock() -> int | None:
        if record.is_held():
            return None
        with suppress(OSError):  # it takes room for a copy
            shedding.drop_old_screens(record)
        return shedding.output_size(record)

    try:
        return await asyncio.to_thread(take_stock)
    except OSError as error:
        log.warning("Can't measure the output of %s: %s", process_id, error)
        return None


def _record(bench: Workbench, process_id: str) -> Record:
    return Record(bench.host.address(process_id).record)
