"""Which worktree a name, a session or a folder means."""

from roost.model.errors import NotFound, Refusal
from roost.model.far_checkouts import far_checkout
from roost.model.names import slug
from roost.model.records import Project, User, Worktree
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import is_within, project_ids, project_with_origin
from roost.workbench.repos.members import top_of


def list_worktrees(bench: Workbench, actor: User, project: str | None = None) -> list[Worktree]:
    return bench.read.worktrees.ready(project_ids(bench, actor, project))


def worktree_around(bench: Workbench, actor: User, folder: str) -> Worktree | None:
    around = [
        worktree
        for worktree in list_worktrees(bench, actor)
        if is_within(folder, worktree.path) and bench.place_kind(worktree.place).on_this_machine
    ]
    return max(around, key=lambda worktree: (len(worktree.path), not worktree.parent_id), default=None)


def worktree_named(bench: Workbench, actor: User, name: str, folder: str | None) -> Worktree | None:
    """`name` may be `PROJECT:NAME`. Where projects share a name, the one around `folder` wins."""
    worktrees = list_worktrees(bench, actor)
    matches = [
        worktree
        for worktree in worktrees
        if has_name(worktree, name) or full_name(bench, worktree).casefold() == name.casefold()
    ]
    if len(matches) > 1 and folder:
        around, far = worktree_around(bench, actor, folder), far_checkout(folder)
        near = [
            worktree
            for worktree in matches
            if (around and _home(bench, around).id == _home(bench, worktree).id)
            or is_within(folder, _home(bench, worktree).path)
            or (far and project_with_origin(bench, [_home(bench, worktree)], far.url))
        ]
        matches = near or matches
    if len(matches) > 1:
        raise Refusal(
            f"Several projects have a worktree named {name}.",
            hint=f"Name one of {listed(full_name(bench, worktree) for worktree in matches)}.",
        )
    return matches[0] if matches else None


def has_name(worktree: Worktree, name: str) -> bool:
    """The name as it was typed at launch finds the worktree too, though its folder's is plainer."""
    return worktree.name.casefold() in (name.casefold(), slug(name).casefold())


def full_name(bench: Workbench, worktree: Worktree) -> str:
    return f"{_home(bench, worktree).name}:{worktree.name}"


def _home(bench: Workbench, worktree: Worktree) -> Project:
    """The project that it is named in: for a member, its parent's."""
    return bench.read.projects.get(id=top_of(bench.read, worktree).project_id)


def no_such_worktree(name: str, candidates: list[Worktree]) -> NotFound:
    names = listed(worktree.name for worktree in candidates)
    return NotFound(
        f"There is no worktree named {name}.",
        hint=f"Choose from {names}." if names else "There are none yet; a launch with --name makes one.",
    )
