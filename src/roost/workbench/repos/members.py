"""A worktree's members. Each is a worktree of another project, in a folder of its parent."""

import os
from collections.abc import Iterable

from roost.model.records import Worktree
from roost.model.scope import Part
from roost.store.queries import Queries


def members_of(db: Queries, worktree_id: str) -> list[Worktree]:
    return db.worktrees.members_of(worktree_id)


def with_members(db: Queries, worktree: Worktree) -> list[Worktree]:
    return [worktree, *members_of(db, worktree.id)]


def under_their_parents(db: Queries, worktrees: Iterable[Worktree]) -> list[Worktree]:
    """For a listing: each is followed by its members, whatever their projects."""
    given = {each.id: each for each in worktrees}
    members = db.worktrees.members(list(given))
    return [
        each
        for top in given.values()
        if top.parent_id not in given
        for each in (top, *(member for member in members if member.parent_id == top.id))
    ]


def top_of(db: Queries, worktree: Worktree) -> Worktree:
    return db.worktrees.get(id=worktree.parent_id) if worktree.parent_id else worktree


def member_name(parent: Worktree, name: str) -> str:
    """No other worktree's has a slash."""
    return f"{parent.name}/{name}"


def part_of(parent: Worktree, member: Worktree) -> Part:
    return Part(member.name.partition("/")[2], os.path.relpath(member.path, parent.path))


def parts_in(db: Queries, parent: Worktree) -> list[Part]:
    return [part_of(parent, member) for member in members_of(db, parent.id)]


def prefix_of(db: Queries, worktree: Worktree) -> str:
    """What turns a path in it into one that its agent knows: "api/", or nothing."""
    return f"{part_of(top_of(db, worktree), worktree).folder}/" if worktree.parent_id else ""


def holder_of(db: Queries, worktree: Worktree, path: str) -> tuple[Worktree, str]:
    """Itself or the member that has a path, and the path from the top of that."""
    for member in members_of(db, worktree.id):
        if path.startswith(prefix := prefix_of(db, member)):
            return member, path.removeprefix(prefix)
    return worktree, path
