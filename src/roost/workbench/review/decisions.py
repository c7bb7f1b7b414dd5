"""Accepting what a session handed back, or sending it back, whether or not it has a task."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from roost.model.errors import Refusal
from roost.model.exchanges import Message
from roost.model.happenings import Accepted
from roost.model.lifecycle import awaiting_a_pick
from roost.model.records import Session, User
from roost.model.tasks import Task
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.happenings import happen
from roost.workbench.review.anchors import place_for_an_agent
from roost.workbench.review.comments import comments_lock
from roost.workbench.review.sending import mark_sent
from roost.workbench.review.wording import spelled_out
from roost.workbench.tasks.review import Reply, bring_back, mark_done


@dataclass(frozen=True)
class Decision:
    session: Session
    ready: list[Task] = field(default_factory=list)  # dependants of its task that can now be started
    notices: list[str] = field(default_factory=list)


async def accept(bench: Workbench, actor: User, session: Session) -> Decision:
    authorize_steering(bench, actor, session)
    if session.contends:
        raise awaiting_a_pick(f"The session {session.id}", session)
    if task := bench.read.tasks.find(id=session.task_id):
        if task.status != "in_review":
            _require_finished(session)
        reviewed = await mark_done(bench, actor, task)
        return Decision(bench.read.sessions.get(id=session.id), reviewed.ready, reviewed.notices)
    async with bench.store.write() as db:
        _require_finished(db.sessions.get(id=session.id))
        return Decision(happen(db, bench.now(), actor, session.id, Accepted()))


async def send_back(
    bench: Workbench, actor: User, session: Session, reply: Reply, *, with_comments: bool
) -> Decision:
    """With comments, the agent gets the reply and all that are pending as one message."""
    authorize_steering(bench, actor, session)
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    task_lock = bench.lock(session.task_id) if session.task_id else nullcontext()
    async with comments_lock(bench, worktree.id), task_lock:
        pending = bench.read.comments.within(worktree.id, state="pending") if with_comments else []
        placed = await place_for_an_agent(bench, actor, pending)
        session = bench.read.sessions.get(id=session.id)
        _require_answerable(session)

        def along(db: Queries, message: Message | None) -> None:
            if placed:
                mark_sent(db, bench.now(), actor, session, placed, message)

        text = "\n\n".join(filter(None, [reply.text.strip(), spelled_out(placed)]))
        notices = await bring_back(bench, actor, session, replace(reply, text=text), along)
    return Decision(bench.read.sessions.get(id=session.id), notices=notices)


def _require_finished(session: Session) -> None:
    if session.stage not in ("finished", "done"):
        raise Refusal(
            f"The session {session.id} is {session.stage}, so nothing of it waits for review.",
            hint=f"Wait for it to hand back, or run `roost finish {session.id}`.",
        )


def _require_answerable(session: Session) -> None:
    if not session.harness and not session.outside:
        raise Refusal(
            f"The session {session.id} is a command, which takes no reply.",
            hint=f"`roost resume {session.id}` runs it again.",
        )
    if not session.course.hand_backs:
        raise Refusal(
            f"The session {session.id} has handed nothing back.",
            hint=f"Tell its agent with `roost send {session.id} TEXT`.",
        )
