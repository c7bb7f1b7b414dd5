"""Reading what a process printed."""

from collections.abc import AsyncIterator
from functools import partial

from roost.holder.plain_text import PlainText
from roost.model.dashboard_settings import SCREEN_LOOK
from roost.model.errors import NotFound, Refusal
from roost.model.masking import MaskedStream
from roost.model.records import Process, Session, User
from roost.places.holder_link import NeverStarted
from roost.places.place import Stream
from roost.workbench.access import authorize_in, authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.events import until


def processes_of(bench: Workbench, actor: User, session: Session) -> list[Process]:
    authorize_in(bench, actor, "see", session.project_id)
    return bench.read.processes.of(session.id)


async def read_logs(bench: Workbench, actor: User, session: Session, *, follow: bool) -> AsyncIterator[str]:
    """The output of each of the session's own processes in turn, as plain text."""
    its_own = [process for process in processes_of(bench, actor, session) if process.kind != "shell"]
    for process in its_own:
        try:
            async for text in read_output(bench, process, follow=follow):
                yield text
        except NeverStarted:
            if process is its_own[-1]:
                raise
            yield "[roost: the record of an earlier process is gone]\n"


async def read_output(bench: Workbench, process: Process, *, follow: bool) -> AsyncIterator[str]:
    if _never_ran(process):
        return
    plain, masked = PlainText(), MaskedStream()
    mask = partial(bench.masks.of_worktree, process.worktree_id)
    async for output in bench.holder(process, to_read=True).output(follow=follow):
        if text := masked.feed(mask(), plain.feed(output)):
            yield text
    yield masked.feed(mask(), plain.finish()) + masked.release(mask())


async def read_screen(bench: Workbench, actor: User, session: Session, *, styled: bool = False) -> str:
    ran = [p for p in processes_of(bench, actor, session) if p.kind != "shell" and not _never_ran(p)]
    screen = await bench.holder(ran[-1], to_read=True).screen(styled=styled) if ran else ""
    return bench.masks.of_worktree(session.worktree_id).text(screen)


async def follow_screen(
    bench: Workbench, actor: User, session: Session, *, styled: bool
) -> AsyncIterator[str]:
    """Output makes no event, so a live screen is looked at again and again for as long as someone reads."""

    def running() -> tuple[str | None, bool]:
        now = bench.read.sessions.get(id=session.id)
        return now.process_id, now.live

    def differs_from(before: tuple[str | None, bool]) -> bool:
        return running() != before

    shown = None
    while True:
        _, is_live = before = running()
        try:
            text = await read_screen(bench, actor, session, styled=styled)
        except Refusal as refusal:  # the next process may have a screen again
            text = str(refusal)
        if text != shown:
            yield (shown := text)
        pause = bench.settings.usable()[SCREEN_LOOK] if is_live else None
        await until(bench, partial(differs_from, before), pause)


def find_process(bench: Workbench, actor: User, process_id: str, *, to_steer: bool = False) -> Process:
    """A shell or an editor is no part of a session, so only its owner may even read it."""
    process = bench.read.processes.find(id=process_id)
    worktree = bench.read.worktrees.get(id=process.worktree_id) if process else None
    if not process or not worktree or worktree.project_id not in visible_projects(bench, actor):
        raise NotFound(f"There is no process {process_id}.", hint="`roost show ID` lists a session's.")
    if process.kind in ("shell", "editor"):
        authorize_steering(bench, actor, worktree)
    elif to_steer:
        authorize_steering(bench, actor, bench.read.sessions.find(id=process.session_id) or worktree)
    return process


async def dial_terminal(bench: Workbench, actor: User, process_id: str) -> Stream:
    """A connection to a holder, for a client that can't reach it directly."""
    process = find_process(bench, actor, process_id, to_steer=True)
    return await bench.dial(process)


def _never_ran(process: Process) -> bool:
    return bool(process.ended and process.ended.how == "failed")
