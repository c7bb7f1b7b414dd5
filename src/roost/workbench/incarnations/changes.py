"""An incarnation's changes of state, with what each does to its processes and sessions."""

from dataclasses import replace

from roost.model.activity import Ending
from roost.model.course import Evidence
from roost.model.happenings import Troubled
from roost.model.records import Process
from roost.model.text import as_unicode, one_line
from roost.model.workspaces import Condition, Incarnation, IncarnationState
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.happenings import Grounds, happen
from roost.workbench.incarnations.standing import tenancy_of
from roost.workbench.processes.status import apply_events, seen_to_end
from roost.workbench.repos.members import with_members

_LONGEST_REASON = 1000  # characters


def worded(what: str, condition: Condition) -> str:
    """A sentence of roost's, and then the place's."""
    return f"{what} {one_line(as_unicode(condition.reason))[:_LONGEST_REASON]}".strip()


def move(
    bench: Workbench, db: Queries, incarnation: Incarnation, state: IncarnationState, reason: str = ""
) -> Incarnation:
    return db.incarnations.change(incarnation, state=state, since=bench.now(), reason=reason)


def tell(
    bench: Workbench, db: Queries, doer: Doer, what: str, incarnation: Incarnation, reason: str = ""
) -> None:
    worktree = db.worktrees.get(id=incarnation.worktree_id)
    announce(db, bench.now(), doer, what, worktree, incarnation=incarnation.number, reason=reason)


def trouble(bench: Workbench, db: Queries, session_id: str, reason: str | None) -> None:
    """None: it is over."""
    evidence = Evidence("roost", reason or "Its workspace can be reached again")
    grounds = Grounds(evidence, "its workspace went out of reach")
    session = happen(db, bench.now(), "roost", session_id, Troubled(reason), grounds)
    announce(db, bench.now(), "roost", "session.workspace", session, reason=reason)


def let_go(
    bench: Workbench, db: Queries, last: Incarnation, state: IncarnationState = "closing", why: str = ""
) -> Incarnation:
    """Whatever runs in it is lost, for that reason. Returns the next one."""
    last = db.incarnations.get(worktree_id=last.worktree_id, number=last.number)
    move(bench, db, last, state)
    for each in with_members(db, db.worktrees.get(id=last.worktree_id)):
        bench.checkpoint_failures.pop(each.id, None)
        bench.checkpoints_owed.discard(each.id)
    for process in _live_in(db, last):
        ending = seen_to_end(bench.now(), Ending("lost"), why)
        apply_events(db, process, [ending], bench.masks.of_worktree(process.worktree_id))
        _tell_its_session(bench, db, process, why)
        _hang_up(bench, process)
    return db.incarnations.add(
        replace(last, number=last.number + 1, state="due", since=bench.now(), reason="")
    )


async def look(bench: Workbench, last: Incarnation) -> Incarnation:
    """Ask the place about one that has opened, and return the last one. The caller holds its lock."""
    condition = await tenancy_of(bench, last).condition()
    reason = worded("Its workspace can't be reached.", condition)
    if condition.is_over:
        async with bench.store.write() as db:
            tell(
                bench, db, "roost", "workspace.lost", last, why := worded("Its workspace is gone.", condition)
            )
            return let_go(bench, db, last, why=why)
    if condition.state == "up" and last.state == "unreachable":
        async with bench.store.write() as db:
            tell(bench, db, "roost", "workspace.reached", last)
            for process in _live_in(db, last):
                _tell_its_session(bench, db, process, None)
            return move(bench, db, last, "open")
    if condition.state != "up" and (last.state, last.reason) != ("unreachable", reason):
        async with bench.store.write() as db:
            tell(bench, db, "roost", "workspace.unreachable", last, reason)
            for process in _live_in(db, last):
                _tell_its_session(bench, db, process, reason)
                _hang_up(bench, process)
            return move(bench, db, last, "unreachable", reason)
    return last


def _live_in(db: Queries, incarnation: Incarnation) -> list[Process]:
    return [each for each in db.incarnations.processes_in(incarnation) if not each.ended]


def _tell_its_session(bench: Workbench, db: Queries, process: Process, reason: str | None) -> None:
    if session := db.sessions.find(id=process.session_id, process_id=process.id):
        trouble(bench, db, session.id, reason)


def _hang_up(bench: Workbench, process: Process) -> None:
    if followed := bench.followed.get(process.id):
        followed.link.hang_up()
