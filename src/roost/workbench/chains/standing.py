"""What a worktree stands on, as far as the database knows."""

from collections.abc import Collection, Iterator, Sequence

from roost.model.chains import Chain, Layer
from roost.model.inbox import Item
from roost.model.inbox_items import item_for_chain
from roost.model.records import Worktree
from roost.model.tasks import Task
from roost.workbench.bench import Workbench
from roost.workbench.landing.landed import has_landed


def chain_of(bench: Workbench, worktree_id: str) -> Chain | None:
    return next((each.chain for each in bench.read.checkouts.of(worktree_id)), None)


def layers_under(bench: Workbench, worktree_id: str) -> Sequence[Layer]:
    """By its latest checkpoint. One that has landed is among them until the worktree has moved off it."""
    if not (chain := chain_of(bench, worktree_id)):
        return ()
    latest = bench.read.checkpoints.latest(worktree_id)
    return chain.foundation_at(next(iter(latest.fork_points.values()), None) if latest else None).layers


def stands_on(bench: Workbench, worktree_id: str) -> list[Worktree]:
    """The unlanded ones, directly or not, in the order in which they can land. One may have been removed."""
    ids = (layer.worktree_id for layer in layers_under(bench, worktree_id))
    return [bench.read.worktrees.get(id=key) for key in ids if not has_landed(bench, key)]


def worktree_of(bench: Workbench, task: Task) -> Worktree | None:
    """Where the work was done that was last handed back, or else where it was last worked on."""
    sessions = [s for s in bench.read.sessions.of_task(task.id) if not (s.contends or s.is_passed_over)]
    handed_back = (each for each in sessions if each.course.hand_backs and not each.course.is_superseded)
    session = next(handed_back, sessions[0] if sessions else None)
    return bench.read.worktrees.get(id=session.worktree_id) if session else None


def in_landing_order(bench: Workbench, worktrees: Sequence[Worktree]) -> list[Worktree]:
    """As they were given, but each after those that it follows in a chain."""
    waiting, ordered = {each.id: each for each in worktrees}, list[Worktree]()

    def place(key: str) -> None:
        if not (worktree := waiting.pop(key, None)):
            return
        chain = chain_of(bench, key)
        for layer in layers_under(bench, key):
            place(layer.worktree_id)
        for task in bench.read.tasks.predecessors(chain.task_id) if chain else ():
            if earlier := worktree_of(bench, task):
                place(earlier.id)
        ordered.append(worktree)

    for each in worktrees:
        place(each.id)
    return ordered


def is_at_rest(bench: Workbench, worktree_id: str) -> bool:
    """Nothing works on its files or is about to. roost can't tell that of an agent that it doesn't run."""
    read = bench.read
    for session in read.sessions.of(worktree_id):
        if session.outside and session.stage == "open":
            return False
        has_mail = read.messages.in_state("queued", "sending", session_id=session.id)
        if has_mail or session.status.activity == "working" or (session.live and session.is_in_turn):
            return False
    return not (
        read.trials.find(worktree_id=worktree_id, is_settled=False)
        or read.landings.under_way(worktree_id=worktree_id)
        or read.operations.find(worktree_id=worktree_id, state="doing")
        or read.setups.find(worktree_id=worktree_id, state="running")
    )


def is_tended(bench: Workbench, worktree_id: str, chain: Chain) -> bool:
    if bench.read.sessions.are_passed_over(worktree_id):
        return False
    return bench.read.tasks.get(id=chain.task_id).status != "canceled" and not has_landed(bench, worktree_id)


def chain_items(bench: Workbench, projects: Collection[str]) -> Iterator[Item]:
    for checkout in bench.read.checkouts.in_chains():
        chain, key = checkout.chain, checkout.worktree_id
        if chain and chain.snag and is_tended(bench, key, chain):
            worktree = bench.read.worktrees.get(id=key)
            is_being_seen_to = any(each.live and each.is_in_turn for each in bench.read.sessions.of(key))
            if worktree.project_id in projects and not is_being_seen_to:
                yield item_for_chain(chain.snag, worktree, bench.read.tasks.get(id=chain.task_id))
