"""Which sessions the changes in a granted folder concern, and telling the user."""

import asyncio
import math
from collections.abc import Collection, Sequence

from roost.model.inbox import Item
from roost.model.inbox_items import item_for_writes
from roost.model.records import Session
from roost.model.transcript import Summary
from roost.model.vaults import overlap
from roost.model.writes import MOST_FILES_KEPT, FileChange, Suspect, Write, apportion
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.transcripts.outline import add_notice

_MOST_RUNS = 200  # between two looks; there is more than one only if the server was away


async def findings(bench: Workbench, folder: str, changes: Sequence[FileChange], since: float) -> list[Write]:
    """`since` is when the folder was last looked at."""
    if not changes:
        return []
    db, now = bench.read, bench.now()

    def suspect(session: Session, *, may_edit: bool) -> Suspect:
        return Suspect(session.number, may_edit, runs_of(db, session, since, _MOST_RUNS))

    watches = db.watches.all(path=folder)
    suspects = {
        **{each.id: suspect(each, may_edit=True) for each in _at_work_in(db, folder, since)},
        **{
            w.session_id: suspect(db.sessions.get(id=w.session_id), may_edit=w.grant.editable)
            for w in watches
        },
    }

    def apportioned() -> list[Write]:
        writes = []
        for watch in watches:
            others = [each for key, each in suspects.items() if key != watch.session_id]
            # What is older than the watch was there before the session came.
            news = [c for c in changes if c.at >= watch.since or suspects[watch.session_id].was_running(c)]
            for blame, files, named in apportion(news, suspects[watch.session_id], others):
                kept = tuple(files[:MOST_FILES_KEPT])
                writes.append(
                    Write(UNNUMBERED, watch.session_id, now, watch.grant, blame, kept, len(files), named)
                )
        return writes

    return await asyncio.to_thread(apportioned)


def runs_of(db: Queries, session: Session, since: float, most: int) -> list[tuple[float, float]]:
    """When each began and ended, of its last that were not over by `since`."""
    if not session.harness:
        runs = [(each.started_at, each.ended_at or math.inf) for each in db.processes.of(session.id)]
    else:
        parts = (passage.part for passage in db.passages.last_of_kind(session.id, "summary", most))
        runs = [(part.at - part.seconds, part.at) for part in parts if isinstance(part, Summary)]
        if session.course.run_began is not None:
            runs.append((session.course.run_began, math.inf))
    return [run for run in runs if run[1] >= since]


def tell(db: Queries, write: Write) -> None:
    if not (session := db.sessions.find(id=write.session_id)):
        return
    write = db.writes.add(write)
    grant, files = write.grant, [file.path for file in write.files]
    about = {"kind": grant.kind, "name": grant.name, "blame": write.blame, "count": write.count}
    announce(db, write.at, "roost", "scope.written", session, summary=write.summary, files=files, **about)
    if write.blame != "unlikely":
        caveat = f" {write.caveat}" * (write.blame == "forbidden")
        add_notice(db, write.at, session, f"{write.summary}: {write.file_list}.{caveat}")


def write_items(bench: Workbench, projects: Collection[str]) -> list[Item]:
    """One for each session and folder, so a user who edits it during every run gets no pile of them."""
    groups: dict[tuple[str, str], list[Write]] = {}
    for write in bench.read.writes.forbidden(projects):
        groups.setdefault((write.session_id, write.grant.path), []).append(write)
    items = []
    for (session_id, _), writes in groups.items():
        session = bench.read.sessions.get(id=session_id)
        items.append(item_for_writes(writes, session, bench.read.tasks.find(id=session.task_id)))
    return items


def _at_work_in(db: Queries, folder: str, since: float) -> list[Session]:
    """Those whose worktree is the user's own folder, there."""
    worktrees = db.worktrees.ready([project.id for project in db.projects.all()])
    there = (each for each in worktrees if each.borrowed and overlap(each.path, folder))
    sessions = (
        session for key in dict.fromkeys(each.top_id for each in there) for session in db.sessions.of(key)
    )
    return [
        each for each in sessions if not each.options.readonly and (each.live or each.updated_at >= since)
    ]
