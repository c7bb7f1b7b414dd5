"""Whose work a worktree's comments are about."""

from roost.model.errors import NotFound, Refusal
from roost.model.records import Session, User, Worktree
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.references import find_session, find_worktree
from roost.workbench.worktrees.find import full_name, has_name


def authors_in(bench: Workbench, worktree: Worktree) -> list[Session]:
    """Newest first. A command takes no comments, and a reviewer only makes them."""
    sessions = bench.read.sessions.of(worktree.id)
    return [each for each in sessions if (each.harness or each.outside) and not each.course.reviews]


def find_recipient(bench: Workbench, actor: User, reference: str | None, folder: str | None) -> Session:
    """The session that is named; of a worktree, its live agent, or else the last that was active."""
    worktree = find_worktree(bench, actor, reference, folder)
    if reference and not _names(bench, worktree, reference):
        session = find_session(bench, actor, reference, folder)
        if session.id not in {author.id for author in authors_in(bench, worktree)}:
            what = "only reviews" if session.course.reviews else "is a command, not an agent"
            raise Refusal(
                f"The session {session.id} {what}, so it takes no comments.",
                hint=f"Name the worktree, {worktree.name}, to reach its agent.",
            )
        return session
    if not (authors := authors_in(bench, worktree)):
        raise NotFound(
            f"No agent has worked in {worktree.name}.",
            hint=f"Launch one with `--worktree {worktree.name}`, then run `roost continue {worktree.name}`.",
        )
    live = [author for author in authors if author.live]
    if len(live) > 1:
        raise Refusal(
            f"Several agents are live in {worktree.name}.",
            hint=f"Choose with {listed(f'`roost continue {author.id}`' for author in live)}.",
        )
    return live[0] if live else max(authors, key=lambda author: author.updated_at)


def _names(bench: Workbench, worktree: Worktree, reference: str) -> bool:
    others = (worktree.id, full_name(bench, worktree).casefold())
    return has_name(worktree, reference) or reference.casefold() in others
