"""What a user has seen of a change. It is theirs alone, so seeing the project is enough to mark it."""

from collections.abc import Mapping

from roost.git.failures import printable
from roost.model.comments import Look, ViewedMark
from roost.model.records import Checkpoint, User, Worktree
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import find_checkpoint
from roost.workbench.events import announce
from roost.workbench.review.change import Span, compare


async def note_look(bench: Workbench, actor: User, worktree: Worktree, reference: str) -> Checkpoint:
    """What is unseen begins at that checkpoint from now on."""
    authorize_in(bench, actor, "see", worktree.project_id)
    async with bench.store.write() as db:
        checkpoint = find_checkpoint(bench, worktree, reference)  # in here, so it isn't thinned meanwhile
        look = db.looks.find(worktree_id=worktree.id, owner_id=actor.id)
        if look and look.checkpoint == checkpoint.number:
            return checkpoint
        if look:
            db.looks.remove(look)
        db.looks.add(Look(worktree.id, actor.id, checkpoint.number, bench.now()))
        announce(db, bench.now(), actor, "change.seen", worktree, checkpoint=checkpoint.id)
    return checkpoint


async def mark_viewed(
    bench: Workbench, actor: User, worktree: Worktree, files: Mapping[str, str | None], *, viewed: bool
) -> list[str]:
    """`files` has the version that was viewed, by path; None is the present one. Returns their paths."""
    authorize_in(bench, actor, "see", worktree.project_id)
    versions = {path: version for path, version in files.items() if version}
    if unversioned := [path for path in files if path not in versions]:
        trees = (await compare(bench, actor, worktree, Span())).trees
        entries = [await trees.entry(path) for path in unversioned]
        versions |= {printable(entry.path): entry.version for entry in entries}
    async with bench.store.write() as db:
        for path, version in versions.items():
            db.viewed_marks.remove(mark := ViewedMark(worktree.id, actor.id, path, version))
            if viewed:
                db.viewed_marks.add(mark)
        announce(db, bench.now(), actor, "change.viewed", worktree, paths=list(versions), viewed=viewed)
    return list(versions)
