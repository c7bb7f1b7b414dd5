"""What the server keeps of a workspace besides checkpoints: its records and its agents' conversations."""

import asyncio
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from roost.agents.registry import adapter_of
from roost.git import folders
from roost.holder.record import Record
from roost.model.errors import Unreachable, refusal_for
from roost.model.incarnation_settings import COPY_MB
from roost.model.records import Process, Session
from roost.model.workspaces import Incarnation
from roost.places.place import Place
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.incarnations.mirror import Mirror
from roost.workbench.incarnations.standing import is_in_state, place_of

_OF_A_RECORD = ("journal", "output")  # its `files` are the launch's, and may hold a token


def home_in(place: Place) -> str:
    return place.environment({})["HOME"]


def conversations_of(bench: Workbench, worktree_id: str) -> Mirror:
    return Mirror(bench.home.path("conversations", worktree_id))


async def begin_record(bench: Workbench, process: Process) -> None:
    """So that one that is lost before the first copy has printed nothing, rather than never started."""
    record = Record(bench.host.address(process.id).record)
    try:
        await asyncio.to_thread(folders.write_whole, record.journal, b"", 0o600)
    except OSError as error:
        raise refusal_for(error, record.folder) from error


def note_conversation_folders(
    db: Queries, top_id: str, harness: str, environment: Mapping[str, str], home: str
) -> None:
    """For an agent that starts with that environment. Only what is below the private home is copied."""
    last = db.incarnations.last(top_id)
    assert last
    paths = (each.path(environment, "") for each in adapter_of(harness).facts.conversation_folders)
    inside = (path for path in map(posixpath.normpath, paths) if path.startswith(f"{home}/"))
    names = {*last.conversation_folders, *(path.removeprefix(f"{home}/") for path in inside)}
    db.incarnations.change(last, conversation_folders=tuple(sorted(names)))


async def copy_out(bench: Workbench, incarnation: Incarnation, complete: set[str] | None = None) -> None:
    """`complete` has the ids of the processes whose records need no more copies, and is added to."""

    def is_the_current_one() -> bool:
        return is_in_state(bench, incarnation, "open")

    place, room = place_of(bench, incarnation), bench.settings.usable()[COPY_MB] * 2**20
    complete = set() if complete is None else complete
    async with bench.lock(f"copying from {incarnation.worktree_id} {incarnation.number}"):
        now = bench.read.incarnations.again(incarnation)
        if now and now.conversation_folders and is_the_current_one():
            mirror = conversations_of(bench, incarnation.worktree_id)
            await mirror.pull(
                place.steward, home_in(place), now.conversation_folders, room, is_the_current_one
            )
        for process in bench.read.incarnations.processes_in(incarnation):
            if process.id not in complete:
                mirror = Mirror(bench.host.address(process.id).record)
                await mirror.pull(place.steward, process.address.record, _OF_A_RECORD, room)
                complete.update([process.id] if process.ended else [])


async def remove_record(bench: Workbench, process: Process) -> None:
    """And its copy."""
    if process.incarnation is None:
        await bench.place_of(process).steward.remove_folder(process.address.record)
        return
    if bench.can_reach(process):
        with suppress(Unreachable):  # it goes with its workspace
            await bench.place_of(process).steward.remove_folder(process.address.record)
    await bench.host.steward.remove_folder(bench.host.address(process.id).record)


async def has_lost_its_conversation(bench: Workbench, session: Session) -> bool:
    """Whether that was in an earlier workspace, and no file of it has come from there."""
    process = bench.read.processes.find(id=session.process_id)
    if not session.conversation or not process or bench.can_reach(process):
        return False
    home = home_in(bench.place_of(process))
    files = await asyncio.to_thread(conversations_of(bench, session.worktree_id).files)
    return not any(session.conversation in str(Path(home, each.path)) for each in files)
